//! Choosing the digits that stand for a block's keys.
//!
//! If the keys differ in few enough bits, those bits are the digits, and no tie between digits hides an order. Otherwise the
//! digits are the keys' [fractions](crate::block::fractions). The leading bits in which the keys differ will do for those, in a
//! short row or where they are spread evenly.

use core::array;

use wavekit_shared::codec::Codec;
use wavekit_shared::word::Word;

use super::StableSort;
use crate::block::bucket_sort::{BucketSort, Counted};
use crate::block::fractions::{Quantiles, Resolution, interpolate, look_even};
use crate::block::io::column::Column;
use crate::{Item, Max, Min, Operator, block};

/// A digit at the top of a word, for each of a thread's keys.
pub(super) struct Digits<const N: usize> {
    pub(super) values: [u32; N],
    /// Whether keys that differ have digits that differ.
    pub(super) are_exact: bool,
}

/// The bits in which a block's ordinals differ.
#[derive(Clone, Copy)]
pub(super) struct Span<W> {
    least: W,
    greatest: W,
    unused_bits: u32,
    pub(super) bits: u32,
}

impl<W: Word> Span<W> {
    /// The 32 bits of an ordinal that follow the `skipped` highest of the span.
    pub(super) fn digit(self, ordinal: W, skipped: u32) -> u32 {
        (ordinal.wrapping_sub(self.least) << (self.unused_bits + skipped)).align()
    }
}

impl<C: Column, W: Word + Item, const N: usize> StableSort<C, W, N>
where
    Min: Operator<W>,
    Max: Operator<W>,
{
    /// The digits for a bitonic sort.
    pub(super) fn digits(&self, keys: [W; N]) -> Digits<N> {
        let ordinals = self.ordinals(keys);
        let span = self.span(ordinals);
        let (leading_bits, are_exact) = (|ordinal| span.digit(ordinal, 0), span.bits <= self.digit_bits());
        let needs_sample = self.rows.row_slots() > self.shape.sample_above
            && !are_exact
            && !look_even(ordinals.map(leading_bits), self.rows, self.mailbox);
        Digits {
            values: if needs_sample { self.sample(ordinals, span) } else { ordinals.map(leading_bits) },
            are_exact,
        }
    }

    /// The digits for a bucket sort, which has then counted them. The keys must be in the tile, which it leaves free.
    pub(super) fn digits_in_buckets(
        &self,
        keys: [W; N],
        bucket_sort: BucketSort<N>,
    ) -> (Digits<N>, Option<Counted<N>>) {
        // Reading the keys from the tile again is cheaper than keeping them in registers.
        // SAFETY: only keys of up to 32 bits go into buckets, and counting does not use the tile.
        let ordinals_again = || self.ordinals(unsafe { self.stage.keys_again() }.map(u32::align));
        // Words that share a digit are ordered by position, so they must share a bucket.
        let truncated = |fractions: [u32; N]| fractions.map(|fraction| fraction & !self.stage.position_mask());

        let ordinals = self.ordinals(keys);
        let span = self.span(ordinals);
        let by_line = self.on_line(keys.map(W::align), ordinals, span).map(truncated);
        let by_line = by_line.and_then(|fractions| Some((fractions, bucket_sort.count_if_even(fractions)?)));
        let (fractions, counted) = by_line.unwrap_or_else(|| {
            let fractions = truncated(self.sample(ordinals_again(), span));
            (fractions, bucket_sort.count(fractions))
        });
        let are_exact = span.bits <= self.digit_bits();
        let mut values = fractions;
        if are_exact {
            values = ordinals_again().map(|ordinal| span.digit(ordinal, 0));
            block::sync();
        }
        (Digits { values, are_exact }, Some(counted))
    }

    pub(super) fn span(&self, ordinals: [W; N]) -> Span<W> {
        let (least, greatest) = self.mailbox.range(ordinals);
        let unused_bits = greatest.wrapping_sub(least).leading_zeros().min(W::BITS - 1);
        Span { least, greatest, unused_bits, bits: self.format.bits().saturating_sub(unused_bits) }
    }

    /// The fractions on a line, if they look even.
    fn on_line(&self, mut keys: [u32; N], ordinals: [W; N], span: Span<W>) -> Option<[u32; N]> {
        let codec = Codec::new(self.format);
        let (mut codes, mut range) = (ordinals.map(W::align), (span.least.align(), span.greatest.align()));

        // Keys of few bits have many copies, which would crowd their buckets. So each key's progress through its row extends
        // it with further bits. A float keeps its own bits in place, and so nearly keeps its value.
        let whole = Span { least: W::ZERO, greatest: W::MAX, unused_bits: 0, bits: self.format.bits() };
        let frame = if self.format.is_float() { whole } else { span };
        if frame.bits <= self.digit_bits() {
            let (spare, (progress, step)) = (u32::MAX >> frame.bits, self.rows.progress::<N>(u32::BITS - frame.bits));
            let extend = |ordinal, bits: u32| (frame.digit(ordinal, 0) & !spare) + bits;
            codes = array::from_fn(|index| extend(ordinals[index], progress + index as u32 * step));
            (keys, range) = (codec.each(codes, Codec::key_of), (extend(span.least, 0), extend(span.greatest, spare)));
        }

        // SAFETY: the range holds the block's codes.
        unsafe { interpolate(self.format, keys, codes, range, |code| codec.key_of(code)) }
            .filter(|&fractions| look_even(fractions, self.rows, self.mailbox))
    }

    /// The fractions by the quantiles of a sample.
    fn sample(&self, ordinals: [W; N], span: Span<W>) -> [u32; N] {
        // SAFETY: the rows are long, nothing else uses the memory after the tile, and the span holds the block's ordinals.
        unsafe {
            let ordinal_at = |slot| self.codec.ordinal(self.stage.key(slot)) & self.mask;
            Quantiles::new(self.shape, self.rows, Resolution::Fine, (span.least, span.greatest), ordinal_at)
                .fractions(ordinals)
        }
    }
}
