//! Vector shuffles against indexing.

use std::array;
use std::fmt::Debug;

use half::{bf16, f16};
use wavekit_shared::vector::{shuffle, shuffle2};

/// Puts every index in every place of the mask, below random bits that must be ignored.
fn check<T: Copy + PartialEq + Debug, I: Into<u64> + Copy, const M: usize, const N: usize>(
    element: fn(u8) -> T,
    index: fn(u64) -> I,
) {
    let (both, mut rng) = ((0..2 * M as u8).map(element).collect::<Vec<_>>(), fastrand::Rng::with_seed(0));
    let (low, high): ([T; M], _) = (array::from_fn(|at| both[at]), array::from_fn(|at| both[M + at]));
    for start in 0..2 * M {
        let places: [usize; N] = array::from_fn(|at| (start + 3 * at) % (2 * M));
        let mask = places.map(|place| index(rng.u64(..) << (2 * M).ilog2() | place as u64));
        assert_eq!(shuffle(low, mask), places.map(|place| both[place % M]));
        assert_eq!(shuffle2(low, high, mask), places.map(|place| both[place]));
    }
}

macro_rules! types {
    ($($type:ty: $index:ty = $element:expr;)*) => {$(
        types!(@from $type, $index, $element, 2 4 8 16);
    )*};
    (@from $type:ty, $index:ty, $element:expr, $($from:literal)*) => {$(
        for check in [check::<_, _, $from, 2>, check::<_, _, $from, 4>, check::<_, _, $from, 8>, check::<$type, _, $from, 16>] {
            check($element, |bits| bits as $index);
        }
    )*};
}

#[test]
fn every_pairing_of_lengths_in_every_scalar_type() {
    types! {
        u8: u8 = From::from;
        i8: u8 = u8::cast_signed;
        u16: u16 = From::from;
        i16: u16 = From::from;
        f16: u16 = From::from;
        bf16: u16 = From::from;
        u32: u32 = From::from;
        i32: u32 = From::from;
        f32: u32 = From::from;
        u64: u64 = From::from;
        i64: u64 = From::from;
        f64: u64 = From::from;
    }
}

#[test]
fn lengths_that_opencl_lacks() {
    check::<char, u8, 1, 3>(char::from, |bits| bits as u8);
    check::<(u8, u8), u32, 64, 5>(|at| (at, !at), |bits| bits as u32);
}
