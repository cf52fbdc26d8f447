// The few functions of ROCm's device library that rocPRIM's collectives call, so that clang alone can build them.
// Blocks and grids have one dimension.
#pragma once

#include <hip/hip_runtime.h>

#define DEVICE_LIBRARY extern "C" __device__ inline __attribute__((always_inline))

DEVICE_LIBRARY size_t __ockl_get_local_id(uint axis) { return axis == 0 ? __builtin_amdgcn_workitem_id_x() : 0; }
DEVICE_LIBRARY size_t __ockl_get_group_id(uint axis) { return axis == 0 ? __builtin_amdgcn_workgroup_id_x() : 0; }
DEVICE_LIBRARY size_t __ockl_get_local_size(uint axis) { return axis == 0 ? __builtin_amdgcn_workgroup_size_x() : 1; }

// Only `__syncthreads` calls this: a release before its barrier and an acquire after it, both within the block.
DEVICE_LIBRARY void __atomic_work_item_fence(__cl_mem_fence_flags, __memory_order order, __memory_scope) {
    if (order == __memory_order_release) {
        __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    } else {
        __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
    }
}
