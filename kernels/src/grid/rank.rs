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
use super::deal::{Dealer, Ruler};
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
                    let mut ranker = Ranker::<$word, { $shape.items as usize }>::new($shape, keys, rows, format);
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
    dealer: Option<Dealer<N>>,
    /// Whether the tile still holds the keys, or their high halves.
    keys_in_tile: bool,
    position_bits: u32,
}

impl<W: Word + Item, const N: usize> Ranker<W, N> {
    /// # Safety
    ///
    /// `keys` must be readable, and the block must have the shape of `shape`.
    unsafe fn new(shape: RowSort, keys: Column, rows: Rows, format: Format) -> Self {
        // SAFETY: the caller vouches for the shared memory.
        let (tile, scratch) = unsafe { (Tile::new(block::shared_memory()), Scratch::new(shape)) };
        // SAFETY: likewise.
        let dealer = unsafe { Dealer::new(shape, rows, tile) };
        let (codec, position_bits) = (Codec::new(format), rows.levels.max(N.ilog2()));
        Self { keys, rows, format, codec, tile, scratch, dealer, keys_in_tile: false, position_bits }
    }

    /// The position of the key that belongs in each of this thread's slots.
    fn order<const MAX_THREADS: u32>(&mut self) -> [u32; N] {
        let keys = self.load_keys();
        let mut ranks = keys.map(|key| self.codec.rank(key));
        let (least, greatest) = self.scratch.range(ranks);
        let unused_bits = greatest.wrapping_sub(least).leading_zeros().min(W::BITS - 1);
        let digit = |rank: W, skipped_bits| (rank.wrapping_sub(least) << (unused_bits + skipped_bits)).align();
        let (bits, digit_bits) = (self.format.bits().saturating_sub(unused_bits), u32::BITS - self.position_bits);

        let (mut words, mut dealt) = ([0; N], false);
        if let Some(dealer) = self.dealer
            && let Some(ruler) = self.ruler(least, greatest)
        {
            // SAFETY: the ruler spans the block's keys.
            words = self.words(unsafe { ruler.places(keys.map(W::align), ranks.map(W::align)) });
            let digits = words.map(|word| word & !self.position_mask());
            dealt = dealer.sort(&mut words, digits);
            if dealt {
                self.keys_in_tile = false;
            } else {
                // Cheaper than keeping them in registers.
                ranks = self.load_keys().map(|key| self.codec.rank(key));
            }
        }
        if !dealt {
            words = self.sort::<MAX_THREADS>(ranks.map(|rank| digit(rank, 0)));
        }
        let mut order = words.map(|word| word & self.position_mask());
        if (!dealt && bits <= digit_bits) || !self.has_ties(words) {
            return order;
        }
        if polish(self.gather_ranks(order), &mut order, self.rows.pinned(), self.scratch) {
            return order;
        }
        let mut skipped_bits = (bits - 1) / digit_bits * digit_bits;
        loop {
            let digits = self.gather_ranks(order).map(|rank| digit(rank, skipped_bits));
            let moves = self.sort::<MAX_THREADS>(digits).map(|word| word & self.position_mask());
            order = self.permute(order, moves);
            let Some(fewer) = skipped_bits.checked_sub(digit_bits) else { return order };
            skipped_bits = fewer;
        }
    }

    fn ruler(&self, least: W, greatest: W) -> Option<Ruler> {
        Ruler::new(self.format, (least.align(), greatest.align()), |rank| self.codec.unrank(rank.align()).align())
    }

    /// Sorts words with these digits by the network.
    fn sort<const MAX_THREADS: u32>(&mut self, digits: [u32; N]) -> [u32; N] {
        let (mut words, pitch) = (self.words(digits), self.rows.pinned().pitch());
        self.keys_in_tile &= pitch <= wave::SIZE * N as u32;
        block::sync();
        block::sort_runs::<MAX_THREADS, _, _>(&mut words, pitch, self.tile, Ascending);
        words
    }

    /// Replaces the low bits of each digit with its position.
    fn words(&self, digits: [u32; N]) -> [u32; N] {
        let mask = self.position_mask();
        let first = arch::pin((block::thread() * N as u32) & mask);
        let mut words = array::from_fn(|index| (digits[index] & !mask) + first + index as u32);
        self.rows.pinned().pad(&mut words);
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

    fn gather_ranks(&mut self, order: [u32; N]) -> [W; N] {
        self.gather_keys(order).map(|key| self.codec.rank(key))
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
