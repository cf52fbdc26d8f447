// CUB on CUDA, or hipCUB on HIP, under one set of names.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#ifdef __HIPCC__
#include <hip/hip_runtime.h>

#include <hipcub/hipcub.hpp>
#include <hipcub/hipcub_version.hpp>
namespace cub = hipcub;
using DeviceProperties = hipDeviceProp_t;
#define GPU(name) hip##name
#define LIBRARY_NAME "hipCUB"
#define LIBRARY_VERSION (HIPCUB_VERSION)
#else
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/version.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#if CUB_VERSION >= 300600
#include <cub/warp/warp_bitonic_sort.cuh>
#define HAS_BITONIC_SORT
#endif
using DeviceProperties = cudaDeviceProp;
#define GPU(name) cuda##name
#define LIBRARY_NAME "CUB"
#define LIBRARY_VERSION CUB_VERSION
#endif

[[noreturn]] inline void fail(const std::string& message) {
    std::fprintf(stderr, "%s\n", message.c_str());
    std::exit(EXIT_FAILURE);
}

// Ends the program if a call to the runtime or to CUB fails.
#define MUST(...) must((__VA_ARGS__), #__VA_ARGS__)

inline void must(GPU(Error_t) status, const char* call) {
    if (status != GPU(Success)) fail(std::string(call) + ": " + GPU(GetErrorString)(status));
}

inline DeviceProperties device_properties() {
    DeviceProperties properties;
    MUST(GPU(GetDeviceProperties)(&properties, 0));
    return properties;
}

// The card and the library, as in "NVIDIA H200, CUB 3.0.1".
inline std::string describe_platform() {
    return std::string(device_properties().name) + ", " LIBRARY_NAME " " + std::to_string(LIBRARY_VERSION / 100000) +
           "." + std::to_string(LIBRARY_VERSION / 100 % 1000) + "." + std::to_string(LIBRARY_VERSION % 100);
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
    size_t len() const { return len_; }
    size_t bytes() const { return len_ * sizeof(T); }
    void fill_bytes(int byte) const { MUST(GPU(Memset)(data_, byte, bytes())); }

    std::vector<T> download() const {
        std::vector<T> host(len_);
        MUST(GPU(Memcpy)(host.data(), data_, bytes(), GPU(MemcpyDeviceToHost)));
        return host;
    }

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
