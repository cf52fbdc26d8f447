//! Loading HIP's library, and deciding whether it can run our kernels on a GPU.

use std::env;
use std::ffi::{CStr, c_int};
use std::fmt;
use std::mem::ManuallyDrop;

use libloading::Library;

use super::install;
use super::sys::{self, Api, Probe, hipError_t};
use crate::runtime::backend::driver::{cause, text};
use crate::runtime::backend::{Freeing, Properties};
use crate::tuning::Tuning;
use crate::{DeviceSpec, Error, Result, Target};

/// The environment variable that names the library outright.
const OVERRIDE: &str = "WAVEKIT_HIP_LIBRARY";

/// HIP's library, loaded.
pub(super) struct Runtime {
    /// Never unloaded, because HIP starts threads that outlive its callers.
    library: ManuallyDrop<Library>,
    probe: Probe,
}

impl Runtime {
    pub(super) fn load() -> Result<Self> {
        let library = ManuallyDrop::new(find()?);
        // SAFETY: the library is HIP's, and is never unloaded.
        let probe = unsafe { Probe::resolve(&library) }.map_err(unusable)?;
        Ok(Self { library, probe })
    }

    pub(super) fn check(&self, call: &'static str, status: hipError_t) -> Result<()> {
        match status {
            sys::hipSuccess => return Ok(()),
            sys::hipErrorOutOfMemory => return Err(Error::DRIVER_OUT_OF_MEMORY),
            _ => {}
        }
        // SAFETY: HIP returns a static C string for every code, known or not.
        let message = unsafe { CStr::from_ptr((self.probe.hipGetErrorString)(status)) };
        Err(Error::Driver { call, code: status, message: message.to_string_lossy().into_owned() })
    }

    /// Runs `calls`, and takes a failure of theirs out of the thread's last error.
    ///
    /// From ROCm 7 a failure stays there until `hipGetLastError` reads it, so the program's next check of its own work
    /// would find ours. If the program has left an error there itself, the slot is not cleared, so that its check fails.
    pub(super) fn leaving_no_error<T>(&self, calls: impl FnOnce() -> Result<T>) -> Result<T> {
        // SAFETY: no pointer is passed.
        let was_clear = unsafe { (self.probe.hipPeekAtLastError)() } == sys::hipSuccess;
        let result = calls();
        if result.is_err() && was_clear {
            // SAFETY: as above.
            unsafe { (self.probe.hipGetLastError)() };
        }
        result
    }

    pub(super) fn count(&self) -> Result<u32> {
        let mut count = 0;
        // SAFETY: the pointer is to a local.
        let ask = || self.check("hipGetDeviceCount", unsafe { (self.probe.hipGetDeviceCount)(&mut count) });
        match self.leaving_no_error(ask) {
            Err(Error::Driver { code: sys::hipErrorNoDevice, .. }) => Ok(0),
            result => result.map(|()| count.cast_unsigned()),
        }
    }

    /// Checks that GPU `index` exists and can run our kernels, and looks up the functions that drive it.
    pub(super) fn open(&self, index: u32) -> Result<(Api, Properties)> {
        let (spec, count) = (DeviceSpec::Hip(index), self.count()?);
        if index < count {
            return self.leaving_no_error(|| self.inspect(index));
        }
        // A GPU is hidden from a user who may not open the kernel's driver, and from a HIP that is older than the GPU.
        if count == 0
            && install::has_kernel_driver()?
            && let Ok(version) = self.leaving_no_error(|| self.version())
        {
            version.require(Version::CODE_OBJECT_V6, spec)?;
        }
        Err(Error::NoDevice { spec, count })
    }

    fn version(&self) -> Result<Version> {
        let mut version = 0;
        // SAFETY: the pointer is to a local.
        self.check("hipRuntimeGetVersion", unsafe { (self.probe.hipRuntimeGetVersion)(&mut version) })?;
        Ok(Version(version))
    }

    fn inspect(&self, index: u32) -> Result<(Api, Properties)> {
        let version = self.version()?;
        version.require(Version::CODE_OBJECT_V6, DeviceSpec::Hip(index))?;

        // SAFETY: the library is HIP's, and is never unloaded.
        let api = unsafe { Api::resolve(&self.library) }.map_err(unusable)?;
        // SAFETY: the struct holds only integers.
        let mut raw: sys::hipDeviceProp_tR0600 = unsafe { std::mem::zeroed() };
        // SAFETY: the pointer is to a local of the size that HIP fills.
        let status = unsafe { (api.hipGetDevicePropertiesR0600)(&mut raw, index.cast_signed()) };
        self.check("hipGetDeviceProperties", status)?;

        // Features follow the processor, as in `gfx90a:sramecc+:xnack-`. Our code objects run with any of them.
        let (name, architecture) = (text(&raw.name), text(&raw.gcnArchName));
        let processor = architecture.split(':').next().unwrap_or_default();
        let Some(target) = Target::for_amd_processor(processor) else {
            return Err(Error::UnsupportedGpu { name, architecture: processor.into() });
        };
        if target.name() != processor {
            version.require(Version::GENERIC_TARGETS, format_args!("{name} ({processor})"))?;
        }
        let properties = Properties {
            name,
            processor: processor.into(),
            driver: version.to_string(),
            target,
            is_integrated: raw.integrated != 0,
            memory_bytes: raw.totalGlobalMem,
            // HIP has a stream-ordered allocator too, but it is reported to lose data on RDNA (ROCm/rocm-systems issues
            // 10943 and 11693).
            freeing: Freeing::AfterDevice,
            max_shared_bytes: u32::try_from(raw.sharedMemPerBlock).unwrap_or(u32::MAX),
            multiprocessors: raw.multiProcessorCount.max(1).cast_unsigned(),
            tuning: Tuning::of(target),
            assembled_for: None,
        };
        Ok((api, properties))
    }
}

fn find() -> Result<Library> {
    let Some(path) = env::var_os(OVERRIDE).filter(|path| !path.is_empty()) else { return install::find_library() };
    // SAFETY: by the user's word the library is HIP's, whose initialisers ask nothing of us.
    unsafe { Library::new(path) }.map_err(|error| bad_driver(format!("{OVERRIDE} is set, but {}", cause(&error))))
}

pub(super) fn bad_driver(reason: String) -> Error {
    Error::BadDriver { api: "HIP", reason }
}

pub(super) fn unusable(error: libloading::Error) -> Error {
    bad_driver(cause(&error))
}

/// A version of HIP. Its third number is that of the build. The first two were ROCm's in ROCm 6, but need not be since.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Version(c_int);

impl Version {
    /// The first that loads the code objects that rustc emits.
    const CODE_OBJECT_V6: (Self, &str) = (Self::new(6, 3, 0), "ROCm 6.3");
    /// The first that we trust with generic targets.
    const GENERIC_TARGETS: (Self, &str) = (Self::new(6, 4, 43_483), "ROCm 6.4.1");

    const fn new(major: c_int, minor: c_int, build: c_int) -> Self {
        Self(major * 10_000_000 + minor * 100_000 + build)
    }

    fn require(self, (floor, release): (Self, &str), gpu: impl fmt::Display) -> Result<()> {
        if self < floor {
            let needed = format!("{release} ({floor})");
            return Err(Error::OldDriver { gpu: gpu.to_string(), found: self.to_string(), needed });
        }
        Ok(())
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HIP {}.{}.{}", self.0 / 10_000_000, self.0 / 100_000 % 100, self.0 % 100_000)
    }
}
