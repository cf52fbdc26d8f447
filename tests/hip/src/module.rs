//! Loading code objects.

use std::ffi::CStr;
use std::slice;

use cubecl_hip_sys::*;
use object::LittleEndian as LE;
use object::elf::FileHeader64;
use wavekit_emulator::{CodeObject, Kernel};

use crate::runtime::{Refusal, Result, Runtime};

/// Each generic target, and what the names of the processors that run it start with.
const FAMILIES: [(&str, &str); 3] =
    [("gfx10-3-generic", "gfx103"), ("gfx11-generic", "gfx11"), ("gfx12-generic", "gfx120")];

pub(crate) struct Module {
    code: CodeObject,
    functions: Vec<usize>,
}

pub(crate) type Function = Kernel;

impl Runtime {
    /// # Safety
    ///
    /// `image` must be an ELF file that is as long as its header says, for that is all that HIP has to go on.
    pub(crate) unsafe fn load(&mut self, image: *const u8) -> Result<usize> {
        // SAFETY: the caller vouches for the header, and for the section table, which comes last.
        let image = unsafe {
            let header = image.cast::<FileHeader64<LE>>().read_unaligned();
            let table = usize::from(header.e_shnum.get(LE)) * usize::from(header.e_shentsize.get(LE));
            slice::from_raw_parts(image, header.e_shoff.get(LE) as usize + table)
        };
        let code = CodeObject::load(image).map_err(|_| Refusal::Error(hipError_t_hipErrorInvalidImage))?;

        let processor = self.current_gpu()?.processor();
        let in_family = |&(generic, prefix): &(&str, &str)| code.target() == generic && processor.starts_with(prefix);
        if code.target() != processor && !FAMILIES.iter().any(in_family) {
            return Err(Refusal::Error(hipError_t_hipErrorNoBinaryForGpu));
        }
        let module = self.issue();
        self.modules.insert(module, self.current(), Module { code, functions: Vec::new() });
        Ok(module)
    }

    pub(crate) fn function(&mut self, module: hipModule_t, name: &CStr) -> Result<usize> {
        let (function, device) = (self.issue(), self.current());
        let module = self.modules.get(module.addr(), device)?;
        let kernel = module.code.kernel(&name.to_string_lossy());
        self.functions.insert(function, device, kernel.map_err(|_| Refusal::Error(hipError_t_hipErrorNotFound))?);
        module.functions.push(function);
        Ok(function)
    }

    pub(crate) fn unload(&mut self, module: hipModule_t) -> Result {
        let device = self.current();
        let module = self.modules.remove(module.addr(), device)?;
        module.functions.into_iter().try_for_each(|function| self.functions.remove(function, device).map(drop))
    }
}
