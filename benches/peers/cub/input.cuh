// The input that a peer is asked for on its command line, and the random keys themselves.
#pragma once

#include <cstdint>
#include <vector>

#include "gpu.cuh"

enum class Distribution { Uniform, Normal };

// The command line of every peer: `uniform|normal ELEMENTS ROW_LEN...`.
struct Request {
    Distribution distribution;
    unsigned elements;
    std::vector<unsigned> row_lens;
};

inline Request parse_request(int argc, char** argv) {
    const auto require = [&](bool valid) {
        if (valid) return;
        std::fprintf(stderr, "usage: %s uniform|normal ELEMENTS ROW_LEN...\n", argv[0]);
        std::fprintf(stderr, "Sizes are powers of two: 8192 <= ELEMENTS <= 2^30 and ROW_LEN <= ELEMENTS.\n");
        std::exit(EXIT_FAILURE);
    };
    const auto power_of_two = [&](const char* text, unsigned least, unsigned most) {
        char* end;
        const unsigned long value = std::strtoul(text, &end, 10);
        require(*end == '\0' && least <= value && value <= most && (value & (value - 1)) == 0);
        return unsigned(value);
    };

    require(argc >= 4);
    const std::string name = argv[1];
    require(name == "uniform" || name == "normal");
    Request request;
    request.distribution = name == "uniform" ? Distribution::Uniform : Distribution::Normal;
    request.elements = power_of_two(argv[2], 8192, 1u << 30);
    for (int i = 3; i < argc; ++i) request.row_lens.push_back(power_of_two(argv[i], 1, request.elements));
    return request;
}

// Output `index` of SplitMix64.
__host__ __device__ inline uint64_t random_bits(uint64_t index) {
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

// Writes key `i`, drawn from its own random bits.
struct WriteRandomKey {
    Distribution distribution;
    float* keys;

    __device__ void operator()(unsigned i) const {
        const uint64_t bits = random_bits(i);
        if (distribution == Distribution::Uniform) {
            keys[i] = float(bits >> 40) * 0x1p-24f;
        } else {
            // Box-Muller. The half keeps the logarithm finite.
            const double radius = sqrt(-2.0 * log((double(bits >> 32) + 0.5) * 0x1p-32));
            keys[i] = float(radius * cospi(double(uint32_t(bits)) * 0x1p-31));
        }
    }
};
