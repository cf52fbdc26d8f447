//! Small exchanges between a block's threads, through the shared memory after its tile.

use crate::{Item, block, wave};

/// Room for two items of every thread. Each exchange leaves it free for the next.
#[derive(Clone, Copy)]
pub(super) struct Scratch(*mut u8);

impl Scratch {
    /// # Safety
    ///
    /// `start` must be aligned to 16 bytes, and have room for two of the largest item that each thread will pass.
    pub(super) unsafe fn new(start: *mut u8) -> Self {
        Self(start)
    }

    /// Combines every thread's item, for an operator that commutes and ignores repeats.
    pub(super) fn reduce<T: Item>(self, item: T, combine: impl Fn(T, T) -> T) -> T {
        let across = |item, bit: u32| combine(item, wave::shuffle_xor(item, 1 << bit));
        self.across_waves((0..wave::SIZE.ilog2()).fold(item, across), combine)
    }

    /// Whether any thread votes true.
    pub(super) fn any(self, vote: bool) -> bool {
        self.across_waves(u32::from(wave::any(vote)), |a, b| a | b) != 0
    }

    /// The `last` of the thread before and the `first` of the one after. At either end of the block, its own instead.
    pub(super) fn neighbours<T: Item>(self, first: T, last: T) -> (T, T) {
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

    fn across_waves<T: Item>(self, item: T, combine: impl Fn(T, T) -> T) -> T {
        let (slots, waves) = (self.0.cast::<T>(), block::threads() / wave::SIZE);
        // SAFETY: one lane writes each wave's item, and barriers fence in the reading of them.
        unsafe {
            if wave::lane() == 0 {
                slots.add((block::thread() / wave::SIZE) as usize).write(item);
            }
            block::sync();
            let total = (1..waves as usize).map(|wave| slots.add(wave).read()).fold(slots.read(), combine);
            block::sync();
            total
        }
    }
}
