//! Kernels that load, apply one of wavekit's collectives, and store, as those in rocprim/kernels.hpp do.
//!
//! src/main.rs lists the work, and finds each kernel by its name.

#![no_std]

mod sums;

use wavekit_kernels::block::{self, Tile};
use wavekit_kernels::{Ascending, kernel, wave};

/// The threads in a block of wave collectives.
const THREADS: u32 = 256;

/// Passes this thread's items through `operate`.
///
/// # Safety
///
/// Each pointer must have an element for every thread of the grid, whose blocks have `threads`.
unsafe fn map<T>(input: *const T, output: *mut T, threads: u32, operate: impl FnOnce(&mut T)) {
    let thread = (block::index() * threads + block::thread()) as usize;
    // SAFETY: the caller vouches for the elements.
    unsafe {
        let mut items = input.add(thread).read();
        operate(&mut items);
        output.add(thread).write(items);
    }
}

macro_rules! wave_sorts {
    ($($name:ident: $lanes:literal x $items:literal,)*) => {$(
        kernel! {
            #[threads(THREADS)]
            unsafe fn $name(input: *const [u32; $items], output: *mut [u32; $items]) {
                // SAFETY: the host gives every thread its items.
                unsafe { map(input, output, THREADS, |items| wave::sort(items, $lanes, Ascending)) }
            }
        }
    )*};
}

macro_rules! block_sorts {
    ($($name:ident: $lanes:literal x $items:literal,)*) => {$(
        kernel! {
            #[threads($lanes)]
            unsafe fn $name(input: *const [u32; $items], output: *mut [u32; $items]) {
                // SAFETY: the host gives every thread its items, and the block a tile of shared memory.
                unsafe {
                    let tile = Tile::new(block::shared_memory());
                    map(input, output, $lanes, |items| block::sort::<$lanes, _, _>(items, tile, Ascending));
                }
            }
        }
    )*};
}

// Those of 64 lanes trap on a target with narrower waves, where they are not run.
wave_sorts! {
    wave_sort_u32_16x1: 16 x 1,
    wave_sort_u32_32x1: 32 x 1,
    wave_sort_u32_64x1: 64 x 1,
    wave_sort_u32_8x8: 8 x 8,
    wave_sort_u32_32x4: 32 x 4,
    wave_sort_u32_16x16: 16 x 16,
    wave_sort_u32_32x8: 32 x 8,
    wave_sort_u32_64x4: 64 x 4,
    wave_sort_u32_64x8: 64 x 8,
}

block_sorts! {
    block_sort_u32_256x1: 256 x 1,
    block_sort_u32_256x4: 256 x 4,
    block_sort_u32_128x8: 128 x 8,
    block_sort_u32_256x8: 256 x 8,
    block_sort_u32_256x16: 256 x 16,
    block_sort_u32_512x16: 512 x 16,
    block_sort_u32_256x32: 256 x 32,
}
