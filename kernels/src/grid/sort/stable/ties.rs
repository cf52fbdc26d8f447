//! Ordering the keys whose digits tie.
//!
//! They are neighbours once the words are sorted. If they are few, they are compared in full: pair by pair, or by an [odd-even
//! fix-up](crate::block::odd_even_fixup). If too many tie, the network runs again for each digit's worth of the keys' bits,
//! the least significant first.

use wavekit_shared::word::Word;

use super::StableSort;
use crate::block::io::column::Column;
use crate::block::odd_even_fixup::odd_even_fixup;
use crate::{Item, Max, Min, Operator};

impl<C: Column, W: Word + Item, const N: usize> StableSort<C, W, N>
where
    Min: Operator<W>,
    Max: Operator<W>,
{
    /// The positions in the order of their keys, given the sorted words.
    pub(super) fn settle(&mut self, mut words: [u32; N], digits_are_exact: bool) -> [u32; N] {
        let is_settled = digits_are_exact || !self.has_ties(words) || self.settle_lone_ties(&mut words);
        let mut order = self.positions(words);
        if !is_settled && !odd_even_fixup(self.ordinals_at(order), &mut order, self.rows.pinned(), self.mailbox) {
            self.sort_by_every_digit(&mut order);
        }
        order
    }

    /// Whether any two neighbours among the sorted words differ only in position. Words of padding do not differ at
    /// all.
    fn has_ties(&self, words: [u32; N]) -> bool {
        let previous = self.mailbox.neighbours(words[0], words[N - 1]).0;
        let difference = |index: usize| words[index] ^ if index == 0 { previous } else { words[index - 1] };
        let closest = (0..N).map(|index| difference(index).wrapping_sub(1)).fold(u32::MAX, u32::min);
        self.mailbox.any(closest < self.stage.position_mask())
    }

    /// Settles the ties and returns true, if they are few and each is between only two words.
    fn settle_lone_ties(&mut self, words: &mut [u32; N]) -> bool {
        /// The most tied pairs that a thread may have. With more, an odd-even fix-up of all the keys is faster.
        const MOST: u32 = 4;

        let (rows, mask, codec, bits) = (self.rows.pinned(), self.stage.position_mask(), self.codec, self.mask);
        let next = self.mailbox.neighbours(words[0], words[0]).1;
        let tie = |index: usize| {
            u32::from(words[index] ^ if index + 1 < N { words[index + 1] } else { next } <= mask) << index
        };
        let in_rows = rows.before::<N>(rows.len.saturating_sub(1));
        let pairs = (0..N).map(tie).fold(0, |a, b| a | b) & in_rows;

        let previous = self.mailbox.neighbours(pairs, pairs).0 >> (N - 1);
        if self.mailbox.any(pairs & (pairs << 1 | previous) != 0 || pairs.count_ones() > MOST) {
            return false;
        }
        // SAFETY: the vote has ruled out pairs that overlap, and `in_rows` those with padding.
        unsafe { self.stage.order_pairs(words, pairs, |a, b| codec.ordinal(a) & bits < codec.ordinal(b) & bits) };
        true
    }

    /// A least-significant-digit radix sort, with the network as each pass. It is stable, so `order` may be any order
    /// that keeps ties as they were in the input.
    fn sort_by_every_digit(&mut self, order: &mut [u32; N]) {
        let mut plan = None;
        loop {
            let ordinals = self.ordinals_at(*order);
            // The span is measured only once. What is read beyond a row's end may be changed by another stream, and the
            // span with it.
            let (span, skipped) = plan.unwrap_or_else(|| {
                let span = self.span(ordinals);
                (span, span.bits.saturating_sub(1) / self.digit_bits() * self.digit_bits())
            });
            let mut words = self.words(ordinals.map(|ordinal| span.digit(ordinal, skipped)));
            self.sort(&mut words);
            *order = self.stage.permute(*order, self.positions(words));
            if skipped == 0 {
                return;
            }
            plan = Some((span, skipped - self.digit_bits()));
        }
    }

    fn ordinals_at(&mut self, order: [u32; N]) -> [W; N] {
        let keys = self.stage.gather_keys(order);
        self.ordinals(keys)
    }
}
