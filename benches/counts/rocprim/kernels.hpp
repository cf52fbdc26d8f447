// Kernels that load, apply one of rocPRIM's collectives, and store. src/rocprim.rs writes the list of `KERNEL`s.
//
// A group of `LANES` lanes holds a row, each lane a run of `ITEMS` neighbours.
#pragma once

#include "device_library.hpp"

// The radix sort uses this header without including it.
#include <rocprim/functional.hpp>

#include <rocprim/block/block_radix_sort.hpp>
#include <rocprim/block/block_reduce.hpp>
#include <rocprim/block/block_scan.hpp>
#include <rocprim/block/block_sort.hpp>
#include <rocprim/warp/warp_reduce.hpp>
#include <rocprim/warp/warp_scan.hpp>
#include <rocprim/warp/warp_sort.hpp>

using u32 = uint32_t;
using u64 = uint64_t;
using i16 = int16_t;
using f32 = float;

using Sort = rocprim::block_sort_algorithm;
using Scan = rocprim::block_scan_algorithm;
using Reduce = rocprim::block_reduce_algorithm;

template <typename T, unsigned THREADS, unsigned LANES, unsigned ITEMS>
struct Collectives {
    // A lane's items, aligned for the widest accesses that their size allows.
    static constexpr size_t BYTES = ITEMS * sizeof(T);
    struct alignas(std::min<size_t>(16, BYTES & -BYTES)) Run {
        T items[ITEMS];
    };

    const T* input;
    T* output;

    __device__ void warp_sort() const {
        Run run = load();
        rocprim::warp_sort<T, LANES>().sort(keys(run));
        store(run);
    }

    template <Sort ALGORITHM>
    __device__ void block_sort() const {
        Run run = load();
        rocprim::block_sort<T, LANES, ITEMS, rocprim::empty_type, ALGORITHM>().sort(keys(run));
        store(run);
    }

    // Only recent versions take the number of bits a pass, which follows the block's other two dimensions.
    template <unsigned... Y_Z_BITS>
    __device__ void block_radix_sort() const {
        Run run = load();
        rocprim::block_radix_sort<T, LANES, ITEMS, rocprim::empty_type, Y_Z_BITS...>().sort(run.items);
        store(run);
    }

    template <bool INCLUSIVE>
    __device__ void warp_scan() const {
        static_assert(ITEMS == 1);
        using Collective = rocprim::warp_scan<T, LANES>;
        Run run = load();
        if constexpr (INCLUSIVE) {
            Collective().inclusive_scan(run.items[0], run.items[0], group_storage<Collective>());
        } else {
            Collective().exclusive_scan(run.items[0], run.items[0], T(0), group_storage<Collective>());
        }
        store(run);
    }

    template <bool INCLUSIVE, Scan ALGORITHM>
    __device__ void block_scan() const {
        rocprim::block_scan<T, LANES, ALGORITHM> collective;
        Run run = load();
        if constexpr (INCLUSIVE) {
            collective.inclusive_scan(run.items, run.items);
        } else {
            collective.exclusive_scan(run.items, run.items, T(0));
        }
        store(run);
    }

    __device__ void warp_reduce() const {
        static_assert(ITEMS == 1);
        using Collective = rocprim::warp_reduce<T, LANES>;
        T total;
        Collective().reduce(load().items[0], total, group_storage<Collective>());
        store_total(total);
    }

    template <Reduce ALGORITHM>
    __device__ void block_reduce() const {
        Run run = load();
        T total;
        rocprim::block_reduce<T, LANES, ALGORITHM>().reduce(run.items, total);
        store_total(total);
    }

    __device__ static unsigned thread() { return blockIdx.x * THREADS + threadIdx.x; }
    __device__ Run load() const { return reinterpret_cast<const Run*>(input)[thread()]; }
    __device__ void store(const Run& run) const { reinterpret_cast<Run*>(output)[thread()] = run; }

    __device__ void store_total(T total) const {
        if (threadIdx.x % LANES == 0) output[thread() / LANES] = total;
    }

    // The comparison sorts have an overload of their own for one key a lane.
    __device__ static auto& keys(Run& run) {
        if constexpr (ITEMS == 1) {
            return run.items[0];
        } else {
            return run.items;
        }
    }

    template <typename Collective>
    __device__ static auto& group_storage() {
        __shared__ typename Collective::storage_type storage[THREADS / LANES];
        return storage[threadIdx.x / LANES];
    }
};

#define KERNEL(NAME, T, THREADS, LANES, ITEMS, ...)                                                            \
    extern "C" __global__ __launch_bounds__(THREADS) __attribute__((flatten)) void NAME(const T* in, T* out) { \
        Collectives<T, THREADS, LANES, ITEMS>{in, out}.__VA_ARGS__();                                          \
    }
