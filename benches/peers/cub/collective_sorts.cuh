// Custom row sorts on CUB's warp and block sorts. `LANES` lanes sort a row, `ITEMS` keys each.
#pragma once

#include <climits>
#include <cmath>
#include <type_traits>

#include "tile.cuh"

// How a merge sort holds and stores its keys.
enum Layout {
    Direct,  // Stored as vectors, straight from registers.
    Staged,  // Stored through shared memory.
    Padded,  // Staged, with one greatest key more a lane: an odd count spares CUB's merges their bank conflicts.
};

// A comparison sort is fastest on floats as they are, but then no key may be NaN or tie with the padding.
struct Floats {
    using Key = float;
    static constexpr Key PADDING = INFINITY;

    template <int LEN>
    __device__ static void convert(Key (&)[LEN]) {}
};

// Integers that are in the order of the floats, with a positive NaN last. Converting twice restores the bits.
struct OrderedBits {
    using Key = int;
    static constexpr Key PADDING = INT_MAX;

    template <int LEN>
    __device__ static void convert(Key (&keys)[LEN]) {
#pragma unroll
        for (Key& key : keys) key ^= key >> 31 & INT_MAX;
    }
};

struct Less {
    template <typename Key>
    __device__ bool operator()(Key a, Key b) const {
        return a < b;
    }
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
    static constexpr bool IS_STABLE = true, COMPARES = true, IN_WARP = LANES <= 32;
    static constexpr int ROW_LEN = LANES * ITEMS;
    static constexpr int THREADS = IN_WARP ? 128 : LANES;
    static constexpr int HELD = LAYOUT == Padded ? ITEMS + 1 : ITEMS;
    using Rows = Tile<THREADS, LANES, ITEMS>;

    template <typename Key, bool ARGSORT>
    using Sort = std::conditional_t<IN_WARP, cub::WarpMergeSort<Key, HELD, LANES, Value<ARGSORT>>,
                                    cub::BlockMergeSort<Key, LANES, HELD, Value<ARGSORT>>>;

    template <typename Key, bool ARGSORT>
    union Storage {
        typename Sort<Key, ARGSORT>::TempStorage sort[THREADS / LANES];
        typename Rows::template Stage<Key> keys;
        typename Rows::template Stage<unsigned> indices;
    };

    static std::string name() {
        return (IN_WARP ? "WarpMergeSort " : "BlockMergeSort ") + std::to_string(LANES) + "x" + std::to_string(HELD) +
               (LAYOUT == Direct ? " direct" : "");
    }

    template <typename Order, bool ARGSORT, typename Key>
    __device__ static void run(const Key* input, Key* sorted, unsigned* order, Storage<Key, ARGSORT>& storage) {
        Key keys[HELD];
        Rows::template load<ARGSORT>(input, keys);
        if constexpr (LAYOUT == Padded) keys[ITEMS] = Order::PADDING;
        Order::convert(keys);

        Sort<Key, ARGSORT> sort(storage.sort[IN_WARP ? threadIdx.x / LANES : 0]);
        if constexpr (ARGSORT) {
            unsigned indices[HELD] = {};
            make_indices<LANES, ITEMS>(indices);
            sort.StableSort(keys, indices, Less{});
            store(order, indices, storage.indices);
        } else {
            sort.Sort(keys, Less{});
        }
        Order::convert(keys);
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
    static constexpr bool IS_STABLE = true, COMPARES = false;
    static constexpr int ROW_LEN = LANES * ITEMS;
    static constexpr int THREADS = LANES;
    using Rows = Tile<THREADS, LANES, ITEMS>;

    template <typename Key, bool ARGSORT>
    using Sort = cub::BlockRadixSort<Key, LANES, ITEMS, Value<ARGSORT>, BITS>;

    template <typename Key, bool ARGSORT>
    struct Storage {
        typename Sort<Key, ARGSORT>::TempStorage sort;
    };

    static std::string name() {
        return "BlockRadixSort " + std::to_string(LANES) + "x" + std::to_string(ITEMS) + " " + std::to_string(BITS) +
               "-bit";
    }

    template <typename Order, bool ARGSORT, typename Key>
    __device__ static void run(const Key* input, Key* sorted, unsigned* order, Storage<Key, ARGSORT>& storage) {
        Key keys[ITEMS];
        Rows::template load<ARGSORT>(input, keys);
        if constexpr (ARGSORT) {
            unsigned indices[ITEMS];
            make_indices<LANES, ITEMS>(indices);
            Sort<Key, ARGSORT>(storage.sort).SortBlockedToStriped(keys, indices);
            Rows::store_striped(order, indices);
        } else {
            Sort<Key, ARGSORT>(storage.sort).SortBlockedToStriped(keys);
        }
        Rows::store_striped(sorted, keys);
    }
};

// `WarpBitonicSort`, which CUB 3.6 has among its internals. It leaves a row striped across its lanes.
template <int LANES, int ITEMS>
struct Bitonic {
#ifndef HAS_BITONIC_SORT
    static constexpr int ROW_LEN = 0;
#else
    static constexpr bool IS_STABLE = false, COMPARES = true;
    static constexpr int ROW_LEN = LANES * ITEMS;
    static constexpr int THREADS = 128;
    using Rows = Tile<THREADS, LANES, ITEMS>;

    template <typename Key, bool>
    struct Storage {
        typename cub::detail::WarpBitonicSort<Key, ITEMS, LANES>::TempStorage sort[THREADS / LANES];
    };

    static std::string name() { return "WarpBitonicSort " + std::to_string(LANES) + "x" + std::to_string(ITEMS); }

    template <typename Order, bool ARGSORT, typename Key>
    __device__ static void run(const Key* input, Key* sorted, unsigned*, Storage<Key, ARGSORT>& storage) {
        const unsigned group = threadIdx.x / LANES, lane = threadIdx.x % LANES;
        Key keys[ITEMS];
        Rows::template load<false>(input, keys);
        Order::convert(keys);
        cub::detail::WarpBitonicSort<Key, ITEMS, LANES>(storage.sort[group]).Sort(keys, Less{});
        Order::convert(keys);
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) sorted[Rows::start() + group * ROW_LEN + i * LANES + lane] = keys[i];
    }
#endif
};
