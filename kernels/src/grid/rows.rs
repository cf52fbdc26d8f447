//! How a block's rows lie in its tile.

use core::array;

use crate::block;

/// The rows of one block. Each takes a power of two of the tile's slots, and the slots beyond its length are padding.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    /// The number of the first, among those of the launch.
    pub(super) first: u64,
    pub(super) count: u32,
    pub(super) len: u32,
    /// The base-2 logarithm of the slots that a row takes.
    pub(super) levels: u32,
}

impl Rows {
    /// This block's share of `total` rows of `len` elements.
    pub(super) fn of_block(total: u64, len: u32, per_block: u32) -> Self {
        let first = u64::from(block::index()) * u64::from(per_block);
        let count = (total - first).min(per_block.into()) as u32;
        Self { first, count, len, levels: u32::BITS - (len - 1).leading_zeros() }
    }

    /// The slots that a row takes.
    pub(super) fn pitch(self) -> u32 {
        1 << self.levels
    }

    /// The row that a slot is in, and its place there.
    pub(super) fn locate(self, slot: u32) -> (u32, u32) {
        (slot >> self.levels, slot & (self.pitch() - 1))
    }

    /// A bit for each of this thread's `N` blocked slots, set if the slot is among the first `len` of its row.
    pub(super) fn slots_before<const N: usize>(self, len: u32) -> u32 {
        let place = self.locate(block::thread() * N as u32).1;
        let mut bits = u32::MAX.unbounded_shr(u32::BITS.saturating_sub(len.saturating_sub(place)));
        // A thread may hold several short rows.
        for level in 0..N.ilog2() {
            if self.levels <= level {
                bits |= bits << (1 << level);
            }
        }
        bits
    }

    /// Makes the padding among a thread's blocked words sort last.
    pub(super) fn pad<const N: usize>(self, words: &mut [u32; N]) {
        if self.len < self.pitch() {
            let real = self.slots_before::<N>(self.len);
            *words = array::from_fn(|index| if real >> index & 1 == 0 { u32::MAX } else { words[index] });
        }
    }
}
