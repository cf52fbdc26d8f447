//! A collision test, which tells from a few keys whether fractions are spread evenly.
//!
//! Each thread pairs four of its keys with keys from elsewhere in the row, and the block counts the pairs that fall in the same
//! 256th of the range. For example, a row of 4,096 has 512 pairs, of which 11 may collide. On a line through their values, 2
//! collide on average if the keys are uniform, 4 if they are normal, and 29 if they are log-normal.

use core::array;

use crate::block::mailbox::Mailbox;
use crate::block::rows::TileRows;
use crate::{arch, block, wave};

/// The keys that each thread tests.
const PROBES: usize = 4;
/// The distance between the lanes of a pair. Their keys differ even in a row that is already sorted.
pub(super) const PARTNER: u32 = 8;

/// The items of a thread that are tested.
pub(super) fn probes<T: Copy, const N: usize>(items: [T; N]) -> [T; PROBES] {
    array::from_fn(|probe| items[probe * (N - 1) / (PROBES - 1)])
}

/// Whether the block's keys seem to be spread evenly, given the fractions of each thread's [`probes`] among its `N` slots.
pub(super) fn look_even<const N: usize>([a, b, c, d]: [u32; PROBES], rows: TileRows, mailbox: Mailbox) -> bool {
    let top_bytes = |first, second| arch::pick_bytes(first, second, [3, 7, 3, 7]);
    let own = arch::pick_bytes(top_bytes(a, b), top_bytes(c, d), [0, 1, 4, 5]);
    let differences = own ^ wave::shuffle_xor(own, PARTNER).rotate_left(8);
    let zero_bytes = differences.wrapping_sub(0x0101_0101) & !differences & 0x8080_8080;
    let collisions = mailbox.sum(if rows.fills_thread::<N>() { zero_bytes.count_ones() } else { 0 });
    // This is twice what normal keys give, and a margin for chance.
    collisions <= block::threads() * PROBES as u32 / 64 + 3
}
