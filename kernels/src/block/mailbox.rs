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
        let widen = |a: (W, W), b: (W, W)| (a.0.min(b.0), a.1.max(b.1));
        let of_lane = words.map(|word| (word, word)).into_iter().fold((W::MAX, W::ZERO), widen);
        let of_wave = (Group::WAVE.reduce(of_lane.0, Min), Group::WAVE.reduce(of_lane.1, Max));
        self.across_waves(of_wave, (W::MAX, W::ZERO), |_, a, b| widen(a, b))
    }

    /// The sum of the counts of earlier threads, and that of all.
    pub(crate) fn prefix_sum(self, count: u32) -> (u32, u32) {
        let (before, of_wave) = Group::WAVE.exclusive_scan(count, 0, Sum);
        let own = block::thread() / wave::SIZE;
        self.across_waves(of_wave, (before, 0), |wave, (before, total), count| {
            (before + if wave < own { count } else { 0 }, total + count)
        })
    }

    /// Whether any thread votes true.
    pub(crate) fn any(self, vote: bool) -> bool {
        self.across_waves(u32::from(wave::any(vote)), 0, |_, a, b| a | b) != 0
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

    /// Folds each wave's item, with that wave's number, into `start`.
    fn across_waves<T: Item, A>(self, item: T, start: A, fold: impl Fn(u32, A, T) -> A) -> A {
        let (slots, waves) = (self.0.cast::<T>(), block::threads() / wave::SIZE);
        // SAFETY: one lane writes each wave's item, and barriers fence in the reading of them.
        unsafe {
            if wave::lane() == 0 {
                slots.add((block::thread() / wave::SIZE) as usize).write(item);
            }
            block::sync();
            let total = (0..waves).fold(start, |total, wave| fold(wave, total, slots.add(wave as usize).read()));
            block::sync();
            total
        }
    }
}
