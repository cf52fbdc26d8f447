//! Reductions and scans of a block. Each kernel makes every call in a row on one `Totals`, with no barrier between.

use core::array;

use half::f16;
use wavekit_kernels::block::{self, Totals};
use wavekit_kernels::{Accumulate, Arg, Item, Max, Sum};

use crate::words::{Words, decode, encode};
use crate::{maps, matrix};

/// An item, the initial value, and whether the item is a head.
type Input = [Words; 3];
/// Three reductions, the totals of two scans, and the prefixes of four.
type Output = [Words; 9];

fn results<T: Item + Default, const N: usize>(
    input: [Input; N],
    len: u32,
    totals: &mut Totals<T>,
    operator: impl Accumulate<T, Partial: Item>,
) -> [Output; N] {
    let (items, initial) = (input.map(|input| decode::<T>(input[0])), decode(input[0][1]));
    let (heads, mut scans) = (input.map(|input| input[2][1] != 0), [items; 4]);
    let sums = [
        block::reduce(items, totals, operator),
        block::reduce_to_leader(items, totals, operator).unwrap_or(initial),
        block::reduce_first(items, len, totals, operator),
        block::inclusive_scan(&mut scans[0], totals, operator),
        block::exclusive_scan(&mut scans[1], initial, totals, operator),
    ];
    block::segmented_inclusive_scan(&mut scans[2], heads, totals, operator);
    block::segmented_exclusive_scan(&mut scans[3], heads, initial, totals, operator);
    array::from_fn(|item| array::from_fn(|index| encode(if index < 5 { sums[index] } else { scans[index - 5][item] })))
}

macro_rules! shapes {
    ($($name:ident: $operator:expr, $type:ty, $threads:literal x $items:literal;)*) => {$(
        maps! {
            #[threads($threads)]
            fn $name(input: [Input; $items], len: u32) -> [Output; $items] {
                results(input, len, &mut block::storage!(Totals<$type>, $threads), $operator)
            }
        }
    )*};
}

shapes! {
    sum_u32_256x1: Sum, u32, 256 x 1;
    sum_u32_640x1: Sum, u32, 640 x 1;
    sum_f32_64x8: Sum, f32, 64 x 8;
    sum_f32_192x2: Sum, f32, 192 x 2;
    sum_f32_1024x1: Sum, f32, 1024 x 1;
    sum_u64_256x3: Sum, u64, 256 x 3;
    sum_f16_128x1: Sum, f16, 128 x 1;
    arg_max_f32_128x1: Arg(Max), (f32, u32), 128 x 1;
    product_192x3: matrix::product(), [u32; 4], 192 x 3;
    product_576x1: matrix::product(), [u32; 4], 576 x 1;
}

maps! {
    /// For a block of any size, in the launch's shared memory.
    #[threads(1024)]
    fn sum_f32_any(input: [Input; 1], len: u32) -> [Output; 1] {
        const { assert!(Totals::<f32>::bytes(1024) <= 8192) };
        // SAFETY: the launch has that much.
        results::<f32, 1>(input, len, &mut unsafe { Totals::new(block::shared_memory()) }, Sum)
    }

    /// Claims the same storage again in each round.
    #[threads(256)]
    fn sum_rounds(item: u32, rounds: u32) -> u32 {
        (0..rounds).fold(item, |own, _| own ^ block::reduce([own], &mut block::storage!(Totals<u32>, 256), Sum))
    }
}
