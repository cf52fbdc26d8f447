//! The part of HIP's C interface that wavekit uses, under HIP's own names.
//!
//! This file needs only `functions!`, so that a test can compile it beside generated bindings and compare.

#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]

use std::ffi::{c_char, c_int, c_uchar, c_uint, c_void};

pub(crate) type hipError_t = c_uint;
pub(crate) const hipSuccess: hipError_t = 0;
pub(crate) const hipErrorOutOfMemory: hipError_t = 2;
pub(crate) const hipErrorNoDevice: hipError_t = 100;
pub(crate) const hipErrorInvalidImage: hipError_t = 200;
pub(crate) const hipErrorNoBinaryForGpu: hipError_t = 209;
pub(crate) const hipErrorInvalidKernelFile: hipError_t = 218;
pub(crate) const hipErrorSharedObjectInitFailed: hipError_t = 303;
pub(crate) const hipErrorNotFound: hipError_t = 500;

pub(crate) const hipStreamNonBlocking: c_uint = 1;
pub(crate) const hipStreamCaptureStatusNone: c_uint = 0;
pub(crate) const hipStreamCaptureModeRelaxed: c_uint = 2;
pub(crate) const hipHostMallocDefault: c_uint = 0;
pub(crate) const HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: c_uint = 1;

pub(crate) const HIP_LAUNCH_PARAM_BUFFER_POINTER: usize = 1;
pub(crate) const HIP_LAUNCH_PARAM_BUFFER_SIZE: usize = 2;
pub(crate) const HIP_LAUNCH_PARAM_END: usize = 3;

pub(crate) type hipDeviceptr_t = *mut c_void;
pub(crate) type hipStream_t = *mut c_void;
pub(crate) type hipEvent_t = *mut c_void;
pub(crate) type hipModule_t = *mut c_void;
pub(crate) type hipFunction_t = *mut c_void;
pub(crate) type hipHostFn_t = Option<unsafe extern "C" fn(*mut c_void)>;

/// The layout that ROCm 6.0 fixed, with only the fields that we read.
#[repr(C)]
pub(crate) struct hipDeviceProp_tR0600 {
    pub(crate) name: [u8; 256],
    _before: [u8; 32],
    pub(crate) totalGlobalMem: usize,
    pub(crate) sharedMemPerBlock: usize,
    _limits: [u8; 84],
    pub(crate) multiProcessorCount: c_int,
    _timeout: [u8; 4],
    pub(crate) integrated: c_int,
    _features: [u8; 760],
    pub(crate) gcnArchName: [u8; 256],
    _after: [u8; 56],
}

functions! {
    /// What every version of HIP has: enough to learn whether there is a GPU, and whether to expect the rest.
    Probe {
        fn hipGetErrorString(error: hipError_t) -> *const c_char;
        fn hipPeekAtLastError() -> hipError_t;
        fn hipGetLastError() -> hipError_t;
        fn hipGetDeviceCount(count: *mut c_int) -> hipError_t;
        fn hipRuntimeGetVersion(version: *mut c_int) -> hipError_t;
    }
}

functions! {
    /// The rest, as of ROCm 6.0.
    Api {
        fn hipGetDevicePropertiesR0600(properties: *mut hipDeviceProp_tR0600, device: c_int) -> hipError_t;
        fn hipGetDevice(device: *mut c_int) -> hipError_t;
        fn hipSetDevice(device: c_int) -> hipError_t;
        fn hipDeviceSynchronize() -> hipError_t;

        fn hipMemGetInfo(free: *mut usize, total: *mut usize) -> hipError_t;
        fn hipMalloc(pointer: *mut hipDeviceptr_t, bytes: usize) -> hipError_t;
        fn hipFree(pointer: hipDeviceptr_t) -> hipError_t;
        fn hipHostMalloc(pointer: *mut *mut c_void, bytes: usize, flags: c_uint) -> hipError_t;
        fn hipHostFree(pointer: *mut c_void) -> hipError_t;
        fn hipMemsetD8Async(to: hipDeviceptr_t, value: c_uchar, bytes: usize, stream: hipStream_t) -> hipError_t;
        fn hipMemcpyHtoDAsync(to: hipDeviceptr_t, from: *const c_void, bytes: usize, stream: hipStream_t) -> hipError_t;
        fn hipMemcpyDtoHAsync(to: *mut c_void, from: hipDeviceptr_t, bytes: usize, stream: hipStream_t) -> hipError_t;
        fn hipMemcpyDtoDAsync(to: hipDeviceptr_t, from: hipDeviceptr_t, bytes: usize, stream: hipStream_t) -> hipError_t;

        fn hipStreamCreateWithFlags(stream: *mut hipStream_t, flags: c_uint) -> hipError_t;
        fn hipStreamWaitEvent(stream: hipStream_t, event: hipEvent_t, flags: c_uint) -> hipError_t;
        fn hipStreamSynchronize(stream: hipStream_t) -> hipError_t;
        fn hipLaunchHostFunc(stream: hipStream_t, function: hipHostFn_t, argument: *mut c_void) -> hipError_t;
        fn hipStreamIsCapturing(stream: hipStream_t, status: *mut c_uint) -> hipError_t;
        fn hipThreadExchangeStreamCaptureMode(mode: *mut c_uint) -> hipError_t;
        fn hipStreamDestroy(stream: hipStream_t) -> hipError_t;

        fn hipEventCreate(event: *mut hipEvent_t) -> hipError_t;
        fn hipEventRecord(event: hipEvent_t, stream: hipStream_t) -> hipError_t;
        fn hipEventSynchronize(event: hipEvent_t) -> hipError_t;
        fn hipEventElapsedTime(millis: *mut f32, start: hipEvent_t, end: hipEvent_t) -> hipError_t;
        fn hipEventDestroy(event: hipEvent_t) -> hipError_t;

        fn hipModuleLoadData(module: *mut hipModule_t, image: *const c_void) -> hipError_t;
        fn hipModuleGetFunction(function: *mut hipFunction_t, module: hipModule_t, name: *const c_char) -> hipError_t;
        fn hipFuncGetAttribute(value: *mut c_int, attribute: c_uint, function: hipFunction_t) -> hipError_t;
        fn hipModuleUnload(module: hipModule_t) -> hipError_t;
        fn hipModuleLaunchKernel(
            function: hipFunction_t,
            grid_x: c_uint, grid_y: c_uint, grid_z: c_uint,
            block_x: c_uint, block_y: c_uint, block_z: c_uint,
            shared_bytes: c_uint,
            stream: hipStream_t,
            parameters: *mut *mut c_void,
            extra: *mut *mut c_void
        ) -> hipError_t;
    }
}
