//! Kernels that repeat one of wavekit's collectives on items in registers, as those in cub.cuh do.
//!
//! src/case.rs lists the cases, and finds each kernel by its name.

#![no_std]

use core::array;

use wavekit_kernels::block::{self, Totals};
use wavekit_kernels::wave::Group;
use wavekit_kernels::{Sum, kernel};

/// The rounds in one turn of the loop, as in cub.cuh: enough that the loop's own instructions do not show.
const UNROLLED: u32 = 8;

trait Element: Copy + From<u8> {
    /// The item for the next round, after this `sum` of results.
    fn next(self, sum: Self) -> Self;
}

/// Small whole numbers keep every sum exact, so that both sides' outputs can be compared.
impl Element for f32 {
    fn next(self, _: Self) -> Self {
        self + 1.0
    }
}

/// If these only counted up, the compiler would work out a thread's part of many rounds at once.
impl Element for u32 {
    fn next(self, sum: Self) -> Self {
        self ^ sum
    }
}

impl Element for u64 {
    fn next(self, sum: Self) -> Self {
        self ^ sum
    }
}

/// Calls `round` on this thread's items, changing each after every call. It stores the sums of the `results`.
///
/// # Safety
///
/// Each pointer must have an element for every thread of the grid.
unsafe fn repeat<T: Element, const N: usize>(
    input: *const [T; N],
    output: *mut [T; N],
    rounds: u32,
    results: usize,
    mut round: impl FnMut([T; N], &mut [T; N]),
) {
    let thread = (block::index() * block::threads() + block::thread()) as usize;
    // SAFETY: the caller vouches for the element.
    let (mut items, mut sums) = (unsafe { input.add(thread).read() }, [T::from(0); N]);
    for _ in 0..rounds / UNROLLED {
        for _ in 0..UNROLLED {
            round(items, &mut sums);
            items = array::from_fn(|index| items[index].next(sums[index % results]));
        }
    }
    // SAFETY: the caller vouches for the element.
    unsafe { output.add(thread).write(sums) }
}

macro_rules! waves {
    ($($reduce:ident $inclusive:ident $exclusive:ident: $type:ty, $lanes:literal;)*) => {$(
        waves!($reduce, $type, |item| {
            let total = Group::new($lanes).reduce(item, Sum);
            block::thread().is_multiple_of($lanes).then_some(total)
        });
        waves!($inclusive, $type, |item| Some(Group::new($lanes).inclusive_scan(item, Sum).0));
        waves!($exclusive, $type, |item| Some(Group::new($lanes).exclusive_scan(item, 0 as $type, Sum).0));
    )*};
    ($name:ident, $type:ty, |$item:ident| $result:expr) => {
        kernel! {
            #[threads(256)]
            unsafe fn $name(input: *const [$type; 1], output: *mut [$type; 1], rounds: u32) {
                let round = |[$item]: [$type; 1], sums: &mut [$type; 1]| {
                    if let Some(result) = $result {
                        sums[0] += result;
                    }
                };
                // SAFETY: the host gives every thread its items.
                unsafe { repeat(input, output, rounds, 1, round) }
            }
        }
    };
}

macro_rules! blocks {
    ($($reduce:ident $all:ident $inclusive:ident $exclusive:ident: $type:ty, $threads:literal x $count:literal;)*) => {$(
        blocks!($reduce, $type, $threads, $count, 1, |items, sums, totals| {
            if let Some(total) = block::reduce_to_leader(items, totals, Sum) {
                sums[0] += total;
            }
        });
        blocks!($all, $type, $threads, $count, 1, |items, sums, totals| sums[0] += block::reduce(items, totals, Sum));
        blocks!($inclusive, $type, $threads, $count, $count, |items, sums, totals| {
            let mut items = items;
            block::inclusive_scan(&mut items, totals, Sum);
            *sums = array::from_fn(|index| sums[index] + items[index]);
        });
        blocks!($exclusive, $type, $threads, $count, $count, |items, sums, totals| {
            let mut items = items;
            block::exclusive_scan(&mut items, 0 as $type, totals, Sum);
            *sums = array::from_fn(|index| sums[index] + items[index]);
        });
    )*};
    (
        $name:ident, $type:ty, $threads:literal, $count:literal, $results:literal,
        |$items:ident, $sums:ident, $totals:ident| $round:expr
    ) => {
        kernel! {
            #[threads($threads)]
            unsafe fn $name(input: *const [$type; $count], output: *mut [$type; $count], rounds: u32) {
                let $totals = &mut block::storage!(Totals<$type>, $threads);
                let round = |$items: [$type; $count], $sums: &mut [$type; $count]| $round;
                // SAFETY: the host gives every thread its items.
                unsafe { repeat(input, output, rounds, $results, round) }
            }
        }
    };
}

waves! {
    wave_reduce_u32_32x1 wave_inclusive_u32_32x1 wave_exclusive_u32_32x1: u32, 32;
    wave_reduce_f32_32x1 wave_inclusive_f32_32x1 wave_exclusive_f32_32x1: f32, 32;
    wave_reduce_u64_32x1 wave_inclusive_u64_32x1 wave_exclusive_u64_32x1: u64, 32;
    wave_reduce_u32_8x1 wave_inclusive_u32_8x1 wave_exclusive_u32_8x1: u32, 8;
    wave_reduce_f32_8x1 wave_inclusive_f32_8x1 wave_exclusive_f32_8x1: f32, 8;
}

blocks! {
    reduce_u32_256x1 allreduce_u32_256x1 inclusive_u32_256x1 exclusive_u32_256x1: u32, 256 x 1;
    reduce_u32_256x8 allreduce_u32_256x8 inclusive_u32_256x8 exclusive_u32_256x8: u32, 256 x 8;
    reduce_u32_1024x1 allreduce_u32_1024x1 inclusive_u32_1024x1 exclusive_u32_1024x1: u32, 1024 x 1;
    reduce_f32_128x4 allreduce_f32_128x4 inclusive_f32_128x4 exclusive_f32_128x4: f32, 128 x 4;
    reduce_f32_256x1 allreduce_f32_256x1 inclusive_f32_256x1 exclusive_f32_256x1: f32, 256 x 1;
    reduce_f32_256x8 allreduce_f32_256x8 inclusive_f32_256x8 exclusive_f32_256x8: f32, 256 x 8;
    reduce_f32_1024x1 allreduce_f32_1024x1 inclusive_f32_1024x1 exclusive_f32_1024x1: f32, 1024 x 1;
    reduce_u64_256x4 allreduce_u64_256x4 inclusive_u64_256x4 exclusive_u64_256x4: u64, 256 x 4;
}
