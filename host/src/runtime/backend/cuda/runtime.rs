//! Starting CUDA's driver, and deciding whether it can run our kernels on a GPU.

use std::ffi::{CStr, c_int};
use std::mem::ManuallyDrop;
use std::ptr;

use libloading::Library;

use super::sys::{self, Api, CUresult, Ordered};
use crate::runtime::backend::driver::{cause, text};
use crate::runtime::backend::{Freeing, Properties};
use crate::tuning::Tuning;
use crate::{Error, Result, Target};

const NAME: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

/// CUDA 12.0, as the driver gives its version. A `ptxas` of CUDA 12 assembled the built-in cubins, and every driver of
/// the same or a later major version loads them.
const OLDEST_FOR_CUBINS: c_int = 12_000;

/// CUDA's driver, loaded. It is never unloaded, because it starts threads that outlive its callers.
pub(super) struct Runtime {
    pub(super) api: Api,
    pub(super) ordered: Option<Ordered>,
}

impl Runtime {
    pub(super) fn load() -> Result<Self> {
        // SAFETY: this loads NVIDIA's library, whose initialisers ask nothing of us.
        let library = unsafe { Library::new(NAME) }
            .map_err(|_| Error::NoDriver { api: "CUDA", reason: "libcuda was not found".into() })?;
        let library = ManuallyDrop::new(library);
        // SAFETY: the library is CUDA's, and stays loaded.
        let (api, ordered) = unsafe { (Api::resolve(&library), Ordered::resolve(&library).ok()) };
        Ok(Self { api: api.map_err(|error| Error::BadDriver { api: "CUDA", reason: cause(&error) })?, ordered })
    }

    pub(super) fn check(&self, call: &'static str, status: CUresult) -> Result<()> {
        match status {
            sys::CUDA_SUCCESS => return Ok(()),
            sys::CUDA_ERROR_OUT_OF_MEMORY => return Err(Error::DRIVER_OUT_OF_MEMORY),
            _ => {}
        }
        let mut message = ptr::null();
        // SAFETY: the pointer is to a local, which gets a static C string if the code is known.
        let message = unsafe {
            let is_known = (self.api.cuGetErrorString)(status, &mut message) == sys::CUDA_SUCCESS;
            if is_known { CStr::from_ptr(message) } else { c"unknown error" }
        };
        Err(Error::Driver { call, code: status, message: message.to_string_lossy().into_owned() })
    }

    /// Starts the driver and counts its GPUs.
    pub(super) fn count(&self) -> Result<u32> {
        let mut count = 0;
        // SAFETY: the pointer is to a local.
        unsafe {
            match (self.api.cuInit)(0) {
                sys::CUDA_ERROR_NO_DEVICE => return Ok(0),
                sys::CUDA_ERROR_STUB_LIBRARY => {
                    return Err(Error::NoDriver { api: "CUDA", reason: "libcuda is the toolkit's stub".into() });
                }
                status => self.check("cuInit", status)?,
            }
            call!(self, cuDeviceGetCount(&mut count))?;
        }
        Ok(count.cast_unsigned())
    }

    pub(super) fn properties(&self, device: sys::CUdevice) -> Result<Properties> {
        let attribute = |attribute| {
            let mut value = 0;
            // SAFETY: the pointer is to a local.
            unsafe { call!(self, cuDeviceGetAttribute(&mut value, attribute, device)) }.map(|()| value.cast_unsigned())
        };
        let (mut name, mut version, mut memory_bytes) = ([0u8; 256], 0, 0);
        // SAFETY: the pointers are to locals, and the length is that of `name`.
        unsafe {
            call!(self, cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as c_int, device))?;
            call!(self, cuDeviceTotalMem_v2(&mut memory_bytes, device))?;
            call!(self, cuDriverGetVersion(&mut version))?;
        }
        let name = text(&name);
        let major = attribute(sys::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
        let minor = attribute(sys::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
        let processor = format!("sm_{major}{minor}");
        if major < 8 {
            return Err(Error::UnsupportedGpu { name, architecture: processor });
        }
        let has_pools = self.ordered.is_some() && attribute(sys::CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED)? != 0;
        Ok(Properties {
            name,
            processor,
            driver: format!("CUDA {}.{}", version / 1000, version % 1000 / 10),
            target: Target::Sm80,
            is_integrated: attribute(sys::CU_DEVICE_ATTRIBUTE_INTEGRATED)? != 0,
            memory_bytes,
            freeing: if has_pools { Freeing::InOrder } else { Freeing::AfterDevice },
            max_shared_bytes: attribute(sys::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?,
            multiprocessors: attribute(sys::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
            tuning: Tuning::of(Target::Sm80),
            // Machine code runs on every GPU of its major version.
            assembled_for: (version >= OLDEST_FOR_CUBINS).then(|| format!("sm_{major}0")),
        })
    }
}
