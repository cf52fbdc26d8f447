//! AMD GPUs, through HIP.

#[cfg(target_os = "linux")]
mod install;
mod runtime;
mod sys;

/// wavekit supports AMD GPUs on Linux only.
#[cfg(not(target_os = "linux"))]
mod install {
    use crate::{Error, Result};

    pub(super) fn find_library() -> Result<libloading::Library> {
        Err(Error::NoDriver { api: "HIP", reason: "wavekit looks for it only on Linux".into() })
    }

    pub(super) fn has_kernel_driver() -> Result<bool> {
        Ok(false)
    }
}

use std::collections::HashMap;
use std::ffi::{CStr, c_int, c_void};
use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use self::runtime::Runtime;
use super::driver::{check_image, duration_from_millis};
use super::{Backend, Command, Function, Handle, Kind, Properties, Scope};
use crate::argument::Packed;
use crate::{Error, Launch, Result};

/// Calls HIP and turns its status into a `Result` that names the call.
macro_rules! call {
    ($hip:ident.$function:ident($($argument:expr),* $(,)?)) => {
        $hip.runtime.check(stringify!($function), ($hip.api.$function)($($argument),*))
    };
}

/// Loads HIP and counts its GPUs.
pub(crate) fn count() -> Result<u32> {
    Runtime::load()?.count()
}

/// One GPU.
pub(crate) struct Hip {
    runtime: Runtime,
    api: sys::Api,
    device: c_int,
    properties: Properties,
    /// The bytes of each loaded module. HIP does not promise to copy them.
    images: Mutex<HashMap<Handle, Vec<u8>>>,
}

impl Hip {
    pub(crate) fn open(index: u32) -> Result<Self> {
        let runtime = Runtime::load()?;
        let (api, properties) = runtime.open(index)?;
        Ok(Self { runtime, api, device: index.cast_signed(), properties, images: Mutex::default() })
    }

    /// Runs `work` with this GPU current, then puts back the thread's own current device and last error.
    fn enter<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.runtime.leaving_no_error(|| {
            let mut theirs = 0;
            // SAFETY: the pointer is to a local.
            unsafe { call!(self.hipGetDevice(&mut theirs)) }?;
            if theirs == self.device {
                return work();
            }
            // SAFETY: no pointer is passed.
            unsafe { call!(self.hipSetDevice(self.device)) }?;
            let result = work();
            // SAFETY: as above. That device was valid a moment ago, and `work` may have made a handle that must not be
            // lost.
            unsafe { (self.api.hipSetDevice)(theirs) };
            result
        })
    }

    /// The same as [`enter`](Self::enter), for calls that HIP would otherwise answer by ending other streams' captures.
    fn enter_relaxed<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.enter(|| {
            let mut mode = sys::hipStreamCaptureModeRelaxed;
            // SAFETY: the pointer is to a local.
            unsafe { call!(self.hipThreadExchangeStreamCaptureMode(&mut mode)) }?;
            let result = work();
            // SAFETY: as above. This puts back the thread's own mode, which is valid.
            unsafe { (self.api.hipThreadExchangeStreamCaptureMode)(&mut mode) };
            result
        })
    }

    fn images(&self) -> MutexGuard<'_, HashMap<Handle, Vec<u8>>> {
        self.images.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// # Safety
    ///
    /// As for [`Backend::enqueue`], and this GPU must be current.
    unsafe fn launch(&self, stream: sys::hipStream_t, kernel: Handle, shape: Launch, arguments: &Packed) -> Result<()> {
        let ([gx, gy, gz], [bx, by, bz], shared) = (shape.grid, shape.block, shape.shared_bytes);
        let bytes = arguments.bytes();
        let mut len = bytes.len();
        let mut extra: [*mut c_void; 5] = [
            ptr::without_provenance_mut(sys::HIP_LAUNCH_PARAM_BUFFER_POINTER),
            bytes.as_ptr().cast_mut().cast(),
            ptr::without_provenance_mut(sys::HIP_LAUNCH_PARAM_BUFFER_SIZE),
            (&raw mut len).cast(),
            ptr::without_provenance_mut(sys::HIP_LAUNCH_PARAM_END),
        ];
        let (kernel, extra) = (kernel.as_ptr(), extra.as_mut_ptr());
        // SAFETY: the caller vouches for the launch. HIP only reads the arguments, and copies them before it returns.
        unsafe {
            call!(self.hipModuleLaunchKernel(kernel, gx, gy, gz, bx, by, bz, shared, stream, ptr::null_mut(), extra))
        }
    }
}

impl Backend for Hip {
    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn free_memory(&self) -> Result<usize> {
        let (mut free, mut total) = (0, 0);
        // SAFETY: the pointers are to locals.
        self.enter(|| unsafe { call!(self.hipMemGetInfo(&mut free, &mut total)) })?;
        Ok(free)
    }

    fn allocate(&self, bytes: usize) -> Result<Handle> {
        let mut address = ptr::null_mut();
        // SAFETY: the pointer is to a local.
        let outcome = self.enter_relaxed(|| unsafe { call!(self.hipMalloc(&mut address, bytes)) });
        outcome.map(|()| Handle::from_ptr(address)).map_err(|error| error.asking_for(bytes))
    }

    fn allocate_pinned(&self, bytes: usize) -> Result<Handle> {
        let mut address = ptr::null_mut();
        // SAFETY: the pointer is to a local.
        self.enter_relaxed(|| unsafe { call!(self.hipHostMalloc(&mut address, bytes, sys::hipHostMallocDefault)) })?;
        Ok(Handle::from_ptr(address))
    }

    fn create_stream(&self) -> Result<Handle> {
        let mut stream = ptr::null_mut();
        // SAFETY: the pointer is to a local.
        self.enter(|| unsafe { call!(self.hipStreamCreateWithFlags(&mut stream, sys::hipStreamNonBlocking)) })?;
        Ok(Handle::from_ptr(stream))
    }

    fn create_event(&self) -> Result<Handle> {
        let mut event = ptr::null_mut();
        // SAFETY: the pointer is to a local.
        self.enter(|| unsafe { call!(self.hipEventCreate(&mut event)) })?;
        Ok(Handle::from_ptr(event))
    }

    fn load(&self, image: &[u8]) -> Result<Handle> {
        let (mut module, image) = (ptr::null_mut(), image.to_vec());
        check_image(&image, object::elf::EM_AMDGPU, "AMDGPU code object")?;
        // SAFETY: the image is whole, and is kept until the module is unloaded.
        self.enter(|| unsafe { call!(self.hipModuleLoadData(&mut module, image.as_ptr().cast())) }).map_err(
            |error| match error {
                Error::Driver {
                    code:
                        sys::hipErrorInvalidImage
                        | sys::hipErrorNoBinaryForGpu
                        | sys::hipErrorInvalidKernelFile
                        | sys::hipErrorSharedObjectInitFailed,
                    ..
                } => Error::invalid_module(error),
                _ => error.asking_for(image.len()),
            },
        )?;
        let module = Handle::from_ptr(module);
        self.images().insert(module, image);
        Ok(module)
    }

    unsafe fn kernel(&self, module: Handle, name: &CStr) -> Result<Option<Function>> {
        let (mut kernel, mut declared) = (ptr::null_mut(), 0);
        // SAFETY: the caller vouches for the module, and the other pointers are to locals and a C string.
        let found = self.enter(|| unsafe {
            call!(self.hipModuleGetFunction(&mut kernel, module.as_ptr(), name.as_ptr()))?;
            call!(self.hipFuncGetAttribute(&mut declared, sys::HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel))
        });
        match found {
            Ok(()) => Ok(Some(Function { handle: Handle::from_ptr(kernel), shared_bytes: declared.cast_unsigned() })),
            Err(Error::Driver { code: sys::hipErrorNotFound, .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }

    unsafe fn enqueue(&self, stream: Handle, command: Command<'_>) -> Result<()> {
        let (stream, at) = (stream.as_ptr(), |address| Handle(address).as_ptr());
        // SAFETY: the caller vouches for the handles and the memory.
        self.enter(|| unsafe {
            match command {
                Command::Zero { to, bytes } => call!(self.hipMemsetD8Async(at(to), 0, bytes, stream)),
                Command::Write { from, to } => {
                    call!(self.hipMemcpyHtoDAsync(at(to), from.as_ptr().cast(), from.len(), stream))
                }
                Command::Read { from, to } => {
                    call!(self.hipMemcpyDtoHAsync(to.as_mut_ptr().cast(), at(from), to.len(), stream))
                }
                Command::Copy { from, to, bytes } => call!(self.hipMemcpyDtoDAsync(at(to), at(from), bytes, stream)),
                Command::Launch { kernel, shape, arguments } => self.launch(stream, kernel, shape, arguments),
                Command::Record(event) => call!(self.hipEventRecord(event.as_ptr(), stream)),
                Command::Wait(event) => call!(self.hipStreamWaitEvent(stream, event.as_ptr(), 0)),
                Command::Call { function, argument } => call!(self.hipLaunchHostFunc(stream, Some(function), argument)),
                Command::Free(_) => unreachable!("this back end allocates nothing in order"),
            }
        })
    }

    unsafe fn is_capturing(&self, stream: Handle) -> Result<bool> {
        let mut status = sys::hipStreamCaptureStatusNone;
        // SAFETY: the caller vouches for the stream, and the other pointer is to a local.
        self.enter(|| unsafe { call!(self.hipStreamIsCapturing(stream.as_ptr(), &mut status)) })?;
        Ok(status != sys::hipStreamCaptureStatusNone)
    }

    unsafe fn synchronize(&self, scope: Scope) -> Result<()> {
        // SAFETY: the caller vouches for the handle.
        self.enter_relaxed(|| unsafe {
            match scope {
                Scope::Device => call!(self.hipDeviceSynchronize()),
                Scope::Stream(stream) => call!(self.hipStreamSynchronize(stream.as_ptr())),
                Scope::Event(event) => call!(self.hipEventSynchronize(event.as_ptr())),
            }
        })
    }

    unsafe fn elapsed(&self, start: Handle, end: Handle) -> Result<Duration> {
        let mut millis = 0.0;
        // SAFETY: the caller vouches for the events, and the other pointer is to a local.
        self.enter(|| unsafe { call!(self.hipEventElapsedTime(&mut millis, start.as_ptr(), end.as_ptr())) })?;
        Ok(duration_from_millis(millis))
    }

    unsafe fn release(&self, kind: Kind, handle: Handle) -> Result<()> {
        // SAFETY: the caller vouches for the handle. HIP keeps an event until it has happened, and waits for a stream.
        self.enter(|| unsafe {
            match kind {
                Kind::Memory => call!(self.hipFree(handle.as_ptr())),
                Kind::Pinned => call!(self.hipHostFree(handle.as_ptr())),
                Kind::Stream => call!(self.hipStreamDestroy(handle.as_ptr())),
                Kind::Event => call!(self.hipEventDestroy(handle.as_ptr())),
                Kind::Module => {
                    // Taken out first, because another thread's load may get the same handle once it is free.
                    let _image = self.images().remove(&handle);
                    call!(self.hipModuleUnload(handle.as_ptr()))
                }
            }
        })
    }
}
