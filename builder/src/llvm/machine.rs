//! LLVM's description of a processor, and its disassembler for one.

use std::ffi::{CStr, CString};
use std::ptr::null_mut;

use super::sys::{self, Api, Ref};
use super::{api, c_string, checked};
use crate::{Error, Result, Target};

pub(crate) struct Machine {
    api: &'static Api,
    pub(super) target: Target,
    pub(super) raw: Ref,
}

pub(crate) struct Disassembler {
    api: &'static Api,
    raw: Ref,
}

/// The triple, the processor and its features.
fn names(target: Target) -> [CString; 3] {
    let (processor, features) = target.processor();
    [target.vendor().triple(), processor, features].map(c_string)
}

impl Machine {
    pub(crate) fn new(target: Target) -> Result<Self> {
        let (api, [triple, processor, features]) = (api()?, names(target));
        let mut back_end = null_mut();
        // SAFETY: the triple is a C string, and the other two are places to write to.
        checked(api, |error| unsafe { (api.LLVMGetTargetFromTriple)(triple.as_ptr(), &raw mut back_end, error) })?;
        // SAFETY: the back end was just found, and the names are C strings.
        let raw = unsafe {
            (api.LLVMCreateTargetMachine)(
                back_end,
                triple.as_ptr(),
                processor.as_ptr(),
                features.as_ptr(),
                sys::AGGRESSIVE_CODE_GENERATION,
                sys::POSITION_INDEPENDENT,
                sys::DEFAULT_CODE_MODEL,
            )
        };
        Ok(Self { api, target, raw })
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // SAFETY: only this value owns the machine.
        unsafe { (self.api.LLVMDisposeTargetMachine)(self.raw) }
    }
}

impl Disassembler {
    pub(crate) fn new(target: Target) -> Result<Self> {
        let (api, names) = (api()?, names(target));
        let ([triple, processor, features], none) = (names.each_ref().map(|name| name.as_ptr()), null_mut());
        // SAFETY: the names are C strings, and the callbacks are optional.
        let raw = unsafe { (api.LLVMCreateDisasmCPUFeatures)(triple, processor, features, none, 0, none, none) };
        if raw.is_null() { Err(Error::llvm(format!("no disassembler for {target}"))) } else { Ok(Self { api, raw }) }
    }

    /// The size and text of the instruction that `code` starts with.
    pub(crate) fn first(&self, code: &[u8]) -> Option<(usize, String)> {
        let mut text = [0u8; 256];
        let (len, capacity) = (code.len() as u64, text.len());
        // SAFETY: both buffers are passed with their lengths.
        let size = unsafe {
            (self.api.LLVMDisasmInstruction)(self.raw, code.as_ptr(), len, 0, text.as_mut_ptr().cast(), capacity)
        };
        let text = CStr::from_bytes_until_nul(&text).ok()?.to_string_lossy();
        (size > 0).then(|| (size, text.trim().to_owned()))
    }
}

impl Drop for Disassembler {
    fn drop(&mut self) {
        // SAFETY: only this value owns the disassembler.
        unsafe { (self.api.LLVMDisasmDispose)(self.raw) }
    }
}
