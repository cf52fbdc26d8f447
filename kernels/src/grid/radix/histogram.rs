//! Counting each row's keys by digit, for one pass or for all at once.

use wavekit_shared::codec::Format;
use wavekit_shared::tuning::radix::{DIGIT_BITS, DIGITS};
use wavekit_shared::tuning::{THREADS, items};
use wavekit_shared::word::Word;

use super::digits::Ranking;
use super::{Column, Extent, count};
use crate::arch::global;
use crate::grid::plan::LongRows;
use crate::{Item, block};

const MAX_PASSES: u32 = u64::BITS / DIGIT_BITS;

macro_rules! entry_point {
    ($feature:literal, $name:ident, $word:ty) => {
        #[cfg(feature = $feature)]
        crate::kernel! {
            /// Adds to `histograms[long row][pass][digit]`. Each pass is a digit above the one before, up to `last_shift`.
            #[threads(THREADS, resident_blocks = 4)]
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
                let (keys, ranking) = (Column::new(keys, stride, Format(format).bytes()), Ranking::new(Format(format), mask));
                let shift = |pass: u32| (first_shift + pass * DIGIT_BITS).min(last_shift);
                // SAFETY: the host has checked the keys against the rows, and made room for the histograms.
                unsafe {
                    let rows = LongRows::new(plan, max_tiles, row_len, Extent::<N>::TILE_LEN);
                    count_tiles::<$word, N>(rows, keys, ranking, histograms, passes, shift);
                }
            }
        }
    };
}
entry_point!("radix", histogram, u32);
entry_point!("radix-wide", histogram_wide, u64);

/// Each block takes a stretch of tiles, and adds its counts to a row's when it leaves that row.
unsafe fn count_tiles<W: Word + Item, const N: usize>(
    rows: LongRows,
    keys: Column,
    ranking: Ranking<W>,
    histograms: *mut u32,
    passes: u32,
    shift: impl Fn(u32) -> u32,
) {
    let counters = block::shared!([[u32; DIGITS as usize]; MAX_PASSES as usize]).cast::<u32>();
    let own = |table: *mut u32, pass: u32| table.wrapping_add((pass * DIGITS + block::thread()) as usize);
    let share = rows.tiles.div_ceil(block::count());
    let tiles = block::index() * share..rows.tiles.min((block::index() + 1) * share);

    // SAFETY: barriers separate a thread's use of its own counters from the atomic counting.
    unsafe {
        (0..MAX_PASSES).for_each(|pass| own(counters, pass).write(0));
        block::sync();
        for tile in tiles.clone() {
            let tile_of_row = rows.tile(tile);
            let extent = Extent::<N>::new(tile_of_row);
            let keys: [W; N] = extent.load(keys);
            for pass in 0..passes {
                let digits = ranking.digits(keys, shift(pass));
                let counter = |index| counters.add((pass * DIGITS) as usize).add(digits.get(index) as usize);
                if extent.is_full() {
                    (0..N).for_each(|index| count(counter(index)));
                } else {
                    (0..N).for_each(|index| {
                        if extent.holds(index) {
                            count(counter(index));
                        }
                    });
                }
            }

            if tile + 1 == tiles.end || extent.start + extent.len == extent.row_len {
                let histogram = histograms.add(tile_of_row.long_row as usize * (passes * DIGITS) as usize);
                block::sync();
                for pass in 0..passes {
                    global::fetch_add(own(histogram, pass), own(counters, pass).replace(0));
                }
                block::sync();
            }
        }
    }
}
