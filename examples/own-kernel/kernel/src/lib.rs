//! Removes spikes and noise from sensors' readings: it takes the median of each window, then their moving average.

#![no_std]

use wavekit_kernels::block::{self, Arrangement, Totals};
use wavekit_kernels::{Ascending, Item, Operator, kernel, wave};

/// A block of this many threads works on one sensor.
pub const THREADS: u32 = 256;
/// The windows of one sensor.
pub const WINDOWS: usize = (THREADS / LANES) as usize;
/// The readings in a window.
pub const WINDOW_LEN: usize = LANES as usize * ITEMS;

/// A window lies in this many lanes, with this many readings in each.
const LANES: u32 = 4;
const ITEMS: usize = 4;

/// What a window does to the average: `average * keep + add`.
#[derive(Clone, Copy)]
struct Update {
    keep: f32,
    add: f32,
}

impl Item for Update {
    fn zip_words(self, other: Self, f: &mut impl FnMut(u32, u32) -> u32) -> Self {
        Self { keep: self.keep.zip_words(other.keep, f), add: self.add.zip_words(other.add, f) }
    }
}

/// One update after another. It is associative, so a scan can use it, though it does not commute.
#[derive(Clone, Copy)]
struct Chain;

impl Operator<Update> for Chain {
    fn identity(self) -> Update {
        Update { keep: 1.0, add: 0.0 }
    }

    fn combine(self, first: Update, then: Update) -> Update {
        Update { keep: first.keep * then.keep, add: first.add * then.keep + then.add }
    }
}

kernel! {
    /// Writes each window's level: the moving average of the medians so far, in which the newest has this `weight`.
    ///
    /// # Safety
    ///
    /// For each block of [`THREADS`], `readings` must have [`WINDOWS`] windows, and `levels` room for as many numbers.
    #[threads(THREADS)]
    pub unsafe fn smooth(readings: *const f32, levels: *mut f32, weight: f32) {
        let mut totals = block::storage!(Totals<Update>, THREADS);
        let (first_window, window) = (block::index() as usize * WINDOWS, (block::thread() / LANES) as usize);

        // SAFETY: the caller vouches for the block's readings.
        let mut items: [_; ITEMS] = unsafe { block::load(readings.add(first_window * WINDOW_LEN), Arrangement::Blocked) };
        wave::sort(&mut items, LANES, Ascending);

        // The upper half of the sorted window starts with its median. The average starts from the first.
        let has_median = block::thread() % LANES == LANES / 2;
        let weight = if window == 0 { 1.0 } else { weight };
        let mut updates = [if has_median { Update { keep: 1.0 - weight, add: weight * items[0] } } else { Chain.identity() }];
        block::inclusive_scan(&mut updates, &mut totals, Chain);

        if has_median {
            // SAFETY: the caller vouches for the block's levels, and only this thread writes this window's.
            unsafe { levels.add(first_window + window).write(updates[0].add) }
        }
    }
}
