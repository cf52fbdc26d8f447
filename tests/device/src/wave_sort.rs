//! Sorts across a wave, and their stages. Each kernel's argument is the length of a run.

use half::{bf16, f16};
use wavekit_kernels::{Ascending, By, ByKey, Descending, Order, block, wave};

use crate::packed::unpacked;

/// An order of the user's that has ends, and so takes the paths of the built-in integer orders.
#[derive(Clone, Copy)]
struct LowHalfFirst;

impl Order<u32> for LowHalfFirst {
    const ENDS: Option<(u32, u32)> = Some((0, u32::MAX));

    fn precedes(self, a: u32, b: u32) -> bool {
        a.rotate_left(16) < b.rotate_left(16)
    }
}

macro_rules! kernels {
    ($($name:ident: [$type:ty; $items:literal] = $function:path, $order:expr;)*) => {
        crate::maps! {$(
            #[threads(128)]
            fn $name(items: [u128; $items], len: u32) -> [u128; $items] {
                unpacked::<$type, $items>(items, |items| $function(items, len, $order))
            }
        )*}
    };
}

/// [`wave::sort`], with each width as a constant.
fn sort_fixed<T: wavekit_kernels::Item, const N: usize>(items: &mut [T; N], len: u32, order: impl Order<T>) {
    for level in 0..wave::SIZE.ilog2() + 1 {
        if len == (N as u32) << level {
            wave::sort(items, 1 << level, order);
        }
    }
}

/// Ascending in even runs and descending in odd ones, for one item a lane.
fn sort_alternately(items: &mut [u32; 1], len: u32, _: Ascending) {
    let odd = block::thread() & len != 0;
    wave::sort(items, len, By(|a, b| if odd { b < a } else { a < b }));
}

kernels! {
    u8_x4: [u8; 4] = wave::sort_runs, Ascending;
    i8_x1_descending: [i8; 1] = wave::sort_runs, Descending;
    u16_x1: [u16; 1] = wave::sort_runs, Ascending;
    i16_x2_descending: [i16; 2] = wave::sort_runs, Descending;
    u32_x1: [u32; 1] = wave::sort_runs, Ascending;
    u32_x2_descending: [u32; 2] = wave::sort_runs, Descending;
    i32_x1_descending: [i32; 1] = wave::sort_runs, Descending;
    i32_x16: [i32; 16] = wave::sort_runs, Ascending;
    u64_x1: [u64; 1] = wave::sort_runs, Ascending;
    i64_x2_descending: [i64; 2] = wave::sort_runs, Descending;

    f16_x2: [f16; 2] = wave::sort_runs, Ascending;
    bf16_x1_descending: [bf16; 1] = wave::sort_runs, Descending;
    f32_x1_descending: [f32; 1] = wave::sort_runs, Descending;
    f32_x4: [f32; 4] = wave::sort_runs, Ascending;
    f64_x2: [f64; 2] = wave::sort_runs, Ascending;

    u8_u16_x2: [(u8, u16); 2] = wave::sort_runs, ByKey(Ascending);
    u32_u32_x1: [(u32, u32); 1] = wave::sort_runs, ByKey(Ascending);
    i32_u32_x4_descending: [(i32, u32); 4] = wave::sort_runs, ByKey(Descending);
    u64_u64_x2: [(u64, u64); 2] = wave::sort_runs, ByKey(Ascending);

    u128_x1: [u128; 1] = wave::sort_runs, By(|a, b| a < b);
    by_ones_x2: [u32; 2] = wave::sort_runs, By(|a: u32, b: u32| a.count_ones() < b.count_ones());
    low_half_first_x4: [u32; 4] = wave::sort_runs, LowHalfFirst;
    alternately_x1: [u32; 1] = sort_alternately, Ascending;

    fixed_u32_x1: [u32; 1] = sort_fixed, Ascending;
    fixed_i32_x2_descending: [i32; 2] = sort_fixed, Descending;
    fixed_u32_u32_x1: [(u32, u32); 1] = sort_fixed, ByKey(Ascending);

    build_u32_x1: [u32; 1] = wave::build_bitonic_runs, Ascending;
    build_i32_u32_x4_descending: [(i32, u32); 4] = wave::build_bitonic_runs, ByKey(Descending);
    combine_u32_x1: [u32; 1] = wave::sort_bitonic_runs, Ascending;
    combine_i32_u32_x4_descending: [(i32, u32); 4] = wave::sort_bitonic_runs, ByKey(Descending);
    merge_u32_x1: [u32; 1] = wave::merge_runs, Ascending;
    merge_i32_u32_x4_descending: [(i32, u32); 4] = wave::merge_runs, ByKey(Descending);
}
