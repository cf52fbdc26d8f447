//! Whole-array reductions and scans with an author's own types and operators.

use wavekit_kernels::{Accumulate, Combine, Operator, fold_kernel};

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

/// The sum of the items, and one for each after the first, by way of a wider type. Its identity does not survive being narrowed.
#[derive(Clone, Copy)]
struct SumAndCount;

impl Operator<[u32; 2]> for SumAndCount {
    fn identity(self) -> [u32; 2] {
        [0; 2]
    }

    fn combine(self, a: [u32; 2], b: [u32; 2]) -> [u32; 2] {
        [a[0].wrapping_add(b[0]), a[1] + b[1]]
    }
}

impl Accumulate<u32> for SumAndCount {
    type Partial = [u32; 2];

    fn widen(item: u32) -> [u32; 2] {
        [item, 1]
    }

    fn narrow([sum, count]: [u32; 2]) -> u32 {
        sum.wrapping_add(count.saturating_sub(1))
    }
}

fold_kernel! {
    fn sum_and_count(u32) = SumAndCount;
}
