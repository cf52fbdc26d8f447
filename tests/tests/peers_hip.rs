//! Our binding of HIP, against AMD's own library and header.

#[macro_use]
#[path = "../../host/src/runtime/backend/functions.rs"]
mod functions;

#[path = "../../host/src/runtime/backend/hip/sys.rs"]
#[allow(dead_code)]
mod sys;

use std::ffi::CStr;
use std::path::Path;
use std::{env, fs};

use libloading::Library;
use wavekit::{Device, DeviceSpec, Error};

/// Where Debian's `libamdhip64-dev` puts it.
const HEADER: &str = "/usr/include/hip/hip_runtime_api.h";

/// The real library. It is leaked, because HIP cannot be unloaded.
fn library() -> &'static Library {
    let path = env::var_os("WAVEKIT_HIP_LIBRARY").expect("WAVEKIT_HIP_LIBRARY names libamdhip64");
    // SAFETY: HIP's initialisers ask nothing of us.
    Box::leak(Box::new(unsafe { Library::new(path) }.unwrap()))
}

#[test]
#[ignore = "needs libamdhip64: cargo xtask peers"]
fn every_symbol_resolves() -> Result<(), libloading::Error> {
    // SAFETY: the library is HIP's, and is never unloaded.
    unsafe { sys::Probe::resolve(library()).and(sys::Api::resolve(library())).map(drop) }
}

#[test]
#[ignore = "needs libamdhip64: cargo xtask peers"]
fn the_library_agrees_on_what_our_codes_mean() {
    // SAFETY: the library is HIP's, and is never unloaded.
    let probe = unsafe { sys::Probe::resolve(library()) }.unwrap();
    for (code, meaning) in [
        (sys::hipSuccess, "no error"),
        (sys::hipErrorOutOfMemory, "out of memory"),
        (sys::hipErrorNoDevice, "no ROCm-capable device"),
        (sys::hipErrorNotFound, "not found"),
    ] {
        // SAFETY: HIP returns a static C string.
        let text = unsafe { CStr::from_ptr((probe.hipGetErrorString)(code)) }.to_str().unwrap();
        assert!(text.contains(meaning), "{code}: {text}");
    }
}

#[test]
#[ignore = "needs libamdhip64: cargo xtask peers"]
fn a_gpu_that_is_not_there_is_a_clear_error() {
    library();
    // Without AMD's kernel driver there is no GPU at all. With it, there is none of this number.
    let has_driver = Path::new("/dev/kfd").exists();
    let error = Device::open(DeviceSpec::Hip(if has_driver { 9999 } else { 0 })).unwrap_err();
    assert!(matches!(error, Error::NoDevice { .. }), "{error:?}");
    if !has_driver {
        assert_eq!(error.to_string(), "there is no hip:0: the driver sees 0 GPUs");
        assert!(!matches!(Device::auto().unwrap().spec(), DeviceSpec::Hip(_)));
    }
}

/// These are macros, which generated bindings leave out.
#[test]
#[ignore = "needs libamdhip64-dev: cargo xtask peers"]
fn the_header_agrees_on_the_launch_markers() {
    let header = fs::read_to_string(HEADER).unwrap();
    for (name, value) in [
        ("BUFFER_POINTER", sys::HIP_LAUNCH_PARAM_BUFFER_POINTER),
        ("BUFFER_SIZE", sys::HIP_LAUNCH_PARAM_BUFFER_SIZE),
        ("END", sys::HIP_LAUNCH_PARAM_END),
    ] {
        let definition = format!("#define HIP_LAUNCH_PARAM_{name} ((void*){value:#04x})");
        assert!(header.contains(&definition), "{definition}");
    }
}
