// The only file that names a vendor: CUB on CUDA, or hipCUB on HIP, under one set of names.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

#ifdef __HIPCC__
#include <hip/hip_runtime.h>

#include <hipcub/hipcub.hpp>
#include <hipcub/hipcub_version.hpp>
namespace cub = hipcub;
using DeviceProperties = hipDeviceProp_t;
#define GPU(name) hip##name
#define LIBRARY_NAME "hipCUB"
#define LIBRARY_VERSION HIPCUB_VERSION
#else
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/version.cuh>
#include <cub/warp/warp_merge_sort.cuh>
using DeviceProperties = cudaDeviceProp;
#define GPU(name) cuda##name
#define LIBRARY_NAME "CUB"
#define LIBRARY_VERSION CUB_VERSION
#endif

// Ends the program if a call to the runtime or to CUB fails.
#define MUST(...) must((__VA_ARGS__), #__VA_ARGS__)

inline void must(GPU(Error_t) status, const char* call) {
    if (status != GPU(Success)) {
        std::fprintf(stderr, "%s: %s\n", call, GPU(GetErrorString)(status));
        std::exit(EXIT_FAILURE);
    }
}

// The card and the library, as in "NVIDIA H200, CUB 3.0.1".
inline std::string describe_platform() {
    DeviceProperties properties;
    MUST(GPU(GetDeviceProperties)(&properties, 0));
    return std::string(properties.name) + ", " LIBRARY_NAME " " + std::to_string(LIBRARY_VERSION / 100000) + "." +
           std::to_string(LIBRARY_VERSION / 100 % 1000) + "." + std::to_string(LIBRARY_VERSION % 100);
}

// An owned array in device memory.
template <typename T>
class Buffer {
public:
    explicit Buffer(size_t len) : len_(len) { MUST(GPU(Malloc)(&data_, bytes())); }
    ~Buffer() { MUST(GPU(Free)(data_)); }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    T* data() const { return data_; }
    size_t bytes() const { return len_ * sizeof(T); }
    void fill_bytes(int byte) const { MUST(GPU(Memset)(data_, byte, bytes())); }

private:
    T* data_ = nullptr;
    size_t len_;
};

template <typename Function>
__global__ void for_each_kernel(unsigned count, Function function) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) function(i);
}

// Calls `function(i)` on the device for every `i` below `count`.
template <typename Function>
void for_each(unsigned count, Function function) {
    constexpr unsigned THREADS = 256;
    for_each_kernel<<<(count + THREADS - 1) / THREADS, THREADS>>>(count, function);
    MUST(GPU(GetLastError)());
}
