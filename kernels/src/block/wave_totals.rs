//! Reducing and scanning across waves, through one slot of shared memory for each wave.
//!
//! Each wave first scans its own lanes and publishes its total. After one barrier, every wave combines the totals that
//! it needs. For example, if four waves count 3, 5, 2 and 7 keys, the third starts at 8, and the total is 17. CUB calls
//! this method *warp scans*.
//!
//! | The totals are combined | Cost for each thread | It suits |
//! |---|---|---|
//! | In order | A read for each wave | Few waves, and floats that must round alike on every device |
//! | Across lanes | One read and a wave's reduction | Integers, where latency counts or a wave reduces in one instruction |
//!
//! The row sorts, the teams of top-k and routing, and the folds all use it. The public scans [rake](super::rake) instead.
//! That takes a second barrier and up to a slot for each thread, but only one wave pays for the moves between its lanes.

use core::array;

use crate::item::in_registers;
use crate::wave::{self, Group};
use crate::{Combine, Item, Operator, arch, block};

/// The published total of each wave. Equal groups of lanes may stand in for the waves, if they are combined in order.
#[derive(Clone, Copy)]
pub(crate) struct WaveTotals<T> {
    slots: *const T,
    waves: u32,
    /// The number of this thread's wave.
    own: u32,
}

impl<T: Item> WaveTotals<T> {
    /// Publishes the `total` of the wave `own` from the one lane that `leads` it, and syncs the block.
    ///
    /// # Safety
    ///
    /// `slots` must be shared memory for a total of each of the `waves`, which `own` must number from zero. A barrier
    /// must separate this call, and the last use of its result, from any other use of that memory.
    pub(crate) unsafe fn publish(slots: *mut T, waves: u32, own: u32, leads: bool, total: T) -> Self {
        if leads {
            // SAFETY: the slot is this wave's, and the caller vouches that it is free.
            unsafe { slots.add(own as usize).write(total) }
        }
        block::sync();
        Self { slots, waves, own }
    }

    /// All the totals, combined in order.
    pub(crate) fn reduce(self, operator: impl Operator<T>) -> T {
        self.scan(0, operator.identity(), operator).1
    }

    /// `initial` combined in order with the totals from the wave `first` up to this one, and all the totals combined.
    pub(crate) fn scan(self, first: u32, initial: T, operator: impl Operator<T>) -> (T, T) {
        let (mut before, mut all) = (initial, operator.identity());
        for wave in 0..self.waves {
            // SAFETY: every wave wrote its slot before the barrier.
            let total = in_registers(unsafe { self.slots.add(wave as usize).read() });
            before = if (first..self.own).contains(&wave) { operator.combine(before, total) } else { before };
            all = operator.combine(all, total);
        }
        (before, all)
    }

    /// The totals of earlier waves combined across lanes, and those of all.
    pub(crate) fn scan_across_lanes(self, operator: impl Operator<T>) -> (T, T) {
        let total = self.of_lane();
        (Group::WAVE.first(self.own).reduce(total, operator), Group::WAVE.first(self.waves).reduce(total, operator))
    }

    /// The same, in whichever way takes fewer instructions.
    pub(crate) fn scan_any_order(self, operator: impl Operator<T>) -> (T, T) {
        if arch::HAS_REDUCE { self.scan_across_lanes(operator) } else { self.scan(0, operator.identity(), operator) }
    }

    /// The total of the wave that has this lane's number, or that of the last wave.
    fn of_lane(self) -> T {
        // SAFETY: the index is that of a wave, and every wave wrote its own before the barrier.
        unsafe { self.slots.add(wave::lane().min(self.waves - 1) as usize).read() }
    }
}

impl<T: Item, const N: usize> WaveTotals<[T; N]> {
    /// Each of `N` totals, combined across lanes.
    pub(crate) fn reduce_across_lanes(self, operator: impl Operator<T>) -> [T; N] {
        self.of_lane().map(|total| Group::WAVE.first(self.waves).reduce(total, operator))
    }

    /// The same, in whichever way takes fewer instructions.
    pub(crate) fn reduce_any_order(self, operator: impl Operator<T>) -> [T; N] {
        if arch::HAS_REDUCE {
            return self.reduce_across_lanes(operator);
        }
        let combine = |a: [T; N], b: [T; N]| array::from_fn(|index| operator.combine(a[index], b[index]));
        self.reduce(Combine([operator.identity(); N], combine))
    }
}
