//! A block's histogram of digits, privatised in shared memory.
//!
//! Lanes that add to the same counter must take turns, so each counter has several copies in different banks. For
//! example, 32-bit keys have 4 digits of 256 values. With counts of 16 bits, 64 KiB hold 32 copies, so no two of 32
//! neighbouring lanes ever share one. Where that would leave room for only one block, there are fewer copies.

use core::marker::PhantomData;

use wavekit_shared::tuning::onesweep::{DIGIT_BITS, DIGITS, Radix};
use wavekit_shared::tuning::tile_len;
use wavekit_shared::word::Word;

use crate::arch::{self, global};
use crate::block;

/// A block's counts, laid out as `[pair of passes][digit][copy]`. Each word holds a 16-bit count for both passes of its
/// pair.
///
/// Lanes count in different copies, and so in different banks, whatever their digits are.
#[derive(Clone, Copy)]
pub(crate) struct Histogram<W> {
    passes: u32,
    word: PhantomData<W>,
}

impl<W: Word> Histogram<W> {
    const COPIES: u32 = Radix::of(arch::GPU).histogram_bytes / (W::BITS / DIGIT_BITS * DIGITS * 2);
    /// The most tiles that may be counted between flushes, so that no 16-bit count overflows.
    pub(crate) const MAX_TILES: u32 = (1 << 15) * Self::COPIES / tile_len(size_of::<W>());

    /// # Safety
    ///
    /// The launch must have [`Radix::histogram_bytes`], and `W` a digit for each pass.
    pub(crate) unsafe fn new(passes: u32) -> Self {
        let counters = Self { passes, word: PhantomData };
        for pair in 0..passes.div_ceil(2) {
            // SAFETY: until the barrier, a thread has the counters of its own digit.
            counters.for_own(pair, |word| unsafe { word.write(0) });
        }
        block::sync();
        counters
    }

    pub(crate) fn add(self, pass: u32, digit: u32, amount: u32) {
        // SAFETY: between the barriers of `new` and `flush`, all access is atomic.
        unsafe { add_shared(self.word(pass / 2, digit, block::thread()), amount << (pass % 2 * 16)) }
    }

    /// Moves the counts to `histogram[pass][digit]`.
    pub(crate) unsafe fn flush(self, histogram: *mut u32) {
        block::sync();
        for pair in 0..self.passes.div_ceil(2) {
            let mut sums = [0; 2];
            // SAFETY: between the barriers a thread has the counters of its own digit, and all access to the histogram
            // is atomic.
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

/// Adds to a counter in shared memory.
///
/// # Safety
///
/// Until the next barrier, all access to the counter must be atomic.
pub(crate) unsafe fn add_shared(counter: *mut u32, amount: u32) {
    use core::sync::atomic::{AtomicU32, Ordering};
    // SAFETY: the caller vouches for the counter.
    unsafe { AtomicU32::from_ptr(counter) }.fetch_add(amount, Ordering::Relaxed);
}
