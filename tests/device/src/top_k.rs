//! The first items of a group, of a block, and of a stream.

use wavekit_kernels::block::{self, Tile};
use wavekit_kernels::wave::{self, Queue};
use wavekit_kernels::{Ascending, ByKey, ByKeyThenIndex, Descending};

use crate::packed::{Packed, unpacked};

/// Kernels whose argument is the size of a group.
macro_rules! waves {
    ($($name:ident: $k:literal of [$type:ty; $items:literal], $order:expr;)*) => {
        crate::maps! {$(
            #[threads(64)]
            fn $name(items: [u128; $items], lanes: u32) -> [u128; $items] {
                unpacked::<$type, $items>(items, |items| wave::top_k::<$k, _, _>(items, lanes, $order))
            }
        )*}
    };
}

macro_rules! blocks {
    ($($name:ident: $k:literal of $threads:literal x [$type:ty; $items:literal], $order:expr;)*) => {
        crate::maps! {$(
            #[threads($threads)]
            fn $name(items: [u128; $items], _: u32) -> [u128; $items] {
                // SAFETY: the host gives the block a tile of shared memory, which nothing else uses.
                let tile = unsafe { Tile::new(block::shared_memory()) };
                unpacked::<$type, $items>(items, |items| block::top_k::<$threads, $k, _, _>(items, tile, $order))
            }
        )*}
    };
}

/// Kernels in which each wave offers `len` items to a queue.
macro_rules! queues {
    ($($name:ident: [$type:ty; $items:literal], $padding:expr, $order:expr;)*) => {$(
        wavekit_kernels::kernel! {
            #[threads(64)]
            unsafe fn $name(input: *const u128, output: *mut [u128; $items], len: u32, k: u32) {
                let mut queue = Queue::<$type, _, $items>::new(k, $padding, $order);
                for round in 0..len.div_ceil(wave::SIZE) {
                    let index = round * wave::SIZE + wave::lane();
                    // SAFETY: the host gives `len` items.
                    queue.offer(if index < len { <$type>::unpack(unsafe { input.add(index as usize).read() }) } else { $padding });
                }
                // SAFETY: the host gives every thread an element.
                unsafe { output.add(block::thread() as usize).write(queue.finish().map(Packed::pack)) };
            }
        }
    )*};
}

waves! {
    first_of_u32_x1: 1 of [u32; 1], Ascending;
    four_of_indexed_f32_x8_descending: 4 of [(f32, u32); 8], ByKeyThenIndex(Descending);
    eight_of_i64_x1_descending: 8 of [i64; 1], Descending;
    sixteen_of_pairs_x4: 16 of [(u16, u32); 4], ByKey(Ascending);
}

blocks! {
    two_of_i32_1024x4_descending: 2 of 1024 x [i32; 4], Descending;
    sixty_four_of_indexed_f32_256x2_descending: 64 of 256 x [(f32, u32); 2], ByKeyThenIndex(Descending);
    a_quarter_of_pairs_512x2: 256 of 512 x [(u16, u32); 2], ByKey(Ascending);
    all_of_u32_128x1: 128 of 128 x [u32; 1], Ascending;
}

queues! {
    queue_of_u32_x1: [u32; 1], u32::MAX, Ascending;
    queue_of_indexed_f32_x4_descending: [(f32, u32); 4], (f32::NEG_INFINITY, u32::MAX), ByKeyThenIndex(Descending);
}
