//! Register arrays: sorting a group into one, merging two, and shuffling their elements.

use core::array;

use half::f16;
use wavekit_kernels::{Ascending, By, ByKey, Descending, block, wave};
use wavekit_shared::{seq, vector};

use crate::packed::Packed;

macro_rules! to_arrays {
    ($($name:ident: $lanes:literal x $type:ty = $function:path, $order:expr;)*) => {
        crate::maps! {$(
            #[threads(128)]
            fn $name(item: u128, _: u32) -> [u128; $lanes] {
                $function(<$type>::unpack(item), $order).map(Packed::pack)
            }
        )*}
    };
}

/// Sorts into shared memory. Each thread returns the array of its own group in the block's other half.
fn through_shared<const LANES: usize, T: Packed>(item: T, order: impl wavekit_kernels::Order<T>) -> [T; LANES] {
    let arrays = block::shared_memory().cast::<[T; LANES]>();
    // SAFETY: the host gives the block an item of shared memory for each of its 128 threads.
    unsafe {
        wave::sort_to_shared(item, arrays.add((block::thread() - wave::lane()) as usize / LANES), order);
        block::sync();
        arrays.add((block::thread() ^ 64) as usize / LANES).read()
    }
}

to_arrays! {
    array_u32_1: 1 x u32 = wave::sort_to_array, Ascending;
    array_u32_2: 2 x u32 = wave::sort_to_array, Ascending;
    array_i8_4_descending: 4 x i8 = wave::sort_to_array, Descending;
    array_f32_8_descending: 8 x f32 = wave::sort_to_array, Descending;
    array_u32_16: 16 x u32 = wave::sort_to_array, Ascending;
    array_u32_32: 32 x u32 = wave::sort_to_array, Ascending;
    array_u128_4: 4 x u128 = wave::sort_to_array, By(|a, b| a < b);
    array_u32_u32_2: 2 x (u32, u32) = wave::sort_to_array, ByKey(Ascending);
    array_i32_u32_16_descending: 16 x (i32, u32) = wave::sort_to_array, ByKey(Descending);

    argsort_u32_2: 2 x u32 = wave::argsort_to_array, Ascending;
    argsort_u64_4: 4 x u64 = wave::argsort_to_array, Ascending;
    argsort_f32_8_descending: 8 x f32 = wave::argsort_to_array, Descending;
    argsort_u16_16: 16 x u16 = wave::argsort_to_array, Ascending;

    shared_u32_2: 2 x u32 = through_shared, Ascending;
    shared_u32_u32_4: 4 x (u32, u32) = through_shared, ByKey(Ascending);
    shared_i8_8_descending: 8 x i8 = through_shared, Descending;
    shared_u32_16: 16 x u32 = through_shared, Ascending;
}

macro_rules! merges {
    ($($name:ident: $first:literal + $second:literal x $type:ty, $order:expr;)*) => {
        crate::maps! {$(
            #[threads(128)]
            fn $name(items: [u128; $first + $second], _: u32) -> [u128; $first + $second] {
                let item = |index: usize| <$type>::unpack(items[index]);
                let (first, second) = (array::from_fn(item), array::from_fn(|index| item($first + index)));
                wave::merge_arrays::<_, $first, $second, _>(first, second, $order).map(Packed::pack)
            }
        )*}
    };
}

merges! {
    merge_u32_1_1: 1 + 1 x u32, Ascending;
    merge_u32_8_8: 8 + 8 x u32, Ascending;
    merge_u32_0_3: 0 + 3 x u32, Ascending;
    merge_f32_2_2_descending: 2 + 2 x f32, Descending;
    merge_u32_u32_4_4: 4 + 4 x (u32, u32), ByKey(Ascending);
    merge_i32_u32_3_10_descending: 3 + 10 x (i32, u32), ByKey(Descending);
}

/// Each thread takes two vectors and a mask, each in 16 elements, and returns `shuffle` and then `shuffle2` of them.
macro_rules! shuffles {
    ($($name:ident: [$type:ty; $from:literal] by [$index:ty; $to:literal];)*) => {
        crate::maps! {$(
            #[threads(128)]
            fn $name(input: [[u64; 16]; 3], _: u32) -> [[u64; $to]; 2] {
                let [low, high] = [0, 1].map(|row| array::from_fn::<_, $from, _>(|at| <$type>::unpack(input[row][at].into())));
                let mask: [_; $to] = array::from_fn(|at| input[2][at] as $index);
                [vector::shuffle(low, mask), vector::shuffle2(low, high, mask)].map(|row| row.map(|item| item.pack() as u64))
            }
        )*}
    };
}

shuffles! {
    shuffle_2_2: [f64; 2] by [u64; 2];
    shuffle_2_4: [i8; 2] by [u8; 4];
    shuffle_2_8: [u32; 2] by [u32; 8];
    shuffle_2_16: [i16; 2] by [u16; 16];
    shuffle_4_2: [u8; 4] by [u8; 2];
    shuffle_4_4: [f32; 4] by [u32; 4];
    shuffle_4_8: [f16; 4] by [u16; 8];
    shuffle_4_16: [i64; 4] by [u64; 16];
    shuffle_8_2: [u64; 8] by [u64; 2];
    shuffle_8_4: [u16; 8] by [u16; 4];
    shuffle_8_8: [i32; 8] by [u32; 8];
    shuffle_8_16: [u8; 8] by [u8; 16];
    shuffle_16_2: [f64; 16] by [u64; 2];
    shuffle_16_4: [i8; 16] by [u8; 4];
    shuffle_16_8: [u16; 16] by [u16; 8];
    shuffle_16_16: [f32; 16] by [u32; 16];
}

crate::maps! {
    /// Transposes 2 rows of 4, by a mask that a sequence works out.
    #[threads(128)]
    fn transpose(items: [u32; 8], _: u32) -> [u32; 8] {
        vector::shuffle(items, const { seq::generate!(8, |at| at % 4 * 2 + at / 4).inverse().to_indices() })
    }
}
