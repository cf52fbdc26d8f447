// The custom kernels worth trying at one row length. Built once a length, with -DBUILD_ROW_LEN=N.

#include "collective_sorts.cuh"
#include "sort_problem.cuh"

template <typename... Sorts>
struct List {};

// clang-format off
using Candidates = List<
    /*    8 */ Merge<1, 8, Direct>, Merge<1, 8, Staged>, Merge<2, 4, Direct>,
    /*   16 */ Merge<1, 16, Direct>, Merge<1, 16, Staged>, Merge<2, 8, Direct>, Merge<2, 8, Padded>,
    /*   32 */ Merge<1, 32, Staged>, Merge<2, 16, Direct>, Merge<2, 16, Staged>, Merge<2, 16, Padded>,
               Merge<4, 8, Direct>, Bitonic<4, 8>, Bitonic<8, 4>,
    /*   64 */ Merge<4, 16, Direct>, Merge<4, 16, Staged>, Merge<4, 16, Padded>, Merge<8, 8, Direct>,
               Merge<8, 8, Padded>, Bitonic<4, 16>, Bitonic<8, 8>,
    /*  128 */ Merge<4, 32, Padded>, Merge<8, 16, Direct>, Merge<8, 16, Staged>, Merge<8, 16, Padded>,
               Merge<16, 8, Padded>, Bitonic<4, 32>, Bitonic<8, 16>,
    /*  256 */ Merge<8, 32, Padded>, Merge<16, 16, Direct>, Merge<16, 16, Padded>, Merge<32, 8, Padded>,
               Bitonic<8, 32>, Bitonic<16, 16>,
    /*  512 */ Merge<16, 32, Padded>, Merge<32, 16, Direct>, Merge<32, 16, Padded>, Merge<64, 8, Padded>,
               Radix<32, 16, 4>, Radix<32, 16, 5>, Bitonic<16, 32>, Bitonic<32, 16>,
    /* 1024 */ Merge<32, 32, Padded>, Merge<64, 16, Direct>, Merge<64, 16, Padded>, Merge<128, 8, Padded>,
               Radix<32, 32, 5>, Radix<32, 32, 6>, Radix<64, 16, 5>, Bitonic<32, 32>,
    /* 2048 */ Merge<64, 32, Padded>, Merge<128, 16, Direct>, Merge<128, 16, Padded>,
               Radix<64, 32, 5>, Radix<64, 32, 6>, Radix<128, 16, 5>, Radix<128, 16, 6>,
    /* 4096 */ Merge<128, 32, Padded>, Merge<256, 16, Padded>,
               Radix<128, 32, 5>, Radix<128, 32, 6>, Radix<256, 16, 5>, Radix<256, 16, 6>,
    /* 8192 */ Merge<256, 32, Padded>, Merge<512, 16, Padded>,
               Radix<256, 32, 5>, Radix<256, 32, 6>, Radix<512, 16, 5>,
    /*16384 */ Merge<512, 32, Padded>, Merge<1024, 16, Padded>,
               Radix<512, 32, 5>, Radix<512, 32, 6>, Radix<256, 64, 6>, Radix<1024, 16, 5>>;
// clang-format on

// The most shared memory that a kernel may declare. One that needs more is given it at launch.
constexpr size_t MOST_STATIC_BYTES = 48 << 10;

template <typename Sort, typename Order, bool ARGSORT, typename Key = typename Order::Key>
__global__ void __launch_bounds__(Sort::THREADS)
    sort_rows(const Key* __restrict__ keys, Key* __restrict__ sorted, unsigned* __restrict__ indices) {
    using Storage = typename Sort::template Storage<Key, ARGSORT>;
    if constexpr (sizeof(Storage) <= MOST_STATIC_BYTES) {
        __shared__ Storage storage;
        Sort::template run<Order, ARGSORT>(keys, sorted, indices, storage);
    } else {
        extern __shared__ uint4 given[];
        Sort::template run<Order, ARGSORT>(keys, sorted, indices, *reinterpret_cast<Storage*>(given));
    }
}

// Only the device's compiler knows how large the storage is: rocPRIM's depends on the width of a wave.
template <typename Storage>
struct WriteSize {
    unsigned* bytes;

    __device__ void operator()(unsigned) const { *bytes = sizeof(Storage); }
};

// Leaves out a kernel that needs more shared memory than the device has, or more rows to fill a block.
template <typename Sort, typename Order, bool ARGSORT>
void measure_kernel(SortProblem& problem) {
    using Key = typename Order::Key;
    static const DeviceProperties device = device_properties();
    const Buffer<unsigned> size(1);
    for_each(1, WriteSize<typename Sort::template Storage<Key, ARGSORT>>{size.data()});
    const size_t bytes = size.download()[0], given_bytes = bytes > MOST_STATIC_BYTES ? bytes : 0;
    if (bytes > std::max(device.sharedMemPerBlock, device.sharedMemPerBlockOptin)) return;
    if (problem.elements % Sort::Rows::LEN != 0) return;

    if (given_bytes > device.sharedMemPerBlock) {
        const auto kernel = reinterpret_cast<const void*>(sort_rows<Sort, Order, ARGSORT>);
        MUST(GPU(FuncSetAttribute)(kernel, GPU(FuncAttributeMaxDynamicSharedMemorySize), given_bytes));
    }
    problem.measure(ARGSORT ? Operation::Argsort : Operation::Sort, Kind::Kernel, Sort::name(), [&] {
        sort_rows<Sort, Order, ARGSORT><<<problem.elements / Sort::Rows::LEN, Sort::THREADS, given_bytes>>>(
            reinterpret_cast<const Key*>(problem.keys.data()), reinterpret_cast<Key*>(problem.sorted.data()),
            problem.indices.data());
        MUST(GPU(GetLastError)());
    });
}

template <typename Sort, typename Order>
void measure_operations(SortProblem& problem) {
    measure_kernel<Sort, Order, false>(problem);
    if constexpr (Sort::IS_STABLE) measure_kernel<Sort, Order, true>(problem);
}

// A comparison sort gets whichever order is fastest of those that are right for the data.
template <typename Sort>
void measure_candidate(SortProblem& problem) {
    if constexpr (Sort::ROW_LEN == BUILD_ROW_LEN) {
        if constexpr (Sort::COMPARES) {
            if (!problem.is_below_infinity()) return measure_operations<Sort, OrderedBits>(problem);
        }
        measure_operations<Sort, Floats>(problem);
    }
}

template <typename... Sorts>
void measure_all(SortProblem& problem, List<Sorts...>) {
    static_assert(((Sorts::ROW_LEN == BUILD_ROW_LEN) || ...), "no candidate sorts rows of this length");
    (measure_candidate<Sorts>(problem), ...);
}

int main(int argc, char** argv) {
    return measure_cases(
        argc, argv, [](unsigned row_len) { return row_len == BUILD_ROW_LEN; },
        [](SortProblem& problem) { measure_all(problem, Candidates{}); });
}
