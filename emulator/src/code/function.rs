//! Functions, each decoded once, when it is first needed.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use super::{Image, Reader};
use crate::isa::{self, Action, Decoder, Effects};
use crate::lanes::WaveSize;

/// The extents of a code object's functions in order of address, each with its decoding for either wave size.
pub(crate) struct Functions(Vec<(Range<u64>, [OnceLock<Function>; 2])>);

impl Functions {
    pub(super) fn new(extents: Vec<Range<u64>>) -> Self {
        Self(extents.into_iter().map(|extent| (extent, Default::default())).collect())
    }
}

impl Image {
    /// The function that holds `address`, an offset in the code object.
    pub(crate) fn function_at(&self, address: u64, wave_size: WaveSize) -> Option<&Function> {
        self.read_function(address, wave_size, &Reader::DECODER)
    }

    /// The same, for an image that is only ever decoded with this reader.
    pub(crate) fn read_function(&self, address: u64, wave_size: WaveSize, reader: &Reader<'_>) -> Option<&Function> {
        let functions = &self.functions.0;
        let (extent, decoded) = functions[..functions.partition_point(|(extent, _)| extent.start <= address)].last()?;
        let decode = || {
            let decoder = Decoder::new(self.processor, wave_size);
            Function::decode(decoder, reader, extent.start as u32, &self.code(extent.clone()))
        };
        extent.contains(&address).then(|| decoded[wave_size as usize].get_or_init(decode))
    }

    /// The text of the instruction at `address`.
    pub(crate) fn text_at(&self, address: u64, wave_size: WaveSize, reader: &Reader<'_>) -> Option<String> {
        let function = self.read_function(address, wave_size, reader)?;
        let instruction = &function.instructions[function.index_of(address)?];
        let text = reader.text(instruction, &self.code(address..instruction.end()));
        Some(text.map_or_else(|| instruction.to_string(), |(_, text)| text))
    }

    /// The addresses of the functions that are not kernels.
    pub(crate) fn callees(&self) -> impl Iterator<Item = u64> {
        let starts = self.functions.0.iter().map(|(extent, _)| extent.start);
        starts.filter(|&start| self.entries().all(|(_, (entry, _))| entry != start))
    }

    fn code(&self, extent: Range<u64>) -> Vec<u8> {
        let mut code = vec![0; (extent.end.min(self.region.len() as u64) - extent.start) as usize];
        self.region.read(extent.start as usize, &mut code);
        code
    }
}

pub(crate) struct Function {
    /// The last is a fault, for a wave that runs off the end.
    pub(crate) instructions: Vec<isa::Instruction>,
    /// Those of each instruction.
    pub(crate) effects: Vec<Effects>,
    /// For each instruction, whether one of the function's short branches goes there.
    pub(crate) is_branch_target: Vec<bool>,
    /// How many vector registers the code needs.
    pub(crate) vgprs: usize,
    /// For each word of code, the instruction that starts there.
    starts: Vec<Option<u32>>,
}

impl Function {
    fn decode(mut decoder: Decoder, reader: &Reader<'_>, start: u32, code: &[u8]) -> Self {
        let (mut instructions, mut starts) = (Vec::new(), vec![None; code.len().div_ceil(4)]);
        let (mut effects, mut offset) = (Vec::new(), 0);
        while offset < code.len() {
            starts[offset / 4] = Some(instructions.len() as u32);
            let mut instruction = decoder.decode(start + offset as u32, &code[offset..]);
            effects.push(reader.effects(&mut instruction, &code[offset..], decoder.wave_size));
            offset += usize::from(instruction.bytes);
            instructions.push(instruction);
        }
        let end = decoder.end(start + offset as u32);
        effects.push(end.effects(&end.action, decoder.wave_size));
        instructions.push(end);

        let is_branch_target = vec![false; instructions.len()];
        let mut function = Self { instructions, effects, is_branch_target, vgprs: decoder.vgprs, starts };
        for target in function.instructions.iter().filter_map(isa::Instruction::branch_target) {
            if let Some(index) = function.index_of(target) {
                function.is_branch_target[index] = true;
            }
        }
        function
    }

    /// The offset in the code object that follows the last instruction.
    pub(crate) fn end(&self) -> u64 {
        self.instructions[self.instructions.len() - 1].end()
    }

    /// The index of the instruction at `address`, an offset in the code object.
    pub(crate) fn index_of(&self, address: u64) -> Option<usize> {
        let offset = address.checked_sub(self.instructions[0].address.into()).filter(|offset| offset % 4 == 0)?;
        Some((*self.starts.get(usize::try_from(offset / 4).ok()?)?)? as usize)
    }

    pub(super) fn listing(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.instructions[..self.instructions.len() - 1].iter().map(Instruction)
    }
}

/// One of a kernel's instructions. It displays as text that LLVM's assembler accepts.
#[derive(Clone, Copy)]
pub struct Instruction<'a>(&'a isa::Instruction);

impl Instruction<'_> {
    /// The addresses that it takes up in the code object.
    pub fn addresses(&self) -> Range<u64> {
        self.0.address.into()..self.0.end()
    }

    /// Whether the emulator knows it. If not, reaching it is a fault, and it displays as a bare mnemonic at best.
    pub fn is_supported(&self) -> bool {
        !matches!(self.0.action, Action::Unsupported(_))
    }
}

impl fmt::Display for Instruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Instruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}: {self}", self.0.address)
    }
}
