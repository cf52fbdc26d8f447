//! Sorts across a block, with a tile at the start of shared memory.

use wavekit_kernels::block::{self, Tile};
use wavekit_kernels::{Ascending, By, ByKey, Descending, Item};

use crate::packed::unpacked;

fn tile<T: Item, const N: usize>() -> Tile<T, N> {
    // SAFETY: the host gives the block a tile of shared memory, which nothing else uses.
    unsafe { Tile::new(block::shared_memory()) }
}

/// Kernels that sort a whole block.
macro_rules! sorts {
    ($($name:ident: $threads:literal x [$type:ty; $items:literal], $order:expr;)*) => {
        crate::maps! {$(
            #[threads($threads)]
            fn $name(items: [u128; $items], _: u32) -> [u128; $items] {
                unpacked::<$type, $items>(items, |items| block::sort::<$threads, _, _>(items, tile(), $order))
            }
        )*}
    };
}

/// Kernels that sort runs whose length is their argument, in a block of any size.
macro_rules! run_sorts {
    ($($name:ident: [$type:ty; $items:literal], $order:expr;)*) => {
        crate::maps! {$(
            #[threads(1024)]
            fn $name(items: [u128; $items], len: u32) -> [u128; $items] {
                unpacked::<$type, $items>(items, |items| block::sort_runs::<1024, _, _>(items, len, tile(), $order))
            }
        )*}
    };
}

sorts! {
    u32_64x2: 64 x [u32; 2], Ascending;
    i32_u32_128x1_descending: 128 x [(i32, u32); 1], ByKey(Descending);
    i32_256x8_descending: 256 x [i32; 8], Descending;
    u16_512x2: 512 x [u16; 2], Ascending;
    u32_1024x1: 1024 x [u32; 1], Ascending;
}

run_sorts! {
    u8_x2: [u8; 2], Ascending;
    u32_x8: [u32; 8], Ascending;
    i64_x1_descending: [i64; 1], Descending;
    f32_u32_x2_descending: [(f32, u32); 2], ByKey(Descending);
    twelve_bytes_x2: [(u32, (u32, u32)); 2], ByKey(Ascending);
    u128_x1: [u128; 1], By(|a, b| a < b);
}

crate::maps! {
    /// The second sort follows the first with no barrier between them.
    #[threads(256)]
    fn twice_256x2(items: [u128; 2], _: u32) -> [u128; 2] {
        unpacked::<u32, 2>(items, |items| {
            block::sort::<256, _, _>(items, tile(), Descending);
            block::sort::<256, _, _>(items, tile(), Ascending);
        })
    }

    /// A sort or a top-k for a block of 128, in a kernel that may be launched with up to 256.
    #[threads(256)]
    fn for_128_of_256(items: [u128; 1], top_k: u32) -> [u128; 1] {
        unpacked::<u32, 1>(items, |items| match top_k {
            0 => block::sort::<128, _, _>(items, tile(), Ascending),
            _ => block::top_k::<128, 4, _, _>(items, tile(), Ascending),
        })
    }
}
