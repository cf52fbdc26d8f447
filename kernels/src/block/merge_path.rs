//! Merge path: cutting the merge of two sorted runs into parts that can be merged independently.
//!
//! The first `n` outputs of a merge are some first keys of the left run and the rest from the right run. A binary
//! search finds how many come from the left. For example, the first 4 outputs of `[1, 4, 5, 9]` and `[2, 3, 7, 8]` take
//! two keys from each. So whoever makes the outputs from place 4 on starts by comparing 5 with 7.

use core::array;

use wavekit_shared::codec::Codec;
use wavekit_shared::tuning::THREADS;
use wavekit_shared::word::Word;

use super::io::operand::Operand;
use crate::wave;

/// A row of keys in device memory, read as ordinals of which only the bits in `mask` count.
#[derive(Clone, Copy)]
pub(crate) struct RowOrdinals<W> {
    pub(crate) keys: Operand,
    pub(crate) row: u64,
    pub(crate) codec: Codec<W>,
    pub(crate) mask: W,
}

impl<W: Word> RowOrdinals<W> {
    /// # Safety
    ///
    /// The places must be in the row.
    pub(crate) unsafe fn at<const N: usize>(self, places: [u32; N]) -> [W; N] {
        // SAFETY: the caller vouches for the places.
        self.codec
            .each(unsafe { self.keys.gather(self.row, places) }, Codec::ordinal)
            .map(|ordinal| ordinal & self.mask)
    }
}

/// The merge of two sorted runs that lie side by side: `start..middle` on the left, and `middle..end` on the right.
#[derive(Clone, Copy)]
pub(crate) struct MergePath {
    pub(crate) start: u32,
    pub(crate) middle: u32,
    pub(crate) end: u32,
}

impl MergePath {
    /// The least and the greatest that the left run's next place can be, once the output has reached `place`.
    fn bounds(self, place: u32) -> (u32, u32) {
        (self.start.max(place.saturating_sub(self.end - self.middle)), place.min(self.middle))
    }

    /// The right run's next place, given those of the output and of the left run.
    pub(crate) fn right(self, place: u32, left: u32) -> u32 {
        self.middle + place - left
    }

    /// The left run's next place once the output has reached `place`. The wave's lanes probe for it together.
    pub(crate) unsafe fn split<W: Word>(self, place: u32, ordinals: RowOrdinals<W>) -> u32 {
        let (mut low, mut high) = self.bounds(place);
        while low < high {
            let step = (high - low).div_ceil(wave::SIZE);
            let probe = low + (wave::lane() + 1) * step - 1;
            let left = probe.min(high - 1);
            // SAFETY: within the bounds, both places are in their runs.
            let [own, other] = unsafe { ordinals.at([left, self.right(place, left) - 1]) };
            low += wave::ballot((probe < high) & (own <= other)).count_ones() * step;
            high = high.min(low + step - 1);
        }
        low
    }

    /// Merges `N` outputs from `place` on, in one thread, and returns the place that each comes from. Ties go to
    /// the left run.
    pub(crate) fn walk<W: Word, const N: usize>(self, place: u32, ordinal: impl Fn(u32) -> W) -> [u32; N] {
        let (mut left, mut high) = self.bounds(place);
        while left < high {
            let probe = (left + high) / 2;
            (left, high) =
                if ordinal(probe) <= ordinal(self.right(place, probe) - 1) { (probe + 1, high) } else { (left, probe) };
        }
        let mut right = self.right(place, left);
        let ordinal = |slot: u32| ordinal(slot.min(THREADS * N as u32 - 1));
        let (mut left_ordinal, mut right_ordinal) = (ordinal(left), ordinal(right));
        array::from_fn(|_| {
            let takes_left = (right >= self.end) | ((left < self.middle) & (left_ordinal <= right_ordinal));
            let source = if takes_left { left } else { right };
            let next = (source + 1, ordinal(source + 1));
            (left, left_ordinal) = if takes_left { next } else { (left, left_ordinal) };
            (right, right_ordinal) = if takes_left { (right, right_ordinal) } else { next };
            source
        })
    }
}
