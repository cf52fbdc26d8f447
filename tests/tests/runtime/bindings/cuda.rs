//! CUDA, against `cudarc`.

#[path = "../../../../host/src/runtime/backend/cuda/sys.rs"]
#[allow(dead_code)]
mod sys;

use cudarc::driver::sys as generated;

#[test]
fn signatures() {
    compare!("Rust", Api {
        cuInit(_) cuGetErrorString(_ _) cuDriverGetVersion(_) cuDeviceGetCount(_) cuDeviceGet(_ _)
        cuDeviceGetName(_ _ _) cuDeviceGetAttribute(_ _ _) cuDevicePrimaryCtxRetain(_ _)
        cuDevicePrimaryCtxRelease_v2(_) cuCtxGetCurrent(_) cuCtxPushCurrent_v2(_) cuCtxPopCurrent_v2(_)
        cuCtxSynchronize() cuMemGetInfo_v2(_ _) cuMemAlloc_v2(_ _) cuMemFree_v2(_) cuMemsetD8Async(_ _ _ _)
        cuMemcpyHtoDAsync_v2(_ _ _ _) cuMemcpyDtoHAsync_v2(_ _ _ _) cuMemcpyDtoDAsync_v2(_ _ _ _) cuStreamCreate(_ _)
        cuStreamWaitEvent(_ _ _) cuStreamSynchronize(_) cuStreamDestroy_v2(_) cuEventCreate(_ _) cuEventRecord(_ _)
        cuEventSynchronize(_) cuEventElapsedTime(_ _ _) cuEventDestroy_v2(_) cuModuleLoadDataEx(_ _ _ _ _)
        cuModuleGetFunction(_ _ _) cuModuleUnload(_) cuFuncGetAttribute(_ _ _) cuFuncSetAttribute(_ _ _)
        cuLaunchKernel(_ _ _ _ _ _ _ _ _ _ _) cuDeviceTotalMem_v2(_ _) cuMemHostAlloc(_ _ _) cuMemFreeHost(_)
        cuLaunchHostFunc(_ _ _) cuStreamIsCapturing(_ _) cuThreadExchangeStreamCaptureMode(_)
    });
    compare!("Rust", Ordered { cuMemAllocAsync(_ _ _) cuMemFreeAsync(_ _) });
}

#[test]
fn constants() {
    macro_rules! same {
        ($enumeration:ident: $($name:ident)*) => {
            $(assert_eq!(sys::$name, generated::$enumeration::$name as u32, stringify!($name));)*
        };
    }
    same!(CUresult:
        CUDA_SUCCESS CUDA_ERROR_OUT_OF_MEMORY CUDA_ERROR_STUB_LIBRARY CUDA_ERROR_NO_DEVICE CUDA_ERROR_NOT_FOUND
    );
    same!(CUdevice_attribute:
        CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN
        CU_DEVICE_ATTRIBUTE_INTEGRATED CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED
    );
    same!(CUfunction_attribute:
        CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
    );
    same!(CUjit_option:
        CU_JIT_ERROR_LOG_BUFFER CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES
    );
    same!(CUstream_flags:
        CU_STREAM_NON_BLOCKING
    );
    same!(CUstreamCaptureStatus:
        CU_STREAM_CAPTURE_STATUS_NONE
    );
    same!(CUstreamCaptureMode:
        CU_STREAM_CAPTURE_MODE_RELAXED
    );
    same!(CUevent_flags:
        CU_EVENT_DEFAULT
    );
}
