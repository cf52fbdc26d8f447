//! Turning LLVM's errors into ours. Left alone, LLVM prints them and ends the process.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::sync::mpsc::{self, Sender};
use std::thread;

use super::sys::{self, Ref};
use super::{api, take_message};
use crate::{Error, Result};

/// Some of LLVM's passes recurse, and a kernel is one very large function.
const STACK_BYTES: usize = 32 << 20;

thread_local! {
    /// What LLVM has reported on this thread. A context never leaves the thread that made it.
    static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
    /// Where the outcome goes, on a thread of [`survive`].
    static OUTCOME: RefCell<Option<Sender<Result<Vec<u8>>>>> = const { RefCell::new(None) };
}

/// Fails with the errors that LLVM has reported since the last call.
pub(super) fn take() -> Result<()> {
    let errors = ERRORS.take();
    if errors.is_empty() { Ok(()) } else { Err(Error::llvm(errors.join("\n"))) }
}

/// Runs `work`, and returns an error even if LLVM meets one that it calls fatal, such as code that it cannot compile.
///
/// LLVM can neither go on from such an error nor be unwound. So the work has a thread of its own, which then sleeps for ever.
pub(crate) fn survive(work: impl FnOnce() -> Result<Vec<u8>> + Send + 'static) -> Result<Vec<u8>> {
    let (sender, outcome) = mpsc::channel();
    let worker = thread::Builder::new().name("LLVM".into()).stack_size(STACK_BYTES);
    let work = move || {
        OUTCOME.set(Some(sender.clone()));
        sender.send(work())
    };
    worker.spawn(work).expect("a thread can be started");
    outcome.recv().expect("the builder does not panic")
}

pub(super) unsafe extern "C" fn on_diagnostic(diagnostic: Ref, _: *mut c_void) {
    let Ok(api) = api() else { return };
    // SAFETY: LLVM passes a live diagnostic, and its description is a message for `LLVMDisposeMessage`.
    unsafe {
        if (api.LLVMGetDiagInfoSeverity)(diagnostic) == sys::SEVERITY_ERROR {
            let message = take_message((api.LLVMGetDiagInfoDescription)(diagnostic), api.LLVMDisposeMessage);
            ERRORS.with_borrow_mut(|errors| errors.push(message));
        }
    }
}

pub(super) unsafe extern "C" fn on_fatal_error(reason: *const c_char) {
    // SAFETY: LLVM passes a C string.
    let reason = unsafe { CStr::from_ptr(reason) }.to_string_lossy();
    let Some(outcome) = OUTCOME.take() else { return eprintln!("LLVM: {reason}") };
    // An earlier error is the cause. Failing that, the first line names an operation, among the addresses of its operands.
    let words = reason.lines().next().unwrap_or_default().split(' ').filter(|word| !word.starts_with("0x"));
    let _ = outcome.send(take().and_then(|()| Err(Error::llvm(words.collect::<Vec<_>>().join(" ")))));
    loop {
        thread::park();
    }
}
