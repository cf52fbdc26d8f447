//! Random inputs, and the right outputs in plain `std`.

use std::fmt::Debug;
use std::mem;

use bytemuck::Pod;
use fastrand::Rng;

use crate::Operation;

/// An element whose sums do not depend on their order.
pub(crate) trait Number: Pod + Debug + PartialOrd {
    fn random(rng: &mut Rng) -> Self;
    fn plus(self, other: Self) -> Self;
}

macro_rules! integers {
    ($($type:ident)*) => {$(
        impl Number for $type {
            fn random(rng: &mut Rng) -> Self {
                rng.$type(..)
            }

            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
        }
    )*};
}

integers!(u32 u64 i16);

impl Number for f32 {
    /// Small multiples of a quarter, so that sums are exact and ties are common.
    fn random(rng: &mut Rng) -> Self {
        f32::from(rng.i8(..)) / 4.0
    }

    fn plus(self, other: Self) -> Self {
        self + other
    }
}

/// What `operation` makes of one row.
pub(crate) fn expected<T: Number>(operation: Operation, row: &[T]) -> Vec<T> {
    let exclusive = || row.iter().scan(T::zeroed(), |sum, &item| Some(mem::replace(sum, sum.plus(item))));
    match operation {
        Operation::Sort => {
            let mut sorted = row.to_vec();
            sorted.sort_by(|a, b| a.partial_cmp(b).expect("inputs hold no NaN"));
            sorted
        }
        Operation::InclusiveScan => exclusive().zip(row).map(|(sum, &item)| sum.plus(item)).collect(),
        Operation::ExclusiveScan => exclusive().collect(),
        Operation::Reduce => vec![row.iter().copied().fold(T::zeroed(), T::plus)],
    }
}
