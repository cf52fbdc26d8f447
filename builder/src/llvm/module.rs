//! Modules of LLVM IR, and the context that owns their types.

use std::ffi::CStr;
use std::mem::ManuallyDrop;
use std::ptr::null_mut;
use std::slice;

use super::sys::{self, Api, Ref};
use super::{Function, Machine, api, c_string, checked, errors, take_message};
use crate::target::Vendor;
use crate::{Error, Result};

/// The name of every module. rustc's holds a hash of the crate's path, which would end up in the output.
const NAME: &CStr = c"kernel";

pub(crate) struct Context {
    pub(super) api: &'static Api,
    pub(super) raw: Ref,
}

pub(crate) struct Module<'c> {
    pub(super) context: &'c Context,
    pub(super) raw: Ref,
}

impl Context {
    pub(crate) fn new() -> Result<Self> {
        let api = api()?;
        // SAFETY: the handler takes no data of its own.
        unsafe {
            let raw = (api.LLVMContextCreate)();
            (api.LLVMContextSetDiagnosticHandler)(raw, errors::on_diagnostic, null_mut());
            Ok(Self { api, raw })
        }
    }

    /// Reads bitcode or text, as a module for `machine`.
    pub(crate) fn parse(&self, ir: &[u8], machine: &Machine) -> Result<Module<'_>> {
        let (api, mut raw) = (self.api, null_mut());
        // SAFETY: the context is live, and the parser takes the buffer over.
        checked(api, |error| unsafe { (api.LLVMParseIRInContext)(self.raw, self.buffer(ir), &raw mut raw, error) })?;
        Ok(Module { context: self, raw }.aimed_at(machine))
    }

    /// Reads bitcode, but not the bodies of its functions until the linker asks for them.
    pub(crate) fn parse_lazily(&self, bitcode: &[u8], machine: &Machine) -> Result<Module<'_>> {
        let mut raw = null_mut();
        // SAFETY: the context is live, and the module takes the buffer over. A failure is reported to the context.
        unsafe { (self.api.LLVMGetBitcodeModuleInContext2)(self.raw, self.buffer(bitcode), &raw mut raw) };
        errors::take().map(|()| Module { context: self, raw }.aimed_at(machine))
    }

    fn buffer(&self, bytes: &[u8]) -> Ref {
        // SAFETY: the bytes are passed with their length, and are copied.
        unsafe {
            (self.api.LLVMCreateMemoryBufferWithMemoryRangeCopy)(bytes.as_ptr().cast(), bytes.len(), NAME.as_ptr())
        }
    }

    /// Copies a buffer of LLVM's and frees it.
    ///
    /// # Safety
    ///
    /// The buffer must be live, and the caller's to free.
    unsafe fn take_buffer(&self, buffer: Ref) -> Vec<u8> {
        // SAFETY: the caller vouches for the buffer, which is copied before it is freed.
        unsafe {
            let (start, len) = ((self.api.LLVMGetBufferStart)(buffer), (self.api.LLVMGetBufferSize)(buffer));
            let bytes = slice::from_raw_parts(start.cast(), len).to_vec();
            (self.api.LLVMDisposeMemoryBuffer)(buffer);
            bytes
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: modules borrow the context, so none is left.
        unsafe { (self.api.LLVMContextDispose)(self.raw) }
    }
}

impl Module<'_> {
    fn aimed_at(self, machine: &Machine) -> Self {
        let api = self.context.api;
        // SAFETY: the module and the machine are live, and the module copies what it is given.
        unsafe {
            (api.LLVMSetSourceFileName)(self.raw, NAME.as_ptr(), NAME.count_bytes());
            (api.LLVMSetTarget)(self.raw, c_string(machine.target.vendor().triple()).as_ptr());
            let layout = (api.LLVMCreateTargetDataLayout)(machine.raw);
            (api.LLVMSetModuleDataLayout)(self.raw, layout);
            (api.LLVMDisposeTargetData)(layout);
        }
        self
    }

    pub(crate) fn bitcode(&self) -> Vec<u8> {
        // SAFETY: the module is live, and the buffer is new.
        unsafe { self.context.take_buffer((self.context.api.LLVMWriteBitcodeToMemoryBuffer)(self.raw)) }
    }

    pub(crate) fn link(&mut self, other: Self) -> Result<()> {
        // SAFETY: both modules are live. The call destroys `other`, and reports a failure to the context.
        unsafe { (self.context.api.LLVMLinkModules2)(self.raw, ManuallyDrop::new(other).raw) };
        errors::take()
    }

    pub(crate) fn set_assembly(&mut self, text: &str) {
        // SAFETY: the module is live, and the text is passed with its length.
        unsafe { (self.context.api.LLVMSetModuleInlineAsm2)(self.raw, text.as_ptr().cast(), text.len()) }
    }

    /// The functions that have a body.
    pub(crate) fn definitions(&self) -> Vec<Function<'_>> {
        self.functions().into_iter().filter(Function::is_defined).collect()
    }

    pub(crate) fn function(&self, name: &str) -> Option<Function<'_>> {
        // SAFETY: the module is live, and the name is a C string.
        let raw = unsafe { (self.context.api.LLVMGetNamedFunction)(self.raw, c_string(name).as_ptr()) };
        (!raw.is_null()).then_some(Function { context: self.context, raw })
    }

    /// Renames a function, if the module has it.
    pub(crate) fn rename(&mut self, function: &str, name: &str) {
        if let Some(function) = self.function(function) {
            // SAFETY: the function is live, and the new name is passed with its length.
            unsafe { (self.context.api.LLVMSetValueName2)(function.raw, name.as_ptr().cast(), name.len()) }
        }
    }

    /// Reads and deletes an unused, non-zero `static` of type `u32`.
    pub(crate) fn take_constant(&self, name: &str) -> Option<u32> {
        let (api, mut len) = (self.context.api, 0);
        // SAFETY: the module is live. rustc writes a non-zero static as a string of bytes, copied before it is deleted.
        unsafe {
            let global = (api.LLVMGetNamedGlobal)(self.raw, c_string(name).as_ptr()).as_mut()?;
            let start = (api.LLVMGetAsString)((api.LLVMGetInitializer)(global), &raw mut len);
            let value = slice::from_raw_parts(start.cast(), len).try_into().ok().map(u32::from_le_bytes);
            (api.LLVMDeleteGlobal)(global);
            value
        }
    }

    pub(crate) fn run_passes(&mut self, passes: &str, machine: &Machine) -> Result<()> {
        let api = self.context.api;
        // SAFETY: the module and the machine are live, and getting an error's message consumes the error.
        unsafe {
            let options = (api.LLVMCreatePassBuilderOptions)();
            let error = (api.LLVMRunPasses)(self.raw, c_string(passes).as_ptr(), machine.raw, options);
            (api.LLVMDisposePassBuilderOptions)(options);
            if !error.is_null() {
                return Err(Error::llvm(take_message((api.LLVMGetErrorMessage)(error), api.LLVMDisposeErrorMessage)));
            }
        }
        errors::take()
    }

    /// Generates a relocatable object for AMD, or PTX for NVIDIA.
    pub(crate) fn emit(self, machine: &Machine) -> Result<Vec<u8>> {
        let (api, mut buffer) = (self.context.api, null_mut());
        let kind = match machine.target.vendor() {
            Vendor::Amd => sys::OBJECT_FILE,
            Vendor::Nvidia => sys::ASSEMBLY_FILE,
        };
        // SAFETY: the module and the machine are live, and the last two arguments are places to write to.
        checked(api, |error| unsafe {
            (api.LLVMTargetMachineEmitToMemoryBuffer)(machine.raw, self.raw, kind, error, &raw mut buffer)
        })?;
        // SAFETY: the call above made the buffer.
        let bytes = unsafe { self.context.take_buffer(buffer) };
        errors::take().map(|()| bytes)
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: only this value owns the module.
        unsafe { (self.context.api.LLVMDisposeModule)(self.raw) }
    }
}
