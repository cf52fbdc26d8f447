//! Replacing each item with its row's result so far, and storing those.

use core::array;

use wavekit_shared::tuning::fold::EXCLUSIVE;

use super::Fold;
use super::tile::Folder;
use crate::block::io::slots::BATCH;
use crate::block::io::transfer;
use crate::item::in_registers;
use crate::{Item, Operator, arch};

impl<T: Item, F: Fold<T>, const N: usize> Folder<T, F, N> {
    /// Scans the wave's runs. `before` is the total of what precedes this thread's in its row.
    ///
    /// # Safety
    ///
    /// The share must be of this launch, and the wave must have loaded its runs.
    pub(super) unsafe fn scan(self, before: F::Partial) {
        let Self { launch, tiling, share, fold, slots } = self;
        // SAFETY: the runs are loaded, and they are within the output as they are within the input.
        unsafe {
            // Two copies, so that a run of one row does not test each item for the end of a row.
            match tiling.run_rows {
                1 => self.scan_run(before, 0),
                _ => self.scan_run(fold.operator().identity(), row_ends(arch::pin_uniform(tiling.len))),
            }
            let run = share.output_run(share.place, share.input.len);
            transfer::store(launch.output, run, share.row_threads, slots.pinned());
        }
    }

    /// Scans this thread's run within its slots. A new row starts after each item that has a bit in `ends`.
    ///
    /// # Safety
    ///
    /// The wave must have loaded its runs.
    unsafe fn scan_run(self, before: F::Partial, ends: u32) {
        let Self { launch, share, fold, .. } = self;
        let (operator, slots, empty) = (fold.operator(), self.slots.pinned(), fold.lower(fold.empty()));
        let ends = |index: usize| ends >> index & 1 != 0;
        let (mut running, mut place) = (operator.identity(), share.place);
        let mut previous = if share.place == 0 { empty } else { fold.lower(before) };
        for first in (0..N / BATCH).map(|batch| batch * BATCH) {
            // No result is stored for padding.
            if first > 0 && first as u32 >= share.input.len {
                break;
            }
            // SAFETY: loading fills all of the thread's slots, which are a whole number of batches.
            let items = unsafe { slots.read_batch(first) };
            let results: [T; BATCH] = array::from_fn(|offset| {
                let local = operator.combine(running, fold.lift(items[offset], place));
                (running, place) = if ends(first + offset) { (operator.identity(), 0) } else { (local, place + 1) };
                // Adding `before` last loses fewer of a small float's bits.
                fold.lower(operator.combine(before, local))
            });
            for offset in 0..BATCH {
                let result = if launch.mode == EXCLUSIVE { previous } else { results[offset] };
                // SAFETY: the slot is the thread's own, and has been read.
                unsafe { slots.own(first + offset).write(in_registers(result)) }
                previous = if ends(first + offset) { empty } else { results[offset] };
            }
        }
    }
}

/// A bit for the last item of each row, where rows of `len` follow each other.
fn row_ends(len: u32) -> u32 {
    (0..u32::BITS.ilog2()).fold(1 << (len - 1), |ends, doublings| ends | ends.unbounded_shl(len << doublings))
}
