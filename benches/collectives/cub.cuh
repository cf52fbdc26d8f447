// Kernels that repeat one of CUB's collectives on items in registers. src/case.rs writes the list of `KERNEL`s.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

using u32 = unsigned;
using u64 = unsigned long long;
using f32 = float;

// The rounds in one turn of the loop, as in kernels/src/lib.rs.
constexpr int UNROLLED = 8;

// As `Element::next` in kernels/src/lib.rs.
__device__ inline f32 next_item(f32 item, f32) { return item + 1; }
template <typename T>
__device__ T next_item(T item, T sum) { return item ^ sum; }

// A block must wait before it uses CUB's storage again, unless it has two and takes them in turn.
template <typename T, int THREADS, int LANES, int ITEMS, int STORAGES>
struct Rounds {
    T items[ITEMS];
    T sums[ITEMS] = {};
    int turn;
    // How many of the sums are in use.
    int results = 1;

    __device__ void wave_reduce() {
        using Collective = cub::WarpReduce<T, LANES>;
        const T total = Collective(group_storage<Collective>()).Sum(items[0]);
        if (threadIdx.x % LANES == 0) sums[0] += total;
    }

    template <bool INCLUSIVE>
    __device__ void wave_scan() {
        using Collective = cub::WarpScan<T, LANES>;
        Collective collective(group_storage<Collective>());
        T prefix;
        INCLUSIVE ? collective.InclusiveSum(items[0], prefix) : collective.ExclusiveSum(items[0], prefix);
        sums[0] += prefix;
    }

    template <bool FOR_ALL, cub::BlockReduceAlgorithm ALGORITHM>
    __device__ void block_reduce() {
        using Collective = cub::BlockReduce<T, THREADS, ALGORITHM>;
        const T total = Collective(block_storage<Collective>()).Sum(items);
        if constexpr (FOR_ALL) {
            // This barrier also frees the storage.
            __shared__ T result;
            if (threadIdx.x == 0) result = total;
            __syncthreads();
            sums[0] += result;
        } else {
            if (threadIdx.x == 0) sums[0] += total;
            if (STORAGES == 1) __syncthreads();
        }
    }

    template <bool INCLUSIVE, cub::BlockScanAlgorithm ALGORITHM>
    __device__ void block_scan() {
        using Collective = cub::BlockScan<T, THREADS, ALGORITHM>;
        Collective collective(block_storage<Collective>());
        T prefixes[ITEMS];
        results = ITEMS;
        INCLUSIVE ? collective.InclusiveSum(items, prefixes) : collective.ExclusiveSum(items, prefixes);
        for (int i = 0; i < ITEMS; ++i) sums[i] += prefixes[i];
        if (STORAGES == 1) __syncthreads();
    }

    template <typename Round>
    __device__ void repeat(const T* input, T* output, unsigned rounds, Round round) {
        const size_t first = size_t(blockIdx.x * THREADS + threadIdx.x) * ITEMS;
        for (int i = 0; i < ITEMS; ++i) items[i] = input[first + i];
#pragma unroll 1
        for (unsigned batch = 0; batch < rounds / UNROLLED; ++batch) {
#pragma unroll UNROLLED
            for (int step = 0; step < UNROLLED; ++step) {
                turn = step;
                round();
                for (int i = 0; i < ITEMS; ++i) items[i] = next_item(items[i], sums[i % results]);
            }
        }
        for (int i = 0; i < ITEMS; ++i) output[first + i] = sums[i];
    }

    template <typename Collective>
    __device__ auto& group_storage() {
        __shared__ typename Collective::TempStorage storage[THREADS / LANES];
        return storage[threadIdx.x / LANES];
    }

    template <typename Collective>
    __device__ auto& block_storage() {
        __shared__ typename Collective::TempStorage storage[STORAGES];
        return storage[turn % STORAGES];
    }
};

#define KERNEL(NAME, T, THREADS, LANES, ITEMS, STORAGES, ...)                                           \
    extern "C" __global__ __launch_bounds__(THREADS) void NAME(const T* in, T* out, unsigned rounds) { \
        Rounds<T, THREADS, LANES, ITEMS, STORAGES> state;                                               \
        state.repeat(in, out, rounds, [&] { state.__VA_ARGS__(); });                                    \
    }
