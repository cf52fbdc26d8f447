//! Whole-array reductions and scans with an author's own types and operators.

use wavekit_kernels::{Combine, fold_kernel};

fold_kernel! {
    /// The largest item.
    fn product([u32; 4]) = crate::matrix::product();
}

fold_kernel! {
    /// A small item of odd size: the first byte that is not zero, the last, and the sum.
    fn ends_and_sum([u8; 3]) = Combine([0; 3], |[a, b, c]: [u8; 3], [d, e, f]: [u8; 3]| {
        [if a == 0 { d } else { a }, if e == 0 { b } else { e }, c.wrapping_add(f)]
    });
}
