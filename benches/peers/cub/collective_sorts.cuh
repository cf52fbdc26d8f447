// Custom row sorts on CUB's warp and block sorts. `LANES` lanes sort a row, `ITEMS` keys each.
#pragma once

#include <cmath>
#include <type_traits>

#include "tile.cuh"

// How a merge sort holds and stores its keys.
enum Layout {
    Direct,  // Stored as vectors, straight from registers.
    Staged,  // Stored through shared memory.
    Padded,  // Staged, with one infinite key more a lane: an odd count spares CUB's merges their bank conflicts.
};

struct Less {
    __device__ bool operator()(float a, float b) const { return a < b; }
};

template <bool ARGSORT>
using Value = std::conditional_t<ARGSORT, unsigned, cub::NullType>;

// The indices of a blocked row.
template <int LANES, int ITEMS>
__device__ void make_indices(unsigned* indices) {
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) indices[i] = threadIdx.x % LANES * ITEMS + i;
}

// `WarpMergeSort` with several rows a block or, where a row needs more than a warp, `BlockMergeSort`.
template <int LANES, int ITEMS, Layout LAYOUT>
struct Merge {
    static constexpr bool IN_WARP = LANES <= 32;
    static constexpr int ROW_LEN = LANES * ITEMS;
    static constexpr int THREADS = IN_WARP ? 128 : LANES;
    static constexpr int HELD = LAYOUT == Padded ? ITEMS + 1 : ITEMS;
    using Rows = Tile<THREADS, LANES, ITEMS>;

    static std::string name() {
        return (IN_WARP ? "WarpMergeSort " : "BlockMergeSort ") + std::to_string(LANES) + "x" + std::to_string(HELD) +
               (LAYOUT == Direct ? " direct" : "");
    }

    template <bool ARGSORT>
    __device__ static void run(const float* input, float* sorted, unsigned* order) {
        using Sort = std::conditional_t<IN_WARP, cub::WarpMergeSort<float, HELD, LANES, Value<ARGSORT>>,
                                        cub::BlockMergeSort<float, LANES, HELD, Value<ARGSORT>>>;
        __shared__ union {
            typename Sort::TempStorage sort[THREADS / LANES];
            typename Rows::template Stage<float> keys;
            typename Rows::template Stage<unsigned> indices;
        } storage;

        float keys[HELD];
        Rows::template load<ARGSORT>(input, keys);
        if constexpr (LAYOUT == Padded) keys[ITEMS] = INFINITY;

        Sort sort(storage.sort[IN_WARP ? threadIdx.x / LANES : 0]);
        if constexpr (ARGSORT) {
            unsigned indices[HELD] = {};
            make_indices<LANES, ITEMS>(indices);
            sort.StableSort(keys, indices, Less{});
            store(order, indices, storage.indices);
        } else {
            sort.Sort(keys, Less{});
        }
        store(sorted, keys, storage.keys);
    }

    template <typename T>
    __device__ static void store(T* array, const T (&items)[HELD], typename Rows::template Stage<T>& stage) {
        if constexpr (LAYOUT == Direct) {
            Rows::store_blocked(array, items);
        } else {
            Rows::store_staged(array, items, stage);
        }
    }
};

// `BlockRadixSort`, `BITS` bits a pass. Its last pass leaves the row striped, ready for coalesced stores.
template <int LANES, int ITEMS, int BITS>
struct Radix {
    static constexpr int ROW_LEN = LANES * ITEMS;
    static constexpr int THREADS = LANES;
    using Rows = Tile<THREADS, LANES, ITEMS>;

    static std::string name() {
        return "BlockRadixSort " + std::to_string(LANES) + "x" + std::to_string(ITEMS) + " " + std::to_string(BITS) +
               "-bit";
    }

    template <bool ARGSORT>
    __device__ static void run(const float* input, float* sorted, unsigned* order) {
        using Sort = cub::BlockRadixSort<float, LANES, ITEMS, Value<ARGSORT>, BITS>;
        __shared__ typename Sort::TempStorage storage;

        float keys[ITEMS];
        Rows::template load<ARGSORT>(input, keys);
        if constexpr (ARGSORT) {
            unsigned indices[ITEMS];
            make_indices<LANES, ITEMS>(indices);
            Sort(storage).SortBlockedToStriped(keys, indices);
            Rows::store_striped(order, indices);
        } else {
            Sort(storage).SortBlockedToStriped(keys);
        }
        Rows::store_striped(sorted, keys);
    }
};
