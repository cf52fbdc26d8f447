//! Reducing and scanning rows, in one pass. A reduction is a scan that writes only each row's last result.
//!
//! Each thread folds its run from left to right, and the runs are combined as the [tiling](super::tiling) fixes. So floats
//! round the same way on every device, in every run, and whatever else is in the call.

mod built_in;
mod entry;

use core::array;

use wavekit_shared::tuning::fold::{EXCLUSIVE, REDUCE};

pub use self::entry::Launch;
use super::tiling::{Share, Slots, transfer};
use crate::item::in_registers;
use crate::{Accumulate, Item, Operator, arch, wave};

/// The items that a thread takes from the tile at a time.
const BATCH: usize = 8;

/// An operator, with the way from items to what it combines and back.
pub trait Fold<T>: Copy {
    type Partial: Item;

    fn operator(self) -> impl Operator<Self::Partial>;

    /// The partial result for one item, at this place in its row.
    fn lift(self, item: T, place: u32) -> Self::Partial;

    fn lower(self, partial: Self::Partial) -> T;

    /// What a reduction writes in place of an item, if anything.
    fn index(self, _partial: Self::Partial) -> Option<u32> {
        None
    }

    /// The result for no items.
    fn empty(self) -> Self::Partial {
        self.operator().identity()
    }
}

/// The fold of a kernel author's operator.
#[derive(Clone, Copy, Debug)]
pub struct Plain<O>(pub O);

impl<T, O: Accumulate<T, Partial: Item>> Fold<T> for Plain<O> {
    type Partial = O::Partial;

    fn operator(self) -> impl Operator<O::Partial> {
        self.0
    }

    fn lift(self, item: T, _place: u32) -> O::Partial {
        O::widen(item)
    }

    fn lower(self, partial: O::Partial) -> T {
        O::narrow(partial)
    }
}

/// Folds one tile.
///
/// # Safety
///
/// The share must be of this launch, and the slots free.
unsafe fn fold_tile<T: Item, F: Fold<T>, const N: usize>(
    launch: Launch<T>,
    share: Share<N>,
    fold: F,
    slots: Slots<T, N>,
) {
    let operator = fold.operator();
    // Memory then stays busy while this block computes or waits, and the block that gets there waits less for its items.
    if launch.ahead > 0 && share.input.len > 0 && share.input.first + launch.ahead < launch.input_len {
        arch::prefetch(launch.input.wrapping_add((share.input.first + launch.ahead) as usize).cast());
    }
    let has_items = wave::any(share.input.len > 0);
    if has_items {
        // SAFETY: the run is within the input.
        unsafe {
            transfer::load(
                launch.input,
                share.input,
                share.row_threads,
                slots.pinned(),
                fold.lower(operator.identity()),
            )
        };
    }
    // The items stay in their slots, so that few registers are needed and many blocks can wait at once.
    // SAFETY: the wave has filled the thread's slots.
    let item = |slots: Slots<T, N>, index: usize| in_registers(unsafe { slots.own(index).read() });

    let mut before = operator.identity();
    if share.row_threads > 1 {
        let slots = slots.pinned();
        let lift = |index: usize| fold.lift(item(slots, index), share.place + index as u32);
        let run_total = match has_items {
            true => (1..N).fold(lift(0), |total, index| operator.combine(total, lift(index))),
            false => operator.identity(),
        };
        before = share.before(run_total, operator, launch.mode != REDUCE || share.ends_row);
    }

    // The inclusive results for the next batch of items. Adding `before` last loses fewer of a small float's bits.
    let (slots, mut running, mut place) = (slots.pinned(), operator.identity(), share.place);
    let mut scan_batch = |first: usize| {
        let items: [T; BATCH] = array::from_fn(|offset| item(slots, first + offset));
        array::from_fn::<_, BATCH, _>(|offset| {
            let local = operator.combine(running, fold.lift(items[offset], place));
            (running, place) = if share.ends(first + offset) { (operator.identity(), 0) } else { (local, place + 1) };
            operator.combine(before, local)
        })
    };
    let batches = (0..N / BATCH).map(|batch| batch * BATCH);
    if launch.mode == REDUCE {
        let mut row = share.output as usize;
        let mut write = |total| {
            // SAFETY: the output has an element for each row, of the type that the fold gives.
            unsafe {
                match fold.index(total) {
                    Some(index) => launch.output.cast::<u32>().add(row).write(index),
                    None => launch.output.add(row).write(in_registers(fold.lower(total))),
                }
            }
            row += 1;
        };
        if share.has_empty_row() {
            write(fold.empty());
        } else if share.tails != 0 {
            for first in batches {
                let totals = scan_batch(first);
                for offset in 0..BATCH {
                    if share.ends(first + offset) {
                        write(totals[offset]);
                    }
                }
            }
        }
        return;
    }

    if !has_items {
        return;
    }
    let empty = fold.lower(fold.empty());
    let mut previous = if share.place == 0 { empty } else { fold.lower(before) };
    for first in batches {
        let results = scan_batch(first).map(|inclusive| fold.lower(inclusive));
        for offset in 0..BATCH {
            let result = if launch.mode == EXCLUSIVE { previous } else { results[offset] };
            // SAFETY: the slot is the thread's own, and has been read.
            unsafe { slots.own(first + offset).write(in_registers(result)) }
            previous = if share.ends(first + offset) { empty } else { results[offset] };
        }
    }
    // SAFETY: the run is within the output.
    unsafe {
        transfer::store(
            launch.output,
            share.output_run(share.place, share.input.len),
            share.row_threads,
            slots.pinned(),
        )
    }
}
