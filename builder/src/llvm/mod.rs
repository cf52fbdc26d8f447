//! Owning wrappers over the toolchain's LLVM, which is loaded once and never unloaded.

mod function;
mod global;
mod machine;
mod module;
mod sys;

use std::ffi::{CStr, CString, c_char};
use std::ptr;
use std::sync::OnceLock;

pub(crate) use function::Function;
use libloading::Library;
pub(crate) use machine::{Disassembler, Machine};
pub(crate) use module::{Context, Module};
use sys::Api;

use crate::{Error, Result, toolchain};

/// Settings that the C interface offers only as a command line, for the whole process.
const OPTIONS: &[&CStr] = &[
    c"wavekit-builder",
    // Registers cannot be indexed or passed by address, so inline everything and unroll whatever has a constant bound.
    c"-inline-threshold=1000000",
    c"-inlinehint-threshold=1000000",
    c"-inline-cold-callsite-threshold=1000000",
    c"-amdgpu-inline-max-bb=0",
    c"-unroll-threshold=1000000",
    c"-unroll-full-max-count=256",
    c"-unroll-max-upperbound=16",
    c"-unroll-runtime=false",
    c"-unroll-allow-partial=false",
    c"-unroll-peel-max-count=0",
    // Merging the ends of two branches turns their constant offsets into registers, and their wide accesses narrow.
    c"-sink-common-insts=false",
    // Shared memory has 32-bit addresses.
    c"-nvptx-short-ptr",
];

fn api() -> Result<&'static Api> {
    static API: OnceLock<Result<Api, String>> = OnceLock::new();
    API.get_or_init(load).as_ref().map_err(Error::llvm)
}

fn load() -> Result<Api, String> {
    let path = toolchain::llvm_library().map_err(|error| error.to_string())?;
    // SAFETY: this is the LLVM that rustc loads.
    let api = unsafe { Library::new(&path).and_then(|library| Api::new(library)) };
    let api = api.map_err(|error| format!("cannot load {}: {error}", path.display()))?;
    let options: Vec<_> = OPTIONS.iter().map(|option| option.as_ptr()).collect();
    // SAFETY: this runs once, before any other use of the library, and `options` holds C strings.
    unsafe {
        (api.LLVMInitializeAMDGPUTargetInfo)();
        (api.LLVMInitializeAMDGPUTarget)();
        (api.LLVMInitializeAMDGPUTargetMC)();
        (api.LLVMInitializeAMDGPUAsmPrinter)();
        (api.LLVMInitializeAMDGPUAsmParser)();
        (api.LLVMInitializeAMDGPUDisassembler)();
        (api.LLVMInitializeNVPTXTargetInfo)();
        (api.LLVMInitializeNVPTXTarget)();
        (api.LLVMInitializeNVPTXTargetMC)();
        (api.LLVMInitializeNVPTXAsmPrinter)();
        (api.LLVMParseCommandLineOptions)(options.len() as _, options.as_ptr(), ptr::null());
    }
    Ok(api)
}

/// A name of ours or of a Rust item, neither of which holds a NUL.
fn c_string(name: &str) -> CString {
    CString::new(name).expect("a name has no NUL")
}

/// Copies a message of LLVM's and frees it.
///
/// # Safety
///
/// `message` must be a C string that `dispose` frees.
unsafe fn take_message(message: *mut c_char, dispose: unsafe extern "C" fn(*mut c_char)) -> String {
    // SAFETY: the caller vouches for both.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().trim_end().to_owned();
        dispose(message);
        text
    }
}

/// Makes a call that returns true when it fails, and has then stored a message through its argument.
fn checked(api: &Api, call: impl FnOnce(*mut *mut c_char) -> i32) -> Result<()> {
    let mut message = ptr::null_mut();
    if call(&raw mut message) == 0 {
        return Ok(());
    }
    // SAFETY: a call that failed has left a message for `LLVMDisposeMessage`.
    Err(Error::llvm(unsafe { take_message(message, api.LLVMDisposeMessage) }))
}
