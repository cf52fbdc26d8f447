// The floors of other work: a launch that does nothing, and one pass over so many bytes.

#include "random.cuh"
#include "timing.cuh"

// No random key has these bits.
constexpr unsigned NEEDLE = ~0u;

template <unsigned THREADS, unsigned VECTORS>
__global__ void __launch_bounds__(THREADS) search(const uint4* vectors, unsigned count, unsigned* found) {
    unsigned most = 0;
#pragma unroll
    for (unsigned i = 0; i < VECTORS; ++i) {
        const uint4 vector = vectors[min((blockIdx.x * VECTORS + i) * THREADS + threadIdx.x, count - 1)];
        most = max(most, max(max(vector.x, vector.y), max(vector.z, vector.w)));
    }
    if (most == NEEDLE) *found = 1;
}

__global__ void nothing() {}

// Times a search for the last word of `words`, and says whether it was found.
template <unsigned THREADS, unsigned VECTORS>
bool measure_read(const Buffer<float>& words) {
    const unsigned count = words.bytes() / sizeof(uint4), blocks = (count - 1) / (THREADS * VECTORS) + 1;
    const Buffer<unsigned> flag(1);
    const auto read = [&] {
        search<THREADS, VECTORS><<<blocks, THREADS>>>(reinterpret_cast<uint4*>(words.data()), count, flag.data());
    };
    flag.fill_bytes(0);
    read();
    if (!flag.download()[0]) return false;

    const std::string name = std::to_string(THREADS) + " x " + std::to_string(VECTORS * sizeof(uint4)) + " bytes";
    Measurement{"read", 1, unsigned(words.bytes()), words.bytes(), Kind::Kernel, name, median_seconds(read)}.print();
    return true;
}

// The arguments are sizes in bytes, each a multiple of 16.
int main(int argc, char** argv) {
    const auto launch = [] { nothing<<<1, 32>>>(); };
    launch();
    Measurement{"launch", 1, 0, 0, Kind::Kernel, "empty", median_seconds(launch)}.print();

    for (int i = 1; i < argc; ++i) {
        const unsigned len = std::strtoul(argv[i], nullptr, 10) / sizeof(float);
        const Buffer<float> words(len);
        for_each(len, WriteUnitFloat{words.data()});
        MUST(GPU(Memcpy)(words.data() + len - 1, &NEEDLE, sizeof NEEDLE, GPU(MemcpyHostToDevice)));
        if (!(measure_read<256, 1>(words) && measure_read<256, 2>(words) && measure_read<256, 4>(words) &&
              measure_read<128, 8>(words) && measure_read<512, 4>(words))) {
            std::fprintf(stderr, "a read of %s bytes missed the last of them\n", argv[i]);
            return EXIT_FAILURE;
        }
    }
}
