//! Reducing and scanning where only some lanes of a wave are running.

use super::lanes::{first_of, lowest};
use super::lowering::Sweep;
use super::{SIZE, butterfly, lane};
use crate::{Accumulate, Item, arch};

/// Any lanes of a wave, which call its methods together. The others may be in another branch, or not exist at all.
///
/// It gives the same totals as a [`Group::masked`](super::Group::masked), which is cheaper if every lane can take part.
/// Subsets that have no lane in common can work at once:
///
/// ```no_run
/// use wavekit_kernels::Sum;
/// use wavekit_kernels::wave::{self, Subset};
///
/// # let (bin, weight) = (0u32, 0.0f32);
/// let bin_weight = Subset::new(wave::matching(bin)).reduce(weight, Sum);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Subset {
    lanes: u64,
}

impl Subset {
    /// The lanes in `mask`, which must include this one. Each of them must give the same mask.
    pub fn new(mask: u64) -> Self {
        assert!(mask >> lane() & 1 != 0, "a lane must be in its own subset");
        Self { lanes: mask & lowest(SIZE) }
    }

    /// The first `count` lanes, as in the last wave of a block that is not a whole number of them.
    pub fn first(count: u32) -> Self {
        Self::new(lowest(count))
    }

    /// The lanes that make this call together. On NVIDIA, those need not be all that took the same branch.
    pub fn active() -> Self {
        Self { lanes: arch::active_lanes() }
    }

    /// Its lanes, that of lane 0 in the lowest bit.
    pub fn mask(self) -> u64 {
        self.lanes
    }

    /// The item of the wave's lane `source`, which must be in the subset.
    pub fn shuffle<T: Item>(self, item: T, source: u32) -> T {
        item.map_words(|word| arch::shuffle_among(word, source, self.lanes))
    }

    /// Combines the subset's items, in the wave's tree order.
    pub fn reduce<T, O: Accumulate<T, Partial: Item>>(self, item: T, operator: O) -> T {
        O::narrow(self.sweep(item, operator).total)
    }

    /// The subset's items up to this lane's combined, and its total.
    pub fn inclusive_scan<T, O: Accumulate<T, Partial: Item>>(self, item: T, operator: O) -> (T, T) {
        self.sweep(item, operator).inclusive::<T, O>()
    }

    /// `initial` combined with the subset's items before this lane's, and its total without `initial`.
    pub fn exclusive_scan<T, O: Accumulate<T, Partial: Item>>(self, item: T, initial: T, operator: O) -> (T, T) {
        self.sweep(item, operator).exclusive(initial, operator)
    }

    fn sweep<T, O: Accumulate<T, Partial: Item>>(self, item: T, operator: O) -> Sweep<O::Partial> {
        butterfly::sweep(O::widen(item), SIZE, operator, |total, half| {
            let others = self.lanes & lowest(half) << ((lane() ^ half) & !(half - 1));
            (self.shuffle(total, if others == 0 { lane() } else { first_of(others) }), others != 0)
        })
    }
}
