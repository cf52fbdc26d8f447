//! Code objects and their kernels.

mod descriptor;
mod elf;
mod function;
mod metadata;
mod reader;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use descriptor::Descriptor;
use elf::Elf;
pub use function::Instruction;
pub(crate) use function::{Function, Functions};
pub(crate) use metadata::KernelMetadata;
pub(crate) use reader::{Disassemble, Reader};

use crate::lanes::WaveSize;
use crate::memory::Region;
use crate::processor::Processor;
use crate::timing::Doubts;
use crate::{Error, Result};

/// The processor that is read as RDNA 2, with the corrections in `isa::gfx7`.
const GFX7: &str = "gfx700";

/// A loaded code object (an `.hsaco` file). Cloning it is cheap, and it works with any [`Machine`](crate::Machine).
#[derive(Clone)]
pub struct CodeObject(Arc<Image>);

pub(crate) struct Image {
    pub(crate) processor: Processor,
    pub(crate) region: Region,
    pub(crate) functions: Functions,
    pub(crate) target: String,
    kernels: Vec<(KernelMetadata, Descriptor, Doubts)>,
}

impl Image {
    /// Loads a code object to check it without running it, and returns whether it is for gfx700.
    pub(crate) fn load_to_read(bytes: &[u8]) -> Result<(Self, bool)> {
        let image =
            Self::load(bytes, |name| if name == GFX7 { Some(Processor::Gfx10) } else { Processor::named(name) })?;
        let is_gfx7 = image.target == GFX7;
        Ok((image, is_gfx7))
    }

    /// `processor` looks up the name of the target.
    pub(crate) fn load(bytes: &[u8], processor: fn(&str) -> Option<Processor>) -> Result<Self> {
        let Elf { region, metadata, symbols, functions } =
            Elf::load(bytes).map_err(|error| Error::InvalidCodeObject(error.to_string()))?;
        let target = metadata.processor().to_owned();
        let processor = processor(&target).ok_or_else(|| Error::UnsupportedTarget(target.clone()))?;

        let describe = |kernel: KernelMetadata| {
            let invalid = |what| Error::InvalidCodeObject(format!("kernel `{}` has {what}", kernel.name));
            let address = symbols.get(&*kernel.symbol).map(|&address| region.base().wrapping_add(address));
            let offset =
                address.and_then(|address| region.offset(address, 64)).ok_or_else(|| invalid("no descriptor"))?;
            if kernel.arguments.iter().any(|argument| argument.range().end > kernel.argument_bytes.into()) {
                return Err(invalid("an argument outside its argument segment"));
            }
            let mut bytes = [0; 64];
            region.read(offset, &mut bytes);
            Ok((kernel, Descriptor::parse(processor, offset as u64, &bytes), Doubts::default()))
        };
        let kernels = metadata.kernels.into_iter().map(describe).collect::<Result<_>>()?;
        Ok(Self { processor, region, functions: Functions::new(functions), target, kernels })
    }

    /// Each kernel's name, with the address at which it starts and the size of its waves.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, (u64, WaveSize))> {
        self.kernels.iter().map(|(kernel, descriptor, _)| (&*kernel.name, (descriptor.entry, descriptor.wave_size)))
    }
}

impl CodeObject {
    /// Loads a linked code object of version 4 or later.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        Ok(Self(Arc::new(Image::load(bytes, Processor::named)?)))
    }

    /// LLVM's name for the processor that the code is for, such as `gfx942` or `gfx11-generic`.
    pub fn target(&self) -> &str {
        &self.0.target
    }

    /// Finds a kernel by name.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        self.kernels().find(|kernel| kernel.name() == name).ok_or_else(|| Error::UnknownKernel(name.into()))
    }

    /// All the kernels.
    pub fn kernels(&self) -> impl ExactSizeIterator<Item = Kernel> {
        (0..self.0.kernels.len()).map(|index| Kernel { image: Arc::clone(&self.0), index })
    }
}

impl fmt::Debug for CodeObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CodeObject").field("target", &self.target()).finish_non_exhaustive()
    }
}

/// A kernel. It keeps its [`CodeObject`] alive, and cloning it is cheap.
#[derive(Clone)]
pub struct Kernel {
    pub(crate) image: Arc<Image>,
    index: usize,
}

impl Kernel {
    /// The kernel's symbol name.
    pub fn name(&self) -> &str {
        &self.metadata().name
    }

    /// The bytes that each explicit argument takes up in the argument segment.
    pub fn arguments(&self) -> impl Iterator<Item = Range<usize>> {
        self.metadata().arguments.iter().filter(|argument| argument.hidden().is_none()).map(|argument| argument.range())
    }

    /// The number of lanes in a wave: 32 or 64.
    pub fn wave_size(&self) -> u32 {
        self.descriptor().wave_size.lanes() as u32
    }

    /// The most threads in a block that the kernel was compiled for.
    pub fn max_block_size(&self) -> u32 {
        self.metadata().max_block_size
    }

    /// The LDS that a block needs, apart from what the launch adds.
    pub fn lds_bytes(&self) -> u32 {
        self.descriptor().lds_bytes
    }

    /// The most LDS that a block can have on the kernel's processor, static and dynamic together.
    pub fn max_lds_bytes(&self) -> u32 {
        self.image.processor.max_lds_bytes()
    }

    /// The scratch memory that a lane needs.
    pub fn scratch_bytes(&self) -> u32 {
        self.descriptor().scratch_bytes
    }

    /// The vector registers that a lane uses, accumulation registers included.
    pub fn vgprs(&self) -> u32 {
        self.metadata().vgprs
    }

    /// The scalar registers that a wave uses.
    pub fn sgprs(&self) -> u32 {
        self.metadata().sgprs
    }

    /// The kernel's instructions as the emulator decodes them, without those of functions that it calls.
    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        let function = self.image.function_at(self.descriptor().entry, self.descriptor().wave_size);
        function.into_iter().flat_map(Function::listing)
    }

    pub(crate) fn metadata(&self) -> &KernelMetadata {
        &self.image.kernels[self.index].0
    }

    pub(crate) fn descriptor(&self) -> &Descriptor {
        &self.image.kernels[self.index].1
    }

    pub(crate) fn doubts(&self) -> &Doubts {
        &self.image.kernels[self.index].2
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel").field("name", &self.name()).field("target", &self.image.target).finish_non_exhaustive()
    }
}
