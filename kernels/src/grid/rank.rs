//! Stable sorting of rows: with indices or values, or with 64-bit keys.
//!
//! The network never carries pairs. It sorts single words that hold a key's position below as many of its leading bits
//! as fit, so it is stable and as fast as for keys alone. The sorted positions then gather each output.
//!
//! Leading bits are counted from the block's least key to its greatest, and usually settle the order. The few keys that
//! they leave tied are neighbours, and are [polished](polish). If there are too many, the network runs again for each
//! digit of the keys, the least significant first.

use core::array;

use wavekit_shared::codec::{Codec, Format};
use wavekit_shared::tuning::{MAX_ROW_LEN, RowSort};
use wavekit_shared::word::Word;

use super::column::{Column, Half};
use super::polish::polish;
use super::rows::Rows;
use super::scratch::Scratch;
use crate::block::{self, Tile};
use crate::{Ascending, Item, arch, wave};

macro_rules! entry_point {
    ($feature:literal, $name:ident, $word:ty, $shape:expr) => {
        #[cfg(feature = $feature)]
        crate::kernel! {
            /// The launch has the tuned shape. Any output may be null, or be its own input.
            #[threads($shape.threads(MAX_ROW_LEN))]
            unsafe fn $name(
                keys: *const u8,
                values: *const u8,
                stride: u64,
                sorted_keys: *mut u8,
                sorted_keys_stride: u64,
                sorted_values: *mut u8,
                sorted_values_stride: u64,
                indices: *mut u8,
                indices_stride: u64,
                total_rows: u64,
                len: u32,
                rows_per_block: u32,
                format: u32,
                value_bytes: u32,
            ) {
                let (rows, format) = (Rows::of_block(total_rows, len, rows_per_block), Format(format));
                let value_bytes = if value_bytes == 8 && <$word>::BITS == 64 { 8 } else { 4 };
                let output = |start: *mut u8, stride, bytes| {
                    (!start.is_null()).then(|| Column::new(start, stride, bytes, rows))
                };
                const { assert!(2 * size_of::<($word, u32)>() <= $shape.scratch_bytes as usize) };
                // SAFETY: the host has checked the operands against the rows.
                unsafe {
                    let keys = Column::new(keys, stride, format.bytes(), rows);
                    let mut ranker = Ranker::<$word, { $shape.items as usize }>::new(keys, rows, format);
                    let order = ranker.order::<{ $shape.threads(MAX_ROW_LEN) }>();
                    if let Some(output) = output(sorted_keys, sorted_keys_stride, format.bytes()) {
                        let keys = ranker.gather_keys(order);
                        ranker.store(output, keys);
                    }
                    if let Some(output) = output(sorted_values, sorted_values_stride, value_bytes) {
                        let values = ranker.gather(Column::new(values, stride, value_bytes, rows), false, order);
                        ranker.store(output, values);
                    }
                    if let Some(output) = output(indices, indices_stride, 4) {
                        ranker.store(output, order.map(|position| rows.locate(position).1));
                    }
                }
            }
        }
    };
}
entry_point!("rank", rank, u32, RowSort::RANK);
entry_point!("rank-wide", rank_wide, u64, RowSort::RANK_WIDE);

/// One block's sort, with `N` keys a thread and no element wider than `W`.
///
/// A *position* counts slots from the start of a *segment*: a row, or a thread's slots if those are more. Every
/// position that is ever made lies in its segment, that of padding too.
struct Ranker<W, const N: usize> {
    keys: Column,
    rows: Rows,
    format: Format,
    codec: Codec<W>,
    tile: Tile<u32, N>,
    scratch: Scratch,
    /// Whether the tile still holds the keys, or their high halves.
    keys_in_tile: bool,
    position_bits: u32,
}

impl<W: Word + Item, const N: usize> Ranker<W, N> {
    /// # Safety
    ///
    /// `keys` must be readable, and shared memory must have room for the tile and then the scratch.
    unsafe fn new(keys: Column, rows: Rows, format: Format) -> Self {
        let memory = block::shared_memory();
        let scratch = memory.wrapping_add(Tile::<u32, N>::bytes(block::threads()) as usize);
        // SAFETY: the caller vouches for the memory.
        let (tile, scratch) = unsafe { (Tile::new(memory), Scratch::new(scratch)) };
        let position_bits = rows.levels.max(N.ilog2());
        Self { keys, rows, format, codec: Codec::new(format), tile, scratch, keys_in_tile: false, position_bits }
    }

    /// The position of the key that belongs in each of this thread's slots.
    fn order<const MAX_THREADS: u32>(&mut self) -> [u32; N] {
        let mut ranks = self.load_keys().map(|key| self.codec.rank(key));
        let (least, greatest) = self.range(ranks);
        let unused_bits = greatest.wrapping_sub(least).leading_zeros().min(W::BITS - 1);
        let digit = |rank: W, skipped_bits| (rank.wrapping_sub(least) << (unused_bits + skipped_bits)).align();
        let (bits, digit_bits) = (self.format.bits().saturating_sub(unused_bits), u32::BITS - self.position_bits);

        // One loop serves the first attempt and the passes after it, so that there is one copy of the network.
        let (mut order, mut skipped_bits, mut first_attempt) = ([0; N], 0, true);
        loop {
            let words = self.sort::<MAX_THREADS>(ranks.map(|rank| digit(rank, skipped_bits)));
            let moves = words.map(|word| word & self.position_mask());
            if first_attempt && (bits <= digit_bits || !self.has_ties(words)) {
                return moves;
            }
            order = if first_attempt { moves } else { self.permute(order, moves) };
            if !first_attempt && skipped_bits == 0 {
                return order;
            }

            ranks = self.gather_keys(order).map(|key| self.codec.rank(key));
            if first_attempt && polish(&mut ranks, &mut order, self.rows.pinned(), self.scratch) {
                return order;
            }
            skipped_bits = if first_attempt { (bits - 1) / digit_bits * digit_bits } else { skipped_bits - digit_bits };
            first_attempt = false;
        }
    }

    /// The least and the greatest rank in the block.
    fn range(&self, ranks: [W; N]) -> (W, W) {
        let widen = |a: (W, W), b: (W, W)| (a.0.min(b.0), a.1.max(b.1));
        self.scratch.reduce(ranks.map(|rank| (rank, rank)).into_iter().fold((W::MAX, W::ZERO), widen), widen)
    }

    /// Replaces the low bits of each digit with its position, and sorts each row.
    fn sort<const MAX_THREADS: u32>(&mut self, digits: [u32; N]) -> [u32; N] {
        let (rows, mask) = (self.rows.pinned(), self.position_mask());
        let first = arch::pin((block::thread() * N as u32) & mask);
        let mut words = array::from_fn(|index| (digits[index] & !mask) + first + index as u32);
        rows.pad(&mut words);
        self.keys_in_tile &= self.rows.pitch() <= wave::SIZE * N as u32;
        block::sync();
        block::sort_runs::<MAX_THREADS, _, _>(&mut words, rows.pitch(), self.tile, Ascending);
        words
    }

    /// Whether any two neighbours among the sorted words differ only in position. Words of padding do not differ at all.
    fn has_ties(&self, words: [u32; N]) -> bool {
        let previous = self.scratch.neighbours(words[0], words[N - 1]).0;
        let difference = |index: usize| words[index] ^ if index == 0 { previous } else { words[index - 1] };
        let closest = (0..N).map(|index| difference(index).wrapping_sub(1)).fold(u32::MAX, u32::min);
        self.scratch.any(closest < self.position_mask())
    }

    fn position_mask(&self) -> u32 {
        (1 << self.position_bits) - 1
    }

    /// This thread's keys, as they lie in memory.
    fn load_keys(&mut self) -> [W; N] {
        // SAFETY: the thread's own slots are in the tile, which `halves` has filled.
        self.halves(self.keys, true, |tile| unsafe { tile.read_blocked(block::thread()) })
    }

    fn gather_keys(&mut self, order: [u32; N]) -> [W; N] {
        // SAFETY: `new`'s caller vouched for the keys.
        unsafe { self.gather(self.keys, true, order) }
    }

    /// The elements of `column` at the positions in `order`.
    ///
    /// # Safety
    ///
    /// The column must be readable.
    unsafe fn gather(&mut self, column: Column, is_keys: bool, order: [u32; N]) -> [W; N] {
        let segment = self.segment();
        // SAFETY: positions lie in their segment, which `halves` has filled.
        self.halves(column, is_keys, |_| order.map(|position| unsafe { segment.read(position) }))
    }

    /// Brings each half of a column into the tile in turn, and joins what `read` takes from there.
    fn halves(&mut self, column: Column, is_keys: bool, read: impl Fn(Tile<u32, N>) -> [u32; N]) -> [W; N] {
        let fill = |half| {
            block::sync();
            // SAFETY: the barrier has freed the tile, and callers vouch for the column.
            unsafe { column.load::<W, N>(half, self.tile) };
            block::sync();
        };
        if !(is_keys && self.keys_in_tile) {
            fill(Half::High);
        }
        let (high, mut low) = (read(self.tile), [0; N]);
        if column.is_wide::<W>() {
            fill(Half::Low);
            low = read(self.tile);
        }
        self.keys_in_tile = is_keys && !column.is_wide::<W>();
        array::from_fn(|index| Half::join(high[index], low[index]))
    }

    /// The entries of the block's `order` at the positions in `moves`.
    fn permute(&mut self, order: [u32; N], moves: [u32; N]) -> [u32; N] {
        self.keys_in_tile = false;
        block::sync();
        // SAFETY: each thread writes its own slots between the barriers, and positions lie in their segment.
        unsafe {
            self.tile.write_blocked(order);
            block::sync();
            moves.map(|position| self.segment().read(position))
        }
    }

    /// # Safety
    ///
    /// The column must be writable, and the block must have read all that it needs of it.
    unsafe fn store<E: Word>(&mut self, column: Column, items: [E; N]) {
        self.keys_in_tile = false;
        block::sync();
        // SAFETY: the barrier has freed the tile, and the caller vouches for the column.
        unsafe { column.store(items, self.tile) }
    }

    /// The part of the tile that this thread's positions count from.
    fn segment(&self) -> Tile<u32, N> {
        self.tile.offset((block::thread() * N as u32) & !self.position_mask())
    }
}
