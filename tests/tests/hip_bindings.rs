//! Our binding of HIP, against bindings generated from HIP's headers.

#[path = "../../host/src/backend/hip/sys.rs"]
#[allow(dead_code)]
mod sys;

use std::any::{type_name, type_name_of_val};
use std::mem::offset_of;

use wavekit_test_hip::bindings as generated;

/// A type's name, less what C's calling convention ignores: `const`, and what an opaque handle points to.
fn c_type(name: &str) -> String {
    let name = name.replace("*const", "*mut");
    let word = |word: &str| match word.rsplit("::").next().unwrap() {
        opaque if opaque.starts_with("ihip") => "c_void".to_owned(),
        other => other.to_owned(),
    };
    name.split([' ', '(', ')', ',']).map(word).collect::<Vec<_>>().join(" ")
}

fn field_type<Table, Field>(_: fn(Table) -> Field) -> &'static str {
    type_name::<Field>()
}

/// Compares every function of a table. Each is listed with a `_` for each parameter.
macro_rules! compare {
    ($table:ident { $($name:ident($($parameter:tt)*))* }) => {
        // This does not compile if a function is left out.
        let _ = |sys::$table { $($name: _),* }| ();
        $(
            let theirs: unsafe extern "C" fn($($parameter),*) -> _ = generated::$name;
            let ours = field_type(|table: sys::$table| table.$name);
            assert_eq!(c_type(ours), c_type(type_name_of_val(&theirs)), stringify!($name));
        )*
    };
}

#[test]
fn signatures() {
    compare!(Probe { hipGetErrorString(_) hipGetDeviceCount(_) hipRuntimeGetVersion(_) });
    compare!(Api {
        hipGetDevicePropertiesR0600(_ _) hipGetDevice(_) hipSetDevice(_) hipDeviceSynchronize()
        hipMemGetInfo(_ _) hipMalloc(_ _) hipFree(_) hipMemsetD8Async(_ _ _ _)
        hipMemcpyHtoDAsync(_ _ _ _) hipMemcpyDtoHAsync(_ _ _ _) hipMemcpyDtoDAsync(_ _ _ _)
        hipStreamCreateWithFlags(_ _) hipStreamWaitEvent(_ _ _) hipStreamSynchronize(_) hipStreamDestroy(_)
        hipEventCreate(_) hipEventRecord(_ _) hipEventSynchronize(_) hipEventElapsedTime(_ _ _) hipEventDestroy(_)
        hipModuleLoadData(_ _) hipModuleGetFunction(_ _ _) hipModuleUnload(_)
        hipModuleLaunchKernel(_ _ _ _ _ _ _ _ _ _ _)
    });
}

#[test]
fn the_comparison_tells_types_apart() {
    let names =
        [type_name::<fn(i32)>(), type_name::<fn(u32)>(), type_name::<fn(*mut i32)>(), type_name::<fn() -> i32>()];
    assert_eq!(names.map(c_type).iter().collect::<std::collections::HashSet<_>>().len(), names.len());
}

#[test]
fn the_layout_of_the_device_properties() {
    macro_rules! layout {
        ($type:ty) => {{
            // SAFETY: the struct holds only integers.
            let zero: $type = unsafe { std::mem::zeroed() };
            [
                (align_of::<$type>(), size_of::<$type>()),
                (offset_of!($type, name), size_of_val(&zero.name)),
                (offset_of!($type, multiProcessorCount), size_of_val(&zero.multiProcessorCount)),
                (offset_of!($type, sharedMemPerBlock), size_of_val(&zero.sharedMemPerBlock)),
                (offset_of!($type, gcnArchName), size_of_val(&zero.gcnArchName)),
            ]
        }};
    }
    assert_eq!(layout!(sys::hipDeviceProp_tR0600), layout!(generated::hipDeviceProp_tR0600));
}

#[test]
fn constants() {
    assert_eq!(sys::hipSuccess, generated::hipError_t_hipSuccess);
    assert_eq!(sys::hipErrorOutOfMemory, generated::hipError_t_hipErrorOutOfMemory);
    assert_eq!(sys::hipErrorNoDevice, generated::hipError_t_hipErrorNoDevice);
    assert_eq!(sys::hipErrorInvalidImage, generated::hipError_t_hipErrorInvalidImage);
    assert_eq!(sys::hipErrorNoBinaryForGpu, generated::hipError_t_hipErrorNoBinaryForGpu);
    assert_eq!(sys::hipErrorInvalidKernelFile, generated::hipError_t_hipErrorInvalidKernelFile);
    assert_eq!(sys::hipErrorSharedObjectInitFailed, generated::hipError_t_hipErrorSharedObjectInitFailed);
    assert_eq!(sys::hipErrorNotFound, generated::hipError_t_hipErrorNotFound);
    assert_eq!(sys::hipStreamNonBlocking, generated::hipStreamNonBlocking);
}
