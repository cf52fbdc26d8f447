//! Counting each row's keys by digit, for one pass or for all at once.

use core::marker::PhantomData;

use wavekit_shared::codec::Format;
use wavekit_shared::tuning::radix::{DIGIT_BITS, DIGITS, HISTOGRAM_SHARED_BYTES};
use wavekit_shared::tuning::{THREADS, items, tile_len};
use wavekit_shared::word::Word;

use super::digits::{Ranking, bits_from};
use super::{Extent, add_shared};
use crate::arch::{self, global};
use crate::grid::operand::Operand;
use crate::grid::plan::LongRows;
use crate::{Item, block};

macro_rules! entry_point {
    ($feature:literal, $name:ident, $word:ty) => {
        #[cfg(feature = $feature)]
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
                let (keys, ranking) = (Operand::new(keys, stride, Format(format).bytes()), Ranking::new(Format(format), mask));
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
    keys: Operand,
    ranking: Ranking<W>,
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
        let counters = Counters::<W>::new(passes);
        for tile in tiles.clone() {
            let tile_of_row = rows.tile(tile);
            let extent = Extent::<N>::new(tile_of_row);
            let ranks = ranking.ranks::<N>(extent.load(keys));
            for pass in 0..passes {
                let count =
                    |index: usize, amount| counters.add(pass, bits_from(ranks[index], shift(pass)) % DIGITS, amount);
                if extent.is_full() {
                    (0..N).for_each(|index| count(index, 1));
                } else {
                    let extent = extent.pinned();
                    (0..N).for_each(|index| count(index, extent.holds(index).into()));
                }
            }
            let ends_row = extent.start + extent.len == extent.row_len;
            if ends_row || tile + 1 == tiles.end || (tile + 1).is_multiple_of(Counters::<W>::MAX_TILES) {
                counters.flush(histograms.add(tile_of_row.long_row as usize * (passes * DIGITS) as usize));
            }
        }
    }
}

/// A block's counts, as `[pair of passes][digit][copy]`. Each word has 16 bits for either pass.
///
/// Lanes count in different copies, and so in different banks, whatever their digits are.
#[derive(Clone, Copy)]
struct Counters<W> {
    passes: u32,
    word: PhantomData<W>,
}

impl<W: Word> Counters<W> {
    const COPIES: u32 = HISTOGRAM_SHARED_BYTES / (W::BITS / DIGIT_BITS * DIGITS * 2);
    /// The tiles that 16 bits can count.
    const MAX_TILES: u32 = 128;

    /// # Safety
    ///
    /// The launch must have [`HISTOGRAM_SHARED_BYTES`], and `W` bits for so many passes.
    unsafe fn new(passes: u32) -> Self {
        const { assert!(Self::MAX_TILES * tile_len(size_of::<W>()) / Self::COPIES < 1 << 16) };
        let counters = Self { passes, word: PhantomData };
        for pair in 0..passes.div_ceil(2) {
            // SAFETY: until the barrier, a thread has the counters of its own digit.
            counters.for_own(pair, |word| unsafe { word.write(0) });
        }
        block::sync();
        counters
    }

    fn add(self, pass: u32, digit: u32, amount: u32) {
        // SAFETY: between the barriers of `new` and `flush`, all access is atomic.
        unsafe { add_shared(self.word(pass / 2, digit, block::thread()), amount << (pass % 2 * 16)) }
    }

    /// Moves the counts to `histogram[pass][digit]`.
    unsafe fn flush(self, histogram: *mut u32) {
        block::sync();
        for pair in 0..self.passes.div_ceil(2) {
            let mut sums = [0; 2];
            // SAFETY: between the barriers a thread has the counters of its own digit, and all access to the histogram is atomic.
            unsafe {
                self.for_own(pair, |word| {
                    let counts = word.replace(0);
                    sums = [sums[0] + (counts & 0xffff), sums[1] + (counts >> 16)];
                });
                for half in 0..2 {
                    let sum = sums[half as usize];
                    if sum > 0 {
                        global::fetch_add(histogram.add(((2 * pair + half) * DIGITS + block::thread()) as usize), sum);
                    }
                }
            }
        }
        block::sync();
    }

    /// Visits each copy of this thread's digit. Threads start at different copies, for the sake of the banks.
    fn for_own(self, pair: u32, mut visit: impl FnMut(*mut u32)) {
        let thread = arch::pin(block::thread());
        (0..Self::COPIES).for_each(|step| visit(self.word(pair, thread, (thread * Self::COPIES / 32) ^ step)));
    }

    fn word(self, pair: u32, digit: u32, copy: u32) -> *mut u32 {
        let first = block::shared_memory()
            .cast::<u32>()
            .wrapping_add((pair * DIGITS * Self::COPIES + copy % Self::COPIES) as usize);
        first.wrapping_add((digit * Self::COPIES) as usize)
    }
}
