//! Small exchanges between a block's threads, through the shared memory that follows the tile of a row sort.

use wavekit_shared::tuning::sort::RowSort;
use wavekit_shared::word::Word;

use crate::wave::{self, Group};
use crate::{Item, Max, Min, Operator, Sum, block};

/// Room for an item of every wave, or for two of every thread. Each exchange leaves it free for the next.
///
/// Beside the largest tile and its buckets, AMD's 64 KiB have no room for a [`block::Totals`].
#[derive(Clone, Copy)]
pub(crate) struct Mailbox(*mut u8);

impl Mailbox {
    /// # Safety
    ///
    /// The block must have the shared memory of `shape`, whose `scratch_bytes` must leave room for what is exchanged.
    pub(crate) unsafe fn new(shape: RowSort) -> Self {
        Self(block::shared_memory().wrapping_add(shape.scratch_offset(block::threads()) as usize))
    }

    /// The least and the greatest of the block's words.
    pub(crate) fn range<W: Word + Item, const N: usize>(self, words: [W; N]) -> (W, W)
    where
        Min: Operator<W>,
        Max: Operator<W>,
    {
        self.extremes(words, words)
    }

    /// The least of the block's `lows`, and the greatest of its `highs`.
    pub(crate) fn extremes<W: Word + Item, const N: usize>(self, lows: [W; N], highs: [W; N]) -> (W, W)
    where
        Min: Operator<W>,
        Max: Operator<W>,
    {
        let of_wave = |(least, greatest)| (Group::WAVE.reduce(least, Min), Group::WAVE.reduce(greatest, Max));
        let of_lane = (lows.into_iter().fold(W::MAX, W::min), highs.into_iter().fold(W::ZERO, W::max));
        of_wave(self.across_waves(of_wave(of_lane), (W::MAX, W::ZERO)))
    }

    /// The sum of the counts of all threads.
    pub(crate) fn sum(self, count: u32) -> u32 {
        Group::WAVE.reduce(self.across_waves(Group::WAVE.reduce(count, Sum), 0), Sum)
    }

    /// The sum of the counts of earlier threads, and that of all.
    pub(crate) fn prefix_sum(self, count: u32) -> (u32, u32) {
        let (before, of_wave) = Group::WAVE.exclusive_scan(count, 0, Sum);
        let total = self.across_waves(of_wave, 0);
        let earlier = if wave::lane() < block::thread() / wave::SIZE { total } else { 0 };
        (before + Group::WAVE.reduce(earlier, Sum), Group::WAVE.reduce(total, Sum))
    }

    /// Whether any thread votes true.
    pub(crate) fn any(self, vote: bool) -> bool {
        wave::any(self.across_waves(u32::from(wave::any(vote)), 0) != 0)
    }

    /// Returns the previous thread's `last` and the next thread's `first`. At either end of the block, a thread gets
    /// its own item.
    pub(crate) fn neighbours<T: Item>(self, first: T, last: T) -> (T, T) {
        let (thread, threads) = (block::thread() as usize, block::threads() as usize);
        let (firsts, lasts) = (self.0.cast::<T>(), self.0.cast::<T>().wrapping_add(threads));
        // SAFETY: each thread writes its own two items, and barriers fence in the reading of them.
        unsafe {
            firsts.add(thread).write(first);
            lasts.add(thread).write(last);
            block::sync();
            let items = (lasts.add(thread.saturating_sub(1)).read(), firsts.add((thread + 1).min(threads - 1)).read());
            block::sync();
            items
        }
    }

    /// Gives each lane the item of the wave that has its number, or `absent` if there is no such wave.
    fn across_waves<T: Item>(self, item: T, absent: T) -> T {
        let (slots, waves) = (self.0.cast::<T>(), block::threads() / wave::SIZE);
        // SAFETY: one lane writes each wave's item, and barriers fence in the reading of them.
        unsafe {
            if wave::lane() == 0 {
                slots.add((block::thread() / wave::SIZE) as usize).write(item);
            }
            block::sync();
            let item = if wave::lane() < waves { slots.add(wave::lane() as usize).read() } else { absent };
            block::sync();
            item
        }
    }
}
