// Moves a block's tile of whole rows between memory and registers.
//
// A group of `LANES` lanes holds a row, `ITEMS` elements a lane. The row is *blocked* when each lane has a run of
// neighbours, and *striped* when neighbours are in neighbouring lanes.
#pragma once

#include "gpu.cuh"

// The widest access that a lane can make.
template <typename T>
struct alignas(16) Vector {
    static constexpr int LEN = 16 / sizeof(T);
    T items[LEN];
};

template <int THREADS, int LANES, int ITEMS>
struct Tile {
    static constexpr int LEN = THREADS * ITEMS;

    // Room for the tile at an odd stride, which puts the lanes of a wave in different banks.
    template <typename T>
    using Stage = T[THREADS * (ITEMS + 1)];

    // Where this block's tile starts in an array.
    __device__ static unsigned start() { return blockIdx.x * LEN; }

    // Loads this lane's share of its row: blocked if `IN_ORDER`, and otherwise in whatever order coalesces best.
    template <bool IN_ORDER, typename T>
    __device__ static void load(const T* __restrict__ array, T* items) {
        constexpr int WIDTH = Vector<T>::LEN, VECTORS = ITEMS / WIDTH;
        const unsigned group = threadIdx.x / LANES, lane = threadIdx.x % LANES;
        const auto* row = reinterpret_cast<const Vector<T>*>(array + start()) + group * LANES * VECTORS;
#pragma unroll
        for (int v = 0; v < VECTORS; ++v) {
            const Vector<T> vector = row[IN_ORDER ? lane * VECTORS + v : v * LANES + lane];
#pragma unroll
            for (int i = 0; i < WIDTH; ++i) items[v * WIDTH + i] = vector.items[i];
        }
    }

    // Stores blocked rows straight from registers, a vector at a time.
    template <typename T>
    __device__ static void store_blocked(T* array, const T (&items)[ITEMS]) {
        constexpr int WIDTH = Vector<T>::LEN, VECTORS = ITEMS / WIDTH;
        auto* run = reinterpret_cast<Vector<T>*>(array + start()) + threadIdx.x * VECTORS;
#pragma unroll
        for (int v = 0; v < VECTORS; ++v) {
            Vector<T> vector;
#pragma unroll
            for (int i = 0; i < WIDTH; ++i) vector.items[i] = items[v * WIDTH + i];
            run[v] = vector;
        }
    }

    // Stores a tile that is striped across the whole block.
    template <typename T>
    __device__ static void store_striped(T* array, const T (&items)[ITEMS]) {
        T* column = array + start() + threadIdx.x;
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) column[i * THREADS] = items[i];
    }

    // Stores blocked rows through shared memory, so that every store coalesces. Lanes may hold one item more than
    // `ITEMS`; the last `LANES` items of each row are then padding, and are dropped.
    template <typename T, int HELD>
    __device__ static void store_staged(T* array, const T (&items)[HELD], Stage<T>& stage) {
        static_assert(HELD == ITEMS || HELD == ITEMS + 1);
        __syncthreads();
#pragma unroll
        for (int i = 0; i < HELD; ++i) stage[threadIdx.x * (ITEMS + 1) + i] = items[i];
        __syncthreads();

        T striped[ITEMS];
#pragma unroll
        for (int i = 0; i < ITEMS; ++i) {
            // The stage has a gap after each lane's run or, with padding, after each row.
            const unsigned element = i * THREADS + threadIdx.x;
            const unsigned gaps = HELD == ITEMS ? element / ITEMS : element / (LANES * ITEMS) * LANES;
            striped[i] = stage[element + gaps];
        }
        store_striped(array, striped);
    }
};
