//! How a block's rows lie in its tile.

use core::array;
use core::ops::Range;

use super::plan::Plan;
use crate::{arch, block};

/// The rows of one block. Each takes a power of two of the tile's slots, and the slots beyond its length are padding.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    /// The number of the first, among those of the launch.
    pub(super) first: u64,
    /// The elements of that row that belong to other blocks, and come first.
    pub(super) skipped: u32,
    pub(super) count: u32,
    /// That of this thread's rows. Segments differ in it, and where the block has none for the thread it is zero.
    pub(super) len: u32,
    /// The base-2 logarithm of the slots that a row takes.
    pub(super) levels: u32,
    /// Whether any row of the block may have padding. A branch on `len` would make lanes diverge.
    has_padding: bool,
}

impl Rows {
    /// This block's share of `total` rows of `len` elements.
    ///
    /// If `runs` is above 1, each row of the operands is so many of those side by side, and a block takes one.
    pub(super) fn of_block(total: u64, len: u32, per_block: u32, runs: u32) -> Self {
        let (block, run) = if runs == 1 { (block::index(), 0) } else { (block::index() / runs, block::index() % runs) };
        let first = u64::from(block) * u64::from(per_block);
        let (count, levels) = ((total - first).min(per_block.into()) as u32, u32::BITS - (len - 1).leading_zeros());
        Self { first, skipped: run * len, count, len, levels, has_padding: !len.is_power_of_two() }
    }

    /// Calls `work` with each of the block's batches of segments in `classes`, and the start of this thread's segment.
    pub(super) fn for_batches(plan: Plan, classes: Range<u32>, items: usize, work: impl Fn(Self, u64)) {
        let (mut tile, tile_len) = (block::index(), block::threads() * items as u32);
        while let Ok(batch) = plan.batch(tile, classes.clone(), tile_len) {
            let (_, start, len) = plan.segment_of_thread(batch, items);
            work(
                Self {
                    first: 0,
                    skipped: 0,
                    count: tile_len >> batch.levels,
                    len,
                    levels: batch.levels,
                    has_padding: true,
                },
                start,
            );
            block::sync();
            tile += block::count();
        }
    }

    /// The start of each row, which keeps its slots.
    pub(super) fn cut(self, len: u32) -> Self {
        Self { len, has_padding: true, ..self }
    }

    /// The slots that a row takes.
    pub(super) fn pitch(self) -> u32 {
        1 << self.levels
    }

    /// The row that a slot is in, and its place there.
    pub(super) fn locate(self, slot: u32) -> (u32, u32) {
        (slot >> self.levels, slot & (self.pitch() - 1))
    }

    /// The same rows, such that what is derived from them is computed here and not kept in registers from earlier.
    pub(super) fn pinned(self) -> Self {
        Self { levels: arch::pin_uniform(self.levels), ..self }
    }

    /// A bit for each of the slots `first`, `first + step` and so on, set if it is among the first `len` of its row.
    ///
    /// `step` is a power of two. `first` has none of the bits that count `steps` of them.
    pub(super) fn before(self, len: u32, first: u32, step: u32, steps: usize) -> u32 {
        let mut bits = low_bits(len.saturating_sub(self.locate(first).1).div_ceil(step));
        // The slots may lie in several short rows.
        for level in 0..steps.ilog2() {
            if self.levels <= level + step.ilog2() {
                bits |= bits << (1 << level);
            }
        }
        arch::hide(bits)
    }

    /// The same, with a bit set if the slot holds an element of the block's rows.
    pub(super) fn occupied(self, first: u32, step: u32, steps: usize) -> u32 {
        let in_rows = low_bits((self.count << self.levels).saturating_sub(first).div_ceil(step));
        arch::hide(in_rows & self.before(self.len, first, step, steps))
    }

    /// Makes the padding among a thread's blocked words sort last.
    pub(super) fn pad<const N: usize>(self, words: &mut [u32; N]) {
        self.replace_padding(words, |_| u32::MAX);
    }

    /// Replaces each of a thread's blocked words that is padding, given its index there.
    pub(super) fn replace_padding<W: Copy, const N: usize>(self, words: &mut [W; N], padding: impl Fn(u32) -> W) {
        if self.has_padding {
            let real = self.before(self.len, block::thread() * N as u32, 1, N);
            *words = array::from_fn(|index| if real >> index & 1 == 0 { padding(index as u32) } else { words[index] });
        }
    }
}

/// A word with its lowest `count` bits set, or all of them.
fn low_bits(count: u32) -> u32 {
    !u32::MAX.unbounded_shl(count)
}
