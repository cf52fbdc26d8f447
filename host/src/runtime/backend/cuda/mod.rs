//! NVIDIA GPUs, through the CUDA driver API.

/// Calls the driver and turns its status into a `Result` that names the call.
macro_rules! call {
    ($runtime:expr, $function:ident($($argument:expr),* $(,)?)) => {
        $runtime.check(stringify!($function), ($runtime.api.$function)($($argument),*))
    };
}

mod runtime;
mod sys;

use std::ffi::{CStr, CString, c_void};
use std::ptr;
use std::time::Duration;

use self::runtime::Runtime;
use super::driver::{check_image, duration_from_millis, text};
use super::{Backend, Command, Function, Handle, Kind, Properties, Scope};
use crate::{DeviceSpec, Error, Result};

/// Starts the driver and counts its GPUs.
pub(crate) fn count() -> Result<u32> {
    Runtime::load()?.count()
}

/// A GPU and its primary context, which it shares with the CUDA runtime and so with other libraries.
pub(crate) struct Cuda {
    runtime: Runtime,
    device: sys::CUdevice,
    context: Handle,
    properties: Properties,
}

impl Cuda {
    pub(crate) fn open(index: u32) -> Result<Self> {
        let runtime = Runtime::load()?;
        let count = runtime.count()?;
        if index >= count {
            return Err(Error::NoDevice { spec: DeviceSpec::Cuda(index), count });
        }
        let (mut device, mut context) = (0, ptr::null_mut());
        // SAFETY: the driver has started, and the pointer is to a local.
        unsafe { call!(runtime, cuDeviceGet(&mut device, index.cast_signed())) }?;
        let properties = runtime.properties(device)?;
        // SAFETY: as above.
        unsafe { call!(runtime, cuDevicePrimaryCtxRetain(&mut context, device)) }?;
        Ok(Self { runtime, device, context: Handle::from_ptr(context), properties })
    }

    /// Runs `work` with this GPU's context current, then puts back any other that the thread had.
    fn enter<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let (ours, mut theirs) = (self.context.as_ptr(), ptr::null_mut());
        // SAFETY: the pointer is to a local.
        unsafe { call!(self.runtime, cuCtxGetCurrent(&mut theirs)) }?;
        if theirs == ours {
            return work();
        }
        // SAFETY: `self` keeps the context alive.
        unsafe { call!(self.runtime, cuCtxPushCurrent_v2(ours)) }?;
        let result = work();
        // SAFETY: this undoes the push. It cannot fail, and `work` may have made a handle that must not be lost.
        let _ = unsafe { (self.runtime.api.cuCtxPopCurrent_v2)(&mut theirs) };
        result
    }

    /// Makes a call that the driver would otherwise answer by ending other streams' captures.
    fn relaxed<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut mode = sys::CU_STREAM_CAPTURE_MODE_RELAXED;
        // SAFETY: the pointer is to a local.
        unsafe { call!(self.runtime, cuThreadExchangeStreamCaptureMode(&mut mode)) }?;
        let result = work();
        // SAFETY: as above. This puts back the thread's own mode, which is valid.
        let _ = unsafe { (self.runtime.api.cuThreadExchangeStreamCaptureMode)(&mut mode) };
        result
    }

    fn enter_relaxed<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.enter(|| self.relaxed(work))
    }

    fn ordered(&self) -> &sys::Ordered {
        self.runtime.ordered.as_ref().expect("only a driver that has this allocator is asked for it")
    }
}

impl Drop for Cuda {
    fn drop(&mut self) {
        // SAFETY: this balances the retain in `open`, and every handle made in the context has been released.
        let _ = unsafe { (self.runtime.api.cuDevicePrimaryCtxRelease_v2)(self.device) };
    }
}

impl Backend for Cuda {
    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn free_memory(&self) -> Result<usize> {
        let (mut free, mut total) = (0, 0);
        // SAFETY: the pointers are to locals.
        self.enter(|| unsafe { call!(self.runtime, cuMemGetInfo_v2(&mut free, &mut total)) })?;
        Ok(free)
    }

    fn allocate(&self, bytes: usize) -> Result<Handle> {
        let mut address = 0;
        // SAFETY: the pointer is to a local.
        let outcome = self.enter_relaxed(|| unsafe { call!(self.runtime, cuMemAlloc_v2(&mut address, bytes)) });
        outcome.map(|()| Handle(address)).map_err(|error| error.asking_for(bytes))
    }

    unsafe fn allocate_in_order(&self, stream: Handle, bytes: usize) -> Result<Handle> {
        let mut address = 0;
        let outcome = self.enter_relaxed(|| {
            // SAFETY: the caller vouches for the stream, and the other pointer is to a local.
            let status = unsafe { (self.ordered().cuMemAllocAsync)(&mut address, bytes, stream.as_ptr()) };
            self.runtime.check("cuMemAllocAsync", status)
        });
        outcome.map(|()| Handle(address)).map_err(|error| error.asking_for(bytes))
    }

    fn allocate_pinned(&self, bytes: usize) -> Result<Handle> {
        let mut address = ptr::null_mut();
        // SAFETY: the pointer is to a local.
        self.enter_relaxed(|| unsafe { call!(self.runtime, cuMemHostAlloc(&mut address, bytes, 0)) })?;
        Ok(Handle::from_ptr(address))
    }

    fn create_stream(&self) -> Result<Handle> {
        let mut stream = ptr::null_mut();
        let flags = sys::CU_STREAM_NON_BLOCKING;
        // SAFETY: the pointer is to a local.
        self.enter(|| unsafe { call!(self.runtime, cuStreamCreate(&mut stream, flags)) })?;
        Ok(Handle::from_ptr(stream))
    }

    fn create_event(&self) -> Result<Handle> {
        let mut event = ptr::null_mut();
        // SAFETY: the pointer is to a local.
        self.enter(|| unsafe { call!(self.runtime, cuEventCreate(&mut event, sys::CU_EVENT_DEFAULT)) })?;
        Ok(Handle::from_ptr(event))
    }

    fn load(&self, image: &[u8]) -> Result<Handle> {
        let ptx;
        let code = if image.starts_with(&object::elf::ELFMAG) {
            check_image(image, object::elf::EM_CUDA, "NVIDIA cubin")?;
            image
        } else {
            let text = str::from_utf8(image).ok().and_then(|text| CString::new(text.trim_end_matches('\0')).ok());
            ptx = text.ok_or_else(|| Error::invalid_module("it is not PTX text"))?;
            ptx.as_bytes_with_nul()
        };

        let (mut module, mut log) = (ptr::null_mut(), [0u8; 2048]);
        let mut options = [sys::CU_JIT_ERROR_LOG_BUFFER, sys::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values: [*mut c_void; 2] = [log.as_mut_ptr().cast(), ptr::without_provenance_mut(log.len())];
        // SAFETY: a cubin is whole, text ends in a NUL, and the two options describe `log`.
        let loaded = self.enter(|| unsafe {
            call!(
                self.runtime,
                cuModuleLoadDataEx(&mut module, code.as_ptr().cast(), 2, options.as_mut_ptr(), values.as_mut_ptr())
            )
        });
        match loaded {
            Ok(()) => Ok(Handle::from_ptr(module)),
            // The codes from 700 up are those of earlier work that failed.
            Err(error @ Error::Driver { code: ..700, .. }) => {
                Err(Error::invalid_module(format!("{error} {}", text(&log)).trim_end()))
            }
            Err(error) => Err(error.asking_for(image.len())),
        }
    }

    unsafe fn kernel(&self, module: Handle, name: &CStr) -> Result<Option<Function>> {
        use sys::{
            CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES as MAX_DYNAMIC,
            CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES as FIXED,
        };
        let (mut kernel, mut fixed) = (ptr::null_mut(), 0);
        // SAFETY: the caller vouches for the module, and the other pointers are to locals.
        self.enter(|| unsafe {
            match (self.runtime.api.cuModuleGetFunction)(&mut kernel, module.as_ptr(), name.as_ptr()) {
                sys::CUDA_ERROR_NOT_FOUND => return Ok(None),
                status => self.runtime.check("cuModuleGetFunction", status)?,
            }
            // A kernel gets more than 48 KiB of shared memory only if it has opted in.
            call!(self.runtime, cuFuncGetAttribute(&mut fixed, FIXED, kernel))?;
            call!(
                self.runtime,
                cuFuncSetAttribute(kernel, MAX_DYNAMIC, self.properties.max_shared_bytes.cast_signed() - fixed)
            )?;
            Ok(Some(Function { handle: Handle::from_ptr(kernel), shared_bytes: fixed.cast_unsigned() }))
        })
    }

    unsafe fn enqueue(&self, stream: Handle, command: Command<'_>) -> Result<()> {
        let stream = stream.as_ptr();
        // SAFETY: the caller vouches for the handles and the memory. A launch copies its arguments before it returns.
        self.enter(|| unsafe {
            match command {
                Command::Zero { to, bytes } => call!(self.runtime, cuMemsetD8Async(to, 0, bytes, stream)),
                Command::Write { from, to } => {
                    call!(self.runtime, cuMemcpyHtoDAsync_v2(to, from.as_ptr().cast(), from.len(), stream))
                }
                Command::Read { from, to } => {
                    call!(self.runtime, cuMemcpyDtoHAsync_v2(to.as_mut_ptr().cast(), from, to.len(), stream))
                }
                Command::Copy { from, to, bytes } => call!(self.runtime, cuMemcpyDtoDAsync_v2(to, from, bytes, stream)),
                Command::Launch { kernel, shape, arguments } => {
                    let ([gx, gy, gz], [bx, by, bz], shared) = (shape.grid, shape.block, shape.shared_bytes);
                    let mut pointers = arguments.pointers();
                    let (kernel, pointers) = (kernel.as_ptr(), pointers.as_mut_ptr());
                    call!(
                        self.runtime,
                        cuLaunchKernel(kernel, gx, gy, gz, bx, by, bz, shared, stream, pointers, ptr::null_mut())
                    )
                }
                Command::Record(event) => call!(self.runtime, cuEventRecord(event.as_ptr(), stream)),
                Command::Wait(event) => call!(self.runtime, cuStreamWaitEvent(stream, event.as_ptr(), 0)),
                Command::Call { function, argument } => {
                    call!(self.runtime, cuLaunchHostFunc(stream, Some(function), argument))
                }
                Command::Free(memory) => self.relaxed(|| {
                    self.runtime.check("cuMemFreeAsync", (self.ordered().cuMemFreeAsync)(memory.0, stream))
                }),
            }
        })
    }

    unsafe fn is_capturing(&self, stream: Handle) -> Result<bool> {
        let mut status = sys::CU_STREAM_CAPTURE_STATUS_NONE;
        // SAFETY: the caller vouches for the stream, and the other pointer is to a local.
        self.enter(|| unsafe { call!(self.runtime, cuStreamIsCapturing(stream.as_ptr(), &mut status)) })?;
        Ok(status != sys::CU_STREAM_CAPTURE_STATUS_NONE)
    }

    unsafe fn synchronize(&self, scope: Scope) -> Result<()> {
        // SAFETY: the caller vouches for the handle.
        self.enter_relaxed(|| unsafe {
            match scope {
                Scope::Device => call!(self.runtime, cuCtxSynchronize()),
                Scope::Stream(stream) => call!(self.runtime, cuStreamSynchronize(stream.as_ptr())),
                Scope::Event(event) => call!(self.runtime, cuEventSynchronize(event.as_ptr())),
            }
        })
    }

    unsafe fn elapsed(&self, start: Handle, end: Handle) -> Result<Duration> {
        let mut millis = 0.0;
        // SAFETY: the caller vouches for the events, and the other pointer is to a local.
        self.enter(|| unsafe { call!(self.runtime, cuEventElapsedTime(&mut millis, start.as_ptr(), end.as_ptr())) })?;
        Ok(duration_from_millis(millis))
    }

    unsafe fn release(&self, kind: Kind, handle: Handle) -> Result<()> {
        // SAFETY: the caller vouches for the handle. The driver keeps a stream or event until its work is done.
        self.enter(|| unsafe {
            match kind {
                Kind::Memory => call!(self.runtime, cuMemFree_v2(handle.0)),
                Kind::Pinned => call!(self.runtime, cuMemFreeHost(handle.as_ptr())),
                Kind::Stream => call!(self.runtime, cuStreamDestroy_v2(handle.as_ptr())),
                Kind::Event => call!(self.runtime, cuEventDestroy_v2(handle.as_ptr())),
                Kind::Module => call!(self.runtime, cuModuleUnload(handle.as_ptr())),
            }
        })
    }
}
