//! Counting each row's keys by digit, for one pass or for all at once.

use wavekit_shared::codec::Format;
use wavekit_shared::tuning::radix::{DIGIT_BITS, DIGITS};
use wavekit_shared::tuning::{THREADS, items};
use wavekit_shared::word::Word;

use crate::block::histogram::Histogram;
use crate::block::io::extent::Extent;
use crate::block::io::operand::Operand;
use crate::block::radix_rank::digits::{SortBits, bits_from};
use crate::grid::common::segments::LongRows;
use crate::{Item, block};

macro_rules! entry_point {
    ($name:ident, $word:ty) => {
        crate::kernel! {
            /// Adds to `histograms[long row][pass][digit]`. Each pass is a digit above the one before, up to `last_shift`.
            #[threads(THREADS, resident_blocks = 3)]
            unsafe fn $name(
                keys: *const u8,
                stride: u64,
                plan: *mut u8,
                max_tiles: u32,
                row_len: u32,
                histograms: *mut u32,
                passes: u32,
                first_shift: u32,
                last_shift: u32,
                format: u32,
                mask: u64,
            ) {
                const N: usize = items(size_of::<$word>());
                let (keys, sort_bits) = (Operand::new(keys, stride, Format(format).bytes()), SortBits::new(Format(format), mask));
                let shift = |pass: u32| (first_shift + pass * DIGIT_BITS).min(last_shift);
                // SAFETY: the host has checked the keys against the rows, and made room for the histograms.
                unsafe {
                    let rows = LongRows::new(plan, max_tiles, row_len, Extent::<N>::TILE_LEN);
                    count_tiles::<$word, N>(rows, keys, sort_bits, histograms, passes, shift);
                }
            }
        }
    };
}
entry_point!(histogram, u32);
entry_point!(histogram_wide, u64);

/// Each block takes a stretch of tiles, and adds its counts to a row's when it leaves that row.
unsafe fn count_tiles<W: Word + Item, const N: usize>(
    rows: LongRows,
    keys: Operand,
    sort_bits: SortBits<W>,
    histograms: *mut u32,
    passes: u32,
    shift: impl Fn(u32) -> u32,
) {
    let share = rows.tiles.div_ceil(block::count());
    let tiles = block::index() * share..rows.tiles.min((block::index() + 1) * share);
    if tiles.is_empty() {
        return;
    }
    // SAFETY: the caller vouches for the keys and the histograms, and the launch for the shared memory.
    unsafe {
        let counts = Histogram::<W>::new(passes);
        for tile in tiles.clone() {
            let tile_of_row = rows.tile(tile);
            let extent = Extent::<N>::new(tile_of_row);
            let ordinals = sort_bits.ordinals::<N>(extent.load(keys));
            for pass in 0..passes {
                let count =
                    |index: usize, amount| counts.add(pass, bits_from(ordinals[index], shift(pass)) % DIGITS, amount);
                if extent.is_full() {
                    (0..N).for_each(|index| count(index, 1));
                } else {
                    let extent = extent.pinned();
                    (0..N).for_each(|index| count(index, extent.holds(index).into()));
                }
            }
            let ends_row = extent.start + extent.len == extent.row_len;
            if ends_row || tile + 1 == tiles.end || (tile + 1).is_multiple_of(Histogram::<W>::MAX_TILES) {
                counts.flush(histograms.add(tile_of_row.long_row as usize * (passes * DIGITS) as usize));
            }
        }
    }
}
