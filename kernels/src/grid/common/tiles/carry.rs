//! Carrying totals between the tiles of a row, where one block takes all of them in turn.
//!
//! The totals are grouped as the lowest level of the [look-back](crate::grid::common::lookback) groups them, so a row's
//! result is the same by either way.

use wavekit_shared::tuning::fold::CARRIED_TILES;

use crate::item::in_registers;
use crate::wave::Group;
use crate::{Item, Operator, arch, block};

/// Keeps the `total` of the row's tile of this `number`, and combines those of the earlier tiles if that is `wanted`.
///
/// The block must call this for each of at most [`CARRIED_TILES`] tiles in order, and sync between the calls.
pub(super) fn pass<T: Item>(number: u32, total: T, operator: impl Operator<T>, wanted: bool) -> T {
    const { assert!(size_of::<T>() <= 16 && align_of::<T>() <= 16) };
    let (totals, thread) = (block::shared!([u128; CARRIED_TILES as usize]).cast::<T>(), arch::pin(block::thread()));
    if thread == 0 {
        // SAFETY: the slot is within the array, and no thread reads it before the next barrier.
        unsafe { totals.add((number % CARRIED_TILES) as usize).write(total) }
    }
    if number == 0 || !wanted {
        return operator.identity();
    }
    let mut earlier = operator.identity();
    if thread % CARRIED_TILES < number {
        // SAFETY: an earlier call wrote the slot, before a barrier.
        earlier = in_registers(unsafe { totals.add((thread % CARRIED_TILES) as usize).read() });
    }
    // The chain's higher levels put the identity in front. An operator on floats may notice that, as 0 × ∞ is NaN.
    operator.combine(operator.identity(), Group::new(CARRIED_TILES).reduce(earlier, operator))
}
