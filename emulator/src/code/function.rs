//! Functions, each decoded once, when it is first needed.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use super::Image;
use crate::isa::{self, Action, Decoder};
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
        let functions = &self.functions.0;
        let (extent, decoded) = functions[..functions.partition_point(|(extent, _)| extent.start <= address)].last()?;
        let decode = || {
            let mut code = vec![0; (extent.end - extent.start) as usize];
            self.region.read(extent.start as usize, &mut code);
            Function::decode(Decoder::new(self.processor, wave_size), extent.start as u32, &code)
        };
        extent.contains(&address).then(|| decoded[wave_size as usize].get_or_init(decode))
    }
}

pub(crate) struct Function {
    /// The last is a fault, for a wave that runs off the end.
    pub(crate) instructions: Vec<isa::Instruction>,
    /// How many vector registers the code needs.
    pub(crate) vgprs: usize,
    /// For each word of code, the instruction that starts there.
    starts: Vec<Option<u32>>,
}

impl Function {
    fn decode(mut decoder: Decoder, start: u32, code: &[u8]) -> Self {
        let (mut instructions, mut starts) = (Vec::new(), vec![None; code.len().div_ceil(4)]);
        let mut offset = 0;
        while offset < code.len() {
            starts[offset / 4] = Some(instructions.len() as u32);
            let instruction = decoder.decode(start + offset as u32, &code[offset..]);
            offset += usize::from(instruction.bytes);
            instructions.push(instruction);
        }
        instructions.push(decoder.end(start + offset as u32));
        Self { instructions, vgprs: decoder.vgprs, starts }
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
        let start = u64::from(self.0.address);
        start..start + u64::from(self.0.bytes)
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
