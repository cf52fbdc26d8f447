//! HIP, against `cubecl-hip-sys`.

#[path = "../../../../host/src/runtime/backend/hip/sys.rs"]
#[allow(dead_code)]
mod sys;

use std::mem::offset_of;

use wavekit_test_hip::bindings as generated;

#[test]
fn signatures() {
    compare!("C", Probe { hipGetErrorString(_) hipPeekAtLastError() hipGetLastError() hipGetDeviceCount(_) hipRuntimeGetVersion(_) });
    compare!("C", Api {
        hipGetDevicePropertiesR0600(_ _) hipGetDevice(_) hipSetDevice(_) hipDeviceSynchronize()
        hipMemGetInfo(_ _) hipMalloc(_ _) hipFree(_) hipHostMalloc(_ _ _) hipHostFree(_) hipMemsetD8Async(_ _ _ _)
        hipMemcpyHtoDAsync(_ _ _ _) hipMemcpyDtoHAsync(_ _ _ _) hipMemcpyDtoDAsync(_ _ _ _)
        hipStreamCreateWithFlags(_ _) hipStreamWaitEvent(_ _ _) hipStreamSynchronize(_) hipStreamDestroy(_)
        hipLaunchHostFunc(_ _ _) hipStreamIsCapturing(_ _) hipThreadExchangeStreamCaptureMode(_)
        hipEventCreate(_) hipEventRecord(_ _) hipEventSynchronize(_) hipEventElapsedTime(_ _ _) hipEventDestroy(_)
        hipModuleLoadData(_ _) hipModuleGetFunction(_ _ _) hipFuncGetAttribute(_ _ _) hipModuleUnload(_)
        hipModuleLaunchKernel(_ _ _ _ _ _ _ _ _ _ _)
    });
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
                (offset_of!($type, totalGlobalMem), size_of_val(&zero.totalGlobalMem)),
                (offset_of!($type, integrated), size_of_val(&zero.integrated)),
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
    assert_eq!(sys::hipStreamCaptureStatusNone, generated::hipStreamCaptureStatus_hipStreamCaptureStatusNone);
    assert_eq!(sys::hipStreamCaptureModeRelaxed, generated::hipStreamCaptureMode_hipStreamCaptureModeRelaxed);
    assert_eq!(sys::hipHostMallocDefault, generated::hipHostMallocDefault);
    assert_eq!(
        sys::HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
        generated::hipFunction_attribute_HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES
    );
}
