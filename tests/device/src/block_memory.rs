//! Loads, stores and exchanges of a block of 192 threads.

use wavekit_kernels::block::{self, Arrangement, Tile};
use wavekit_kernels::{Ascending, kernel};

use crate::maps;

fn arrangement(number: u32) -> Arrangement {
    match number {
        0 => Arrangement::Blocked,
        1 => Arrangement::Vectorized,
        2 => Arrangement::Striped,
        _ => Arrangement::WaveStriped,
    }
}

macro_rules! transfers {
    ($($name:ident: [$type:ty; $items:literal], $fill:expr;)*) => {$(
        kernel! {
            /// Loads `loaded` items in one arrangement, and stores `stored` in another.
            #[threads(192)]
            unsafe fn $name(input: *const $type, output: *mut $type, loaded: usize, stored: usize, from: u32, to: u32) {
                // SAFETY: the buffers are aligned, and have these lengths.
                unsafe {
                    let items: [_; $items] = block::load_guarded(input, loaded, $fill, arrangement(from));
                    block::store_guarded(output, stored, items, arrangement(to));
                }
            }
        }
    )*};
}

transfers! {
    transfer_1x8: [u8; 8], 0xee;
    transfer_2x3: [u16; 3], 0xeeee;
    transfer_4x4: [u32; 4], 0xeeee_eeee;
    transfer_12x2: [[u32; 3]; 2], [0xeeee_eeee; 3];
}

macro_rules! exchanges {
    ($($name:ident: [$type:ty; $items:literal];)*) => {$(
        maps! {
            /// The argument's bytes are three arrangements. The items go from the first to the last, by the second.
            #[threads(192)]
            fn $name(items: [$type; $items], argument: u32) -> [$type; $items] {
                let (tile, mut items) = (block::storage!(Tile<$type, $items>, 192), items);
                let [from, by, to, _] = argument.to_le_bytes().map(|number| arrangement(number.into()));
                block::exchange(&mut items, from, by, tile);
                block::exchange(&mut items, by, to, tile);
                items
            }
        }
    )*};
}

exchanges! {
    exchange_1x8: [u8; 8];
    exchange_4x4: [u32; 4];
    exchange_12x2: [[u32; 3]; 2];
}

maps! {
    /// Scatters a permutation by itself, then stripes and sorts it, all on one tile.
    #[threads(128)]
    fn scatter_then_sort(places: [u32; 2], to: u32) -> [[u32; 2]; 2] {
        let (tile, mut items) = (block::storage!(Tile<u32, 2>, 128), places.map(|place| place * 3));
        // SAFETY: the host gives a permutation.
        unsafe { block::scatter(&mut items, places, arrangement(to), tile) };
        let scattered = items;
        block::exchange(&mut items, Arrangement::Blocked, Arrangement::Striped, tile);
        block::sort::<128, _, _>(&mut items, tile, Ascending);
        [scattered, items]
    }

    /// Reverses the block through two arrays of its own, and through the launch's shared memory.
    #[threads(128)]
    fn declared_arrays(item: u32, _: u32) -> [u32; 3] {
        let (first, second) = (block::shared!([u32; 128]), block::shared!([u32; 128]));
        let arrays: [*mut u32; 3] = [first.cast(), second.cast(), block::shared_memory().cast()];
        let thread = block::thread() as usize;
        // SAFETY: each array has a word for every thread, which is read only after the barrier.
        unsafe {
            for (index, array) in arrays.into_iter().enumerate() {
                array.add(thread).write(item + index as u32);
            }
            block::sync();
            arrays.map(|array| array.add(127 - thread).read())
        }
    }
}

kernel! {
    #[threads(256)]
    unsafe fn copy_vectorized(input: *const u16, output: *mut u16, len: usize) {
        // SAFETY: the buffers are aligned, and have this length.
        unsafe {
            let items: [_; 16] = block::load_guarded(input, len, 0, Arrangement::Vectorized);
            block::store_guarded(output, len, items.map(|item| item.wrapping_add(1)), Arrangement::Vectorized);
        }
    }
}
