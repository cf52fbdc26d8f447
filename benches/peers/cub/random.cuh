// The random inputs of whole arrays, which src/arrays.rs draws in the same way.
#pragma once

#include <cstdint>

#include "gpu.cuh"

// Output `index` of SplitMix64.
__host__ __device__ inline uint64_t random_bits(uint64_t index) {
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

// Writes key `i`: a multiple of 2^-24 in [0, 1).
struct WriteUnitFloat {
    float* keys;

    __device__ void operator()(unsigned i) const { keys[i] = float(random_bits(i) >> 40) * 0x1p-24f; }
};
