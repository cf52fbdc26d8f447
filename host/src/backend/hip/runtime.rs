//! Finding HIP's library, and deciding whether it can run our kernels on a GPU.

use std::env;
use std::ffi::{CStr, c_int};
use std::fmt;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use libloading::Library;

use super::sys::{self, Api, Probe, hipError_t};
use crate::backend::Properties;
use crate::backend::driver::{cause, text};
use crate::tuning::Tuning;
use crate::{DeviceSpec, Error, Result, Target};

/// The environment variable that names the library outright.
const OVERRIDE: &str = "WAVEKIT_HIP_LIBRARY";
const NAMES: [&str; 3] = ["libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so"];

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
        if status == sys::hipSuccess {
            return Ok(());
        }
        // SAFETY: HIP returns a static C string for every code, known or not.
        let message = unsafe { CStr::from_ptr((self.probe.hipGetErrorString)(status)) };
        Err(Error::Driver { call, code: status, message: message.to_string_lossy().into_owned() })
    }

    pub(super) fn count(&self) -> Result<u32> {
        let mut count = 0;
        // SAFETY: the pointer is to a local.
        match unsafe { (self.probe.hipGetDeviceCount)(&mut count) } {
            sys::hipErrorNoDevice => Ok(0),
            status => self.check("hipGetDeviceCount", status).map(|()| count.cast_unsigned()),
        }
    }

    /// Checks that GPU `index` exists and can run our kernels, and looks up the functions that drive it.
    pub(super) fn open(&self, index: u32) -> Result<(Api, Properties)> {
        let (spec, count) = (DeviceSpec::Hip(index), self.count()?);
        if index >= count {
            return Err(Error::NoDevice { spec, count });
        }
        let mut version = Version(0);
        // SAFETY: the pointer is to a local.
        self.check("hipRuntimeGetVersion", unsafe { (self.probe.hipRuntimeGetVersion)(&mut version.0) })?;
        version.require(Version::CODE_OBJECT_V6, spec)?;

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
        let max_shared_bytes = u32::try_from(raw.sharedMemPerBlock).unwrap_or(u32::MAX);
        let multiprocessors = raw.multiProcessorCount.max(1).cast_unsigned();
        let (driver, tuning) = (version.to_string(), Tuning::of(target));
        Ok((api, Properties { name, driver, target, max_shared_bytes, multiprocessors, tuning, assembled_for: None }))
    }
}

fn find() -> Result<Library> {
    // SAFETY: the library is HIP's, by its name or the user's word, and HIP's initialisers ask nothing of us.
    let open = |path: &Path| unsafe { Library::new(path) };
    if let Some(path) = env::var_os(OVERRIDE).filter(|path| !path.is_empty()) {
        return open(path.as_ref()).map_err(|error| bad_driver(format!("{OVERRIDE} is set, but {}", cause(&error))));
    }
    let chosen = env::var_os("ROCM_PATH").filter(|root| !root.is_empty()).map(|root| Path::new(&root).join("lib"));
    let folders = chosen.into_iter().chain([PathBuf::new(), "/opt/rocm/lib".into()]);
    let mut broken = None;
    for path in folders.flat_map(|folder| NAMES.map(|name| folder.join(name))) {
        match open(&path) {
            Ok(library) => return Ok(library),
            // The loader names the file that it missed, which may be one that HIP depends on.
            Err(error) if !cause(&error).starts_with(&format!("{}: cannot open", path.display())) => {
                broken = broken.or(Some(unusable(error)))
            }
            Err(_) => {}
        }
    }
    Err(broken.unwrap_or_else(|| Error::NoDriver {
        api: "HIP",
        reason: "libamdhip64 is not in $ROCM_PATH/lib, on the library path or in /opt/rocm/lib".into(),
    }))
}

fn bad_driver(reason: String) -> Error {
    Error::BadDriver { api: "HIP", reason }
}

fn unusable(error: libloading::Error) -> Error {
    bad_driver(cause(&error))
}

/// A version of HIP. Its major and minor numbers are ROCm's, and its third is a build number.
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
