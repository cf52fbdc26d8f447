//! Stable sorting of rows that fit a block: with indices or values, or with 64-bit keys.
//!
//! This is a tag sort, which never moves pairs. It sorts single words, each of which holds a key's position below as
//! many of the key's leading bits as fit. So it is stable, and as fast as a sort of keys alone. The sorted positions
//! then gather each output.
//!
//! Those leading bits, the *digit*, span the block's least key to its greatest, and usually settle the order. The few
//! keys that the digit leaves tied are neighbours, and are compared in full: pair by pair, or by an [odd-even
//! fix-up](crate::block::odd_even_fixup). If too many tie, the network runs again for each digit of the keys, the least
//! significant first.
//!
//! For example, a row of 4,096 needs 12 bits for a position, which leaves 20 for the digit. Keys below 1,000,000 fit
//! the digit whole. Among random 32-bit keys, about 8 pairs tie.

use core::array;

use wavekit_shared::abi::sort as abi;
use wavekit_shared::codec::{Codec, Format};
use wavekit_shared::tuning::sort::{MAX_ROW_LEN, RowSort};
use wavekit_shared::word::Word;

use crate::block::bucket_sort::{BucketSort, Interpolator};
use crate::block::io::column::{Column, Dense, Ragged, Strided};
use crate::block::io::stage::Stage;
use crate::block::mailbox::Mailbox;
use crate::block::odd_even_fixup::odd_even_fixup;
use crate::block::rows::TileRows;
use crate::block::{self, Tile, bitonic};
use crate::grid::common::entry::{Either, Unsigned, entry_points};
use crate::grid::common::segments::SegmentPlan;
use crate::{Item, Max, Min, Operator, arch};

entry_points! {
    #[threads(VARIANT.shape.max_threads, resident_blocks = VARIANT.shape.resident_threads / VARIANT.shape.max_threads)]
    unsafe fn [rank, rank_20, rank_28, rank_wide](arguments: abi::Stable) {
        type W = Unsigned<{ VARIANT.width.bits() }>;
        type C = Either<{ VARIANT.is_slim }, Dense, Strided>;
        const ITEMS: usize = VARIANT.shape.items as usize;
        const { assert!(2 * size_of::<(W, u32)>() <= VARIANT.shape.scratch_bytes as usize) };
        let abi::Stable {
            keys, values, stride, sorted_keys, sorted_values, indices, rows, format, mask, value_bytes, runs, kept,
        } = arguments;
        let rows = TileRows::of_block::<ITEMS>(rows.total, rows.len, rows.pitch, rows.per_block, runs);
        let column = |(start, stride), bytes| C::new(start, stride, bytes, rows);
        let output = |(start, stride), bytes| C::new(start, stride, bytes, rows.cut(kept));
        let outputs = [sorted_keys, sorted_values, indices];
        let outputs = outputs.map(|to| (!to.start.is_null()).then_some((to.start.cast_const(), to.stride)));
        // SAFETY: the host has checked the operands against the rows.
        unsafe {
            let keys = column((keys, stride), format.bytes());
            StableSort::<_, W, ITEMS>::new(VARIANT.shape, keys, rows, format, mask)
                .run(column, output, (values, stride), value_bytes, outputs);
        }
    }
}

entry_points! {
    #[threads(
        VARIANT.shape.threads(MAX_ROW_LEN),
        resident_blocks = VARIANT.shape.resident_threads / VARIANT.shape.threads(MAX_ROW_LEN)
    )]
    unsafe fn [ragged_rank, ragged_rank_wide](arguments: abi::SegmentedStable) {
        type W = Unsigned<{ VARIANT.width.bits() }>;
        const ITEMS: usize = VARIANT.shape.items as usize;
        let abi::SegmentedStable {
            keys, values, sorted_keys, sorted_values, indices, classes, format, mask, value_bytes,
        } = arguments;
        let abi::Classes { segments, first, end } = classes;
        let outputs = [sorted_keys, sorted_values, indices];
        let outputs = outputs.map(|start| (!start.is_null()).then_some(start.cast_const()));
        // SAFETY: the plan is whole, and keeps segments within the operands.
        unsafe {
            SegmentPlan::new(segments.plan, segments.offsets).for_batches(first..end, ITEMS, |rows, start| {
                let column = |elements, bytes| Ragged::new(elements, bytes, start, rows);
                let keys = column(keys, format.bytes());
                StableSort::<_, W, ITEMS>::new(VARIANT.shape, keys, rows, format, mask)
                    .run(column, column, values, value_bytes, outputs);
            });
        }
    }
}

/// One block's sort, with `N` keys a thread and no element wider than `W`.
struct StableSort<C, W, const N: usize> {
    shape: RowSort,
    rows: TileRows,
    format: Format,
    codec: Codec<W>,
    /// The bits of an ordinal that count.
    mask: W,
    stage: Stage<C, N>,
    mailbox: Mailbox,
}

/// The bits in which a block's ordinals differ.
#[derive(Clone, Copy)]
struct Span<W> {
    least: W,
    unused_bits: u32,
    bits: u32,
}

impl<W: Word> Span<W> {
    /// The 32 bits of an ordinal that follow the `skipped` highest of the span.
    fn digit(self, ordinal: W, skipped: u32) -> u32 {
        (ordinal.wrapping_sub(self.least) << (self.unused_bits + skipped)).align()
    }
}

impl<C: Column, W: Word + Item, const N: usize> StableSort<C, W, N>
where
    Min: Operator<W>,
    Max: Operator<W>,
{
    /// # Safety
    ///
    /// `keys` must be readable, and the block must have the shape of `shape`.
    unsafe fn new(shape: RowSort, keys: C, rows: TileRows, format: Format, mask: u64) -> Self {
        // SAFETY: the caller vouches for the keys and the shared memory.
        let (stage, mailbox) =
            unsafe { (Stage::new(Tile::of_any_shape(block::shared_memory()), keys, rows), Mailbox::new(shape)) };
        Self { shape, rows, format, codec: Codec::new(format), mask: W::from_top(mask), stage, mailbox }
    }

    /// Sorts, and writes whichever there are of the sorted keys, the sorted values and the indices.
    ///
    /// # Safety
    ///
    /// `input` and `output` must make valid columns of these operands, given the size of their elements.
    unsafe fn run<O>(
        mut self,
        input: impl Fn(O, u32) -> C,
        output: impl Fn(O, u32) -> C,
        values: O,
        value_bytes: u32,
        outputs: [Option<O>; 3],
    ) {
        let value_bytes = if value_bytes == 8 && W::BITS == 64 { 8 } else { 4 };
        let (order, [sorted_keys, sorted_values, indices]) = (self.order(), outputs);
        // SAFETY: the caller vouches for the columns, and each is read whole before it is written.
        unsafe {
            if let Some(to) = sorted_keys {
                let keys = self.stage.gather_keys::<W>(order);
                self.stage.store(output(to, self.format.bytes()), keys);
            }
            if let Some(to) = sorted_values {
                let values = self.stage.gather::<W>(input(values, value_bytes), order);
                self.stage.store(output(to, value_bytes), values);
            }
            if let Some(to) = indices {
                self.stage.store(output(to, 4), self.places(order));
            }
        }
    }

    /// The position of the key that belongs in each of this thread's slots.
    fn order(&mut self) -> [u32; N] {
        let keys = self.stage.keys::<W>();
        let (mut words, mut exact) = (keys.map(W::align), false);
        if !self.try_bucket_sort(&mut words) {
            // Reader the keys from the tile again is cheaper than keeping them in registers.
            // SAFETY: a bucket sort that gives up leaves the tile alone.
            let keys = if W::BITS == 32 { unsafe { self.stage.keys_again() }.map(u32::align) } else { keys };
            let ordinals = masked(self.codec.each(keys, Codec::ordinal), self.mask);
            let span = self.span(ordinals);
            (words, exact) =
                (self.sort(ordinals.map(|ordinal| span.digit(ordinal, 0))), span.bits <= self.digit_bits());
        }
        let settled = exact || !self.has_ties(words) || self.settle_lone_ties(&mut words);
        let mut order = self.positions(words);
        if !settled && !odd_even_fixup(self.ordinals(order), &mut order, self.rows.pinned(), self.mailbox) {
            self.sort_by_every_digit(&mut order);
        }
        order
    }

    /// Replaces the keys with sorted words and returns true, if the keys are spread evenly enough for the bucket sort.
    /// Otherwise it returns false, and `words` holds nothing of use.
    fn try_bucket_sort(&mut self, words: &mut [u32; N]) -> bool {
        // SAFETY: the block has this shape.
        let Some(bucket_sort) = (unsafe { BucketSort::new(self.shape, self.rows) }) else { return false };
        let codec = Codec::new(self.format);
        let ordinals = masked(codec.each(*words, Codec::ordinal), self.mask.align());
        let Some(interpolator) =
            Interpolator::new(self.format, self.mailbox.range::<u32, N>(ordinals), |ordinal| codec.key_of(ordinal))
        else {
            return false;
        };
        // SAFETY: the interpolator spans the block's keys.
        *words = self.words(unsafe { interpolator.fractions(*words, ordinals) });
        let digits = words.map(|word| word & !self.stage.position_mask());
        self.stage.lend(|tile| bucket_sort.sort(words, digits, tile))
    }

    /// A least-significant-digit radix sort, with the network as each pass. It is stable, so `order` may be any order
    /// that keeps ties as they were in the input.
    fn sort_by_every_digit(&mut self, order: &mut [u32; N]) {
        let mut plan = None;
        loop {
            let ordinals = self.ordinals(*order);
            // The span is measured only once. What is read beyond a row's end may be changed by another stream, and the
            // span with it.
            let (span, skipped) = plan.unwrap_or_else(|| {
                let span = self.span(ordinals);
                (span, span.bits.saturating_sub(1) / self.digit_bits() * self.digit_bits())
            });
            let words = self.sort(ordinals.map(|ordinal| span.digit(ordinal, skipped)));
            *order = self.stage.permute(*order, self.positions(words));
            if skipped == 0 {
                return;
            }
            plan = Some((span, skipped - self.digit_bits()));
        }
    }

    /// Sorts words with these digits by the network.
    fn sort(&mut self, digits: [u32; N]) -> [u32; N] {
        let (mut words, rows) = (self.words(digits), self.rows.pinned());
        self.stage.lend(|tile| {
            let needs_tile = bitonic::needs_tile::<N>(rows);
            if needs_tile {
                block::sync();
            }
            bitonic::sort(&mut words, rows, tile);
            needs_tile
        });
        words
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

    /// Replaces the low bits of each digit with its position.
    fn words(&self, digits: [u32; N]) -> [u32; N] {
        let (rows, mask) = (self.rows.pinned(), self.stage.position_mask());
        let first = arch::pin(rows.own_place::<N>());
        let mut words = array::from_fn(|index| (digits[index] & !mask) + first + index as u32);
        rows.replace_padding(&mut words, |_| !mask | self.stage.last_position());
        words
    }

    fn positions(&self, words: [u32; N]) -> [u32; N] {
        words.map(|word| word & self.stage.position_mask())
    }

    /// The places in their rows of these positions.
    fn places(&self, positions: [u32; N]) -> [u32; N] {
        // A position differs from its place only where rows share a thread, and their pitch divides `N`.
        let mask = (1 << self.rows.levels()) - 1;
        positions.map(|position| if N.is_power_of_two() { position & mask } else { self.rows.locate(position).1 })
    }

    fn digit_bits(&self) -> u32 {
        u32::BITS - self.stage.position_bits()
    }

    fn ordinals(&mut self, order: [u32; N]) -> [W; N] {
        let keys = self.stage.gather_keys(order);
        masked(self.codec.each(keys, Codec::ordinal), self.mask)
    }

    fn span(&self, ordinals: [W; N]) -> Span<W> {
        let (least, greatest) = self.mailbox.range(ordinals);
        let unused_bits = greatest.wrapping_sub(least).leading_zeros().min(W::BITS - 1);
        Span { least, unused_bits, bits: self.format.bits().saturating_sub(unused_bits) }
    }
}

fn masked<W: Word + Item, const N: usize>(ordinals: [W; N], mask: W) -> [W; N] {
    // Hiding the result keeps this a branch, so that the usual sort by all bits skips the masking.
    if mask == W::MAX { ordinals } else { ordinals.map(|ordinal| (ordinal & mask).map_words(arch::hide)) }
}
