//! NVIDIA GPUs, through the CUDA driver API. Every call used here is in CUDA 11.0 and all later drivers.

use std::ffi::{CStr, CString, c_int, c_void};
use std::ptr;
use std::time::Duration;

use cudarc::driver::DriverError;
use cudarc::driver::sys::{self, CUdevice_attribute, CUfunction_attribute, CUjit_option, CUresult};

use super::{Backend, Command, Handle, Kind, Properties, Scope, duration_from_millis, text};
use crate::{DeviceSpec, Error, Memory, Result, Target};

/// Calls the driver and turns its status into a `Result` that names the call.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        check(stringify!($function), sys::$function($($argument),*))
    };
}

fn check(call: &'static str, status: CUresult) -> Result<()> {
    status.result().map_err(|error: DriverError| Error::Driver {
        call,
        code: status as u32,
        message: error.error_string().map_or("unknown error".into(), |text| text.to_string_lossy().into_owned()),
    })
}

/// Starts the driver and counts its GPUs.
pub(crate) fn count() -> Result<u32> {
    // SAFETY: this loads NVIDIA's library, whose initialisers ask nothing of us. cudarc would panic without it.
    if !unsafe { sys::is_culib_present() } {
        return Err(Error::NoDriver { api: "CUDA", reason: "libcuda was not found".into() });
    }
    let mut count = 0;
    // SAFETY: the library is there, and the pointer is to a local.
    unsafe {
        match sys::cuInit(0) {
            CUresult::CUDA_ERROR_NO_DEVICE => return Ok(0),
            CUresult::CUDA_ERROR_STUB_LIBRARY => {
                return Err(Error::NoDriver { api: "CUDA", reason: "libcuda is the toolkit's stub".into() });
            }
            status => check("cuInit", status)?,
        }
        call!(cuDeviceGetCount(&mut count))?;
    }
    Ok(count.cast_unsigned())
}

/// A GPU and its primary context, which it shares with the CUDA runtime and so with other libraries.
pub(crate) struct Cuda {
    device: sys::CUdevice,
    context: Handle,
    properties: Properties,
}

impl Cuda {
    pub(crate) fn open(index: u32) -> Result<Self> {
        let count = count()?;
        if index >= count {
            return Err(Error::NoDevice { spec: DeviceSpec::Cuda(index), count });
        }
        let (mut device, mut context) = (0, ptr::null_mut());
        // SAFETY: the driver has started, and the pointer is to a local.
        unsafe { call!(cuDeviceGet(&mut device, index.cast_signed())) }?;
        let properties = properties(device)?;
        // SAFETY: as above.
        unsafe { call!(cuDevicePrimaryCtxRetain(&mut context, device)) }?;
        Ok(Self { device, context: Handle::from_ptr(context), properties })
    }

    /// Runs `work` with this GPU's context current, then puts back any other that the thread had.
    fn enter<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let (ours, mut theirs) = (self.context.as_ptr(), ptr::null_mut());
        // SAFETY: the pointer is to a local.
        unsafe { call!(cuCtxGetCurrent(&mut theirs)) }?;
        if theirs == ours {
            return work();
        }
        // SAFETY: `self` keeps the context alive.
        unsafe { call!(cuCtxPushCurrent_v2(ours)) }?;
        let result = work();
        // SAFETY: this undoes the push. It cannot fail, and `work` may have made a handle that must not be lost.
        let _ = unsafe { sys::cuCtxPopCurrent_v2(&mut theirs) };
        result
    }
}

fn properties(device: sys::CUdevice) -> Result<Properties> {
    let attribute = |attribute| {
        let mut value = 0;
        // SAFETY: the pointer is to a local.
        unsafe { call!(cuDeviceGetAttribute(&mut value, attribute, device)) }.map(|()| value.cast_unsigned())
    };
    let (mut name, mut version) = ([0u8; 256], 0);
    // SAFETY: the pointers are to locals, and the length is that of `name`.
    unsafe {
        call!(cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as c_int, device))?;
        call!(cuDriverGetVersion(&mut version))?;
    }
    let name = text(&name);
    let major = attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
    let minor = attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
    if major < 8 {
        return Err(Error::UnsupportedGpu { name, architecture: format!("sm_{major}{minor}") });
    }
    Ok(Properties {
        name,
        driver: format!("CUDA {}.{}", version / 1000, version % 1000 / 10),
        target: Target::Sm80,
        max_shared_bytes: attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?,
        multiprocessors: attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
    })
}

impl Drop for Cuda {
    fn drop(&mut self) {
        // SAFETY: this balances the retain in `open`, and every handle made in the context has been released.
        let _ = unsafe { sys::cuDevicePrimaryCtxRelease_v2(self.device) };
    }
}

impl Backend for Cuda {
    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn memory(&self) -> Result<Memory> {
        let (mut free, mut total) = (0, 0);
        // SAFETY: the pointers are to locals.
        self.enter(|| unsafe { call!(cuMemGetInfo_v2(&mut free, &mut total)) })?;
        Ok(Memory { free, total })
    }

    fn allocate(&self, bytes: usize) -> Result<Handle> {
        let mut address = 0;
        // SAFETY: the pointer is to a local.
        self.enter(|| match unsafe { sys::cuMemAlloc_v2(&mut address, bytes) } {
            CUresult::CUDA_ERROR_OUT_OF_MEMORY => Err(Error::out_of_device_memory(bytes)),
            status => check("cuMemAlloc", status),
        })?;
        Ok(Handle(address))
    }

    fn create_stream(&self) -> Result<Handle> {
        let mut stream = ptr::null_mut();
        let flags = sys::CUstream_flags::CU_STREAM_NON_BLOCKING as u32;
        // SAFETY: the pointer is to a local.
        self.enter(|| unsafe { call!(cuStreamCreate(&mut stream, flags)) })?;
        Ok(Handle::from_ptr(stream))
    }

    fn create_event(&self) -> Result<Handle> {
        let mut event = ptr::null_mut();
        // SAFETY: the pointer is to a local.
        self.enter(|| unsafe { call!(cuEventCreate(&mut event, sys::CUevent_flags::CU_EVENT_DEFAULT as u32)) })?;
        Ok(Handle::from_ptr(event))
    }

    fn load(&self, image: &[u8]) -> Result<Handle> {
        // The driver is not told the image's length, and would trust the offsets in a binary one.
        let ptx = str::from_utf8(image).ok().filter(|text| !text.starts_with("\x7fELF"));
        let ptx = ptx.and_then(|text| CString::new(text.trim_end_matches('\0')).ok());
        let ptx = ptx.ok_or_else(|| Error::invalid_module("it is not PTX text"))?;

        let (mut module, mut log) = (ptr::null_mut(), [0u8; 2048]);
        let mut options = [CUjit_option::CU_JIT_ERROR_LOG_BUFFER, CUjit_option::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values: [*mut c_void; 2] = [log.as_mut_ptr().cast(), ptr::without_provenance_mut(log.len())];
        // SAFETY: the text ends in a NUL, and the two options describe `log`.
        let loaded = self.enter(|| unsafe {
            call!(cuModuleLoadDataEx(&mut module, ptx.as_ptr().cast(), 2, options.as_mut_ptr(), values.as_mut_ptr()))
        });
        match loaded {
            Ok(()) => Ok(Handle::from_ptr(module)),
            Err(Error::Driver { code, .. }) if code == CUresult::CUDA_ERROR_OUT_OF_MEMORY as u32 => {
                Err(Error::out_of_device_memory(image.len()))
            }
            // The codes from 700 up are those of earlier work that failed.
            Err(error @ Error::Driver { code: ..700, .. }) => {
                Err(Error::invalid_module(format!("{error} {}", text(&log)).trim_end()))
            }
            Err(error) => Err(error),
        }
    }

    unsafe fn kernel(&self, module: Handle, name: &CStr) -> Result<Option<Handle>> {
        use CUfunction_attribute::{
            CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES as MAX_DYNAMIC,
            CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES as FIXED,
        };
        let (mut kernel, mut fixed) = (ptr::null_mut(), 0);
        // SAFETY: the caller vouches for the module, and the other pointers are to locals.
        self.enter(|| unsafe {
            match sys::cuModuleGetFunction(&mut kernel, module.as_ptr(), name.as_ptr()) {
                CUresult::CUDA_ERROR_NOT_FOUND => return Ok(None),
                status => check("cuModuleGetFunction", status)?,
            }
            // A kernel gets more than 48 KiB of shared memory only if it has opted in.
            call!(cuFuncGetAttribute(&mut fixed, FIXED, kernel))?;
            call!(cuFuncSetAttribute(kernel, MAX_DYNAMIC, self.properties.max_shared_bytes.cast_signed() - fixed))?;
            Ok(Some(Handle::from_ptr(kernel)))
        })
    }

    unsafe fn enqueue(&self, stream: Handle, command: Command<'_>) -> Result<()> {
        let stream = stream.as_ptr();
        // SAFETY: the caller vouches for the handles and the memory. A launch copies its arguments before it returns.
        self.enter(|| unsafe {
            match command {
                Command::Zero { to, bytes } => call!(cuMemsetD8Async(to, 0, bytes, stream)),
                Command::Write { from, to } => {
                    call!(cuMemcpyHtoDAsync_v2(to, from.as_ptr().cast(), from.len(), stream))
                }
                Command::Read { from, to } => {
                    call!(cuMemcpyDtoHAsync_v2(to.as_mut_ptr().cast(), from, to.len(), stream))
                }
                Command::Copy { from, to, bytes } => call!(cuMemcpyDtoDAsync_v2(to, from, bytes, stream)),
                Command::Launch { kernel, shape, arguments } => {
                    let ([gx, gy, gz], [bx, by, bz], shared) = (shape.grid, shape.block, shape.shared_bytes);
                    let mut pointers = arguments.pointers();
                    let (kernel, pointers) = (kernel.as_ptr(), pointers.as_mut_ptr());
                    call!(cuLaunchKernel(kernel, gx, gy, gz, bx, by, bz, shared, stream, pointers, ptr::null_mut()))
                }
                Command::Record(event) => call!(cuEventRecord(event.as_ptr(), stream)),
                Command::Wait(event) => call!(cuStreamWaitEvent(stream, event.as_ptr(), 0)),
            }
        })
    }

    unsafe fn synchronize(&self, scope: Scope) -> Result<()> {
        // SAFETY: the caller vouches for the handle.
        self.enter(|| unsafe {
            match scope {
                Scope::Device => call!(cuCtxSynchronize()),
                Scope::Stream(stream) => call!(cuStreamSynchronize(stream.as_ptr())),
                Scope::Event(event) => call!(cuEventSynchronize(event.as_ptr())),
            }
        })
    }

    unsafe fn elapsed(&self, start: Handle, end: Handle) -> Result<Duration> {
        let mut millis = 0.0;
        // SAFETY: the caller vouches for the events, and the other pointer is to a local.
        self.enter(|| unsafe { call!(cuEventElapsedTime(&mut millis, start.as_ptr(), end.as_ptr())) })?;
        Ok(duration_from_millis(millis))
    }

    unsafe fn release(&self, kind: Kind, handle: Handle) -> Result<()> {
        // SAFETY: the caller vouches for the handle. The driver keeps a stream or event until its work is done.
        self.enter(|| unsafe {
            match kind {
                Kind::Memory => call!(cuMemFree_v2(handle.0)),
                Kind::Stream => call!(cuStreamDestroy_v2(handle.as_ptr())),
                Kind::Event => call!(cuEventDestroy_v2(handle.as_ptr())),
                Kind::Module => call!(cuModuleUnload(handle.as_ptr())),
            }
        })
    }
}
