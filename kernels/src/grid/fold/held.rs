//! Where a thread's items wait while their tile is folded.

use core::array;

use crate::Item;
use crate::arch::IS_WINDOWED;
use crate::block::io::run::Run;
use crate::block::io::slots::{BATCH, Window};
use crate::item::in_registers;

/// A thread's run. It is in these registers if the tile is windowed. Otherwise there are none, and the run stays in the
/// thread's slots.
///
/// The methods only choose between the two, so they are inlined before anything else is optimised.
pub(super) struct Held<T, const N: usize>([[T; N]; IS_WINDOWED as usize]);

#[allow(clippy::out_of_bounds_indexing, unconditional_panic, reason = "registers are indexed only if there are any")]
impl<T: Item, const N: usize> Held<T, N> {
    /// Holds copies of `blank` until it is loaded.
    #[inline(always)]
    pub(super) fn new(blank: T) -> Self {
        Self([[in_registers(blank); N]; IS_WINDOWED as usize])
    }

    /// Loads the `run`, with `fill` beyond its end. A row takes `row_threads` threads.
    ///
    /// # Safety
    ///
    /// Every lane's run must be readable, and the wave's window free.
    #[inline(always)]
    pub(super) unsafe fn load(&mut self, window: Window<T, N>, from: *const T, run: Run<N>, row_threads: u32, fill: T) {
        // SAFETY: the caller's promises are passed on.
        unsafe {
            match IS_WINDOWED {
                true => self.0[0] = window.load(from, run, fill),
                false => window.slots().load(from, run, row_threads, fill),
            }
        }
    }

    /// The batch of items that starts at `first`.
    ///
    /// # Safety
    ///
    /// `first` must be a multiple of [`BATCH`] below `N`, and the run loaded through this window.
    #[inline(always)]
    pub(super) unsafe fn read_batch(&self, window: Window<T, N>, first: usize) -> [T; BATCH] {
        match IS_WINDOWED {
            true => array::from_fn(|offset| in_registers(self.0[0][first + offset])),
            // SAFETY: the caller's promises are passed on.
            false => unsafe { window.slots().read_batch(first) },
        }
    }

    /// # Safety
    ///
    /// `index` must be below `N`, and the run loaded through this window.
    #[inline(always)]
    pub(super) unsafe fn write(&mut self, window: Window<T, N>, index: usize, item: T) {
        match IS_WINDOWED {
            true => self.0[0][index] = in_registers(item),
            // SAFETY: the slot is the thread's own.
            false => unsafe { window.slots().own(index).write(in_registers(item)) },
        }
    }

    /// # Safety
    ///
    /// Every lane's `run` must be writable, and its items loaded through this window.
    #[inline(always)]
    pub(super) unsafe fn store(&self, window: Window<T, N>, to: *mut T, run: Run<N>, row_threads: u32) {
        // SAFETY: the caller's promises are passed on.
        unsafe {
            match IS_WINDOWED {
                true => window.store(to, run, in_registers(self.0[0])),
                false => window.slots().store(to, run, row_threads),
            }
        }
    }
}
