//! Modules of LLVM IR, and the context that owns their types and collects their errors.

use std::cell::RefCell;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr::null_mut;
use std::rc::Rc;
use std::slice;

use super::sys::{self, Api, Ref};
use super::{Function, Machine, api, c_string, checked, take_message};
use crate::target::Vendor;
use crate::{Error, Result};

pub(crate) struct Context {
    pub(super) api: &'static Api,
    pub(super) raw: Ref,
    /// LLVM holds a pointer to this. With no handler, it would print an error and end the process.
    errors: Rc<RefCell<Vec<String>>>,
}

pub(crate) struct Module<'c> {
    pub(super) context: &'c Context,
    pub(super) raw: Ref,
}

impl Context {
    pub(crate) fn new() -> Result<Self> {
        unsafe extern "C" fn collect(diagnostic: Ref, errors: *mut c_void) {
            let Ok(api) = api() else { return };
            // SAFETY: LLVM passes a live diagnostic, and the pointer that it was given below.
            unsafe {
                if (api.LLVMGetDiagInfoSeverity)(diagnostic) == sys::SEVERITY_ERROR {
                    let message = take_message((api.LLVMGetDiagInfoDescription)(diagnostic), api.LLVMDisposeMessage);
                    (*errors.cast::<RefCell<Vec<String>>>()).borrow_mut().push(message);
                }
            }
        }

        let (api, errors) = (api()?, Rc::default());
        // SAFETY: `errors` is dropped after the context.
        unsafe {
            let raw = (api.LLVMContextCreate)();
            (api.LLVMContextSetDiagnosticHandler)(raw, collect, Rc::as_ptr(&errors) as *mut c_void);
            Ok(Self { api, raw, errors })
        }
    }

    /// Reads bitcode or text, as a module for `machine`.
    pub(crate) fn parse(&self, ir: &[u8], machine: &Machine) -> Result<Module<'_>> {
        let (api, name, mut raw) = (self.api, c"kernel", null_mut());
        // SAFETY: the bytes are passed with their length, and the parser takes the copy over.
        checked(api, |error| unsafe {
            let buffer = (api.LLVMCreateMemoryBufferWithMemoryRangeCopy)(ir.as_ptr().cast(), ir.len(), name.as_ptr());
            (api.LLVMParseIRInContext)(self.raw, buffer, &raw mut raw, error)
        })?;
        // SAFETY: the module and the machine are live, and the module copies what it is given.
        unsafe {
            // rustc's name holds a hash of the crate's path, which would end up in the output.
            (api.LLVMSetSourceFileName)(raw, name.as_ptr(), name.count_bytes());
            (api.LLVMSetTarget)(raw, c_string(machine.target.vendor().triple()).as_ptr());
            let layout = (api.LLVMCreateTargetDataLayout)(machine.raw);
            (api.LLVMSetModuleDataLayout)(raw, layout);
            (api.LLVMDisposeTargetData)(layout);
        }
        Ok(Module { context: self, raw })
    }

    fn check(&self) -> Result<()> {
        let errors = self.errors.take();
        if errors.is_empty() { Ok(()) } else { Err(Error::llvm(errors.join("\n"))) }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: modules borrow the context, so none is left.
        unsafe { (self.api.LLVMContextDispose)(self.raw) }
    }
}

impl Module<'_> {
    pub(crate) fn link(&mut self, other: Self) -> Result<()> {
        // SAFETY: both modules are live. The call destroys `other`, and reports a failure to the context.
        unsafe { (self.context.api.LLVMLinkModules2)(self.raw, ManuallyDrop::new(other).raw) };
        self.context.check()
    }

    pub(crate) fn set_assembly(&mut self, text: &str) {
        // SAFETY: the module is live, and the text is passed with its length.
        unsafe { (self.context.api.LLVMSetModuleInlineAsm2)(self.raw, text.as_ptr().cast(), text.len()) }
    }

    /// The functions that have a body.
    pub(crate) fn definitions(&self) -> Vec<Function<'_>> {
        // SAFETY: the module is live, and so is each function that it lists.
        let has_body = |function: &Function| unsafe { (self.context.api.LLVMIsDeclaration)(function.raw) == 0 };
        self.functions().into_iter().filter(has_body).collect()
    }

    /// Renames a function, if the module has it.
    pub(crate) fn rename(&mut self, function: &str, name: &str) {
        let api = self.context.api;
        // SAFETY: the module is live, and the new name is passed with its length.
        unsafe {
            if let Some(function) = (api.LLVMGetNamedFunction)(self.raw, c_string(function).as_ptr()).as_mut() {
                (api.LLVMSetValueName2)(function, name.as_ptr().cast(), name.len());
            }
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
        self.context.check()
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
        // SAFETY: the call above made the buffer, which is copied before it is freed.
        let bytes = unsafe {
            let (start, len) = ((api.LLVMGetBufferStart)(buffer), (api.LLVMGetBufferSize)(buffer));
            let bytes = slice::from_raw_parts(start.cast(), len).to_vec();
            (api.LLVMDisposeMemoryBuffer)(buffer);
            bytes
        };
        self.context.check().map(|()| bytes)
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: only this value owns the module.
        unsafe { (self.context.api.LLVMDisposeModule)(self.raw) }
    }
}
