//! Reducing and scanning rows, in one pass. A reduction is a scan that writes only each row's last result.
//!
//! Each thread folds a run of a row from left to right. The runs are then combined across 32 lanes, across the block, and
//! along the [chain](super::chain) of the row's tiles. Every step is fixed by an item's place in its row alone, so floats
//! round the same way on every device, in every run, and whatever else is in the call.

mod built_in;
mod entry;
mod share;
mod transfer;

use core::array;

use wavekit_shared::tuning::THREADS;
use wavekit_shared::tuning::fold::{EXCLUSIVE, REDUCE};

pub use self::entry::Launch;
use self::share::Share;
use crate::block::{self, Tile};
use crate::item::in_registers;
use crate::wave::{Group, Lowering};
use crate::{Accumulate, Item, Operator, arch};

/// The lanes that scan together: a wave of the narrowest kind, so that wider ones round no differently.
const LANES: u32 = 32;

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
/// The share must be of this launch, and the tile free.
unsafe fn fold_tile<T: Item, F: Fold<T>, const N: usize>(
    launch: Launch<T>,
    share: Share<N>,
    fold: F,
    tile: Tile<T, N>,
) {
    let operator = fold.operator();
    // SAFETY: the run is within the input.
    unsafe { transfer::load(launch.input, share.input, tile) };
    // The items stay in the tile, so that few registers are needed and many blocks can wait at once.
    let own = tile.offset(block::thread() * N as u32);
    // SAFETY: the wave has filled the thread's slots.
    let item = |index: usize| in_registers(unsafe { own.read(index as u32) });

    let mut before = operator.identity();
    if share.row_threads > 1 {
        let lift = |index: usize| fold.lift(item(index), share.place + index as u32);
        let run_total = (1..N).fold(lift(0), |total, index| operator.combine(total, lift(index)));
        let (within_tile, tile_total) = across_threads(run_total, share.row_threads, operator);
        before = within_tile;
        if let Some(link) = share.link {
            let wanted = launch.mode != REDUCE || share.ends_row;
            before = operator.combine(link.pass(tile_total, operator, wanted), before);
        }
    }

    // The inclusive results for the next batch of items. Adding `before` last loses fewer of a small float's bits.
    let (mut running, mut place) = (operator.identity(), share.place);
    let mut scan_batch = |first: usize| {
        let items: [T; BATCH] = array::from_fn(|offset| item(first + offset));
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
        if share.has_empty_row {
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

    let empty = fold.lower(fold.empty());
    let mut previous = if share.place == 0 { empty } else { fold.lower(before) };
    for first in batches {
        let results = scan_batch(first).map(|inclusive| fold.lower(inclusive));
        for offset in 0..BATCH {
            let result = if launch.mode == EXCLUSIVE { previous } else { results[offset] };
            // SAFETY: the slot is the thread's own, and has been read.
            unsafe { own.write((first + offset) as u32, in_registers(result)) }
            previous = if share.ends(first + offset) { empty } else { results[offset] };
        }
    }
    // SAFETY: the run is within the output.
    unsafe { transfer::store(launch.output, share.output_run(), tile) }
}

/// The totals of the row's earlier threads combined, and, for a row that fills the block, those of all.
fn across_threads<P: Item>(total: P, row_threads: u32, operator: impl Operator<P>) -> (P, P) {
    const GROUPS: u32 = THREADS / LANES;

    let near = Group::new(row_threads.min(LANES)).lowered(Lowering::Butterfly).sweep(total, operator);
    if row_threads <= LANES {
        return (near.before, near.total);
    }
    let totals = block::shared!([u128; GROUPS as usize]).cast::<P>();
    let thread = arch::pin(block::thread());
    let (own, first) = (thread / LANES, (thread & !(row_threads - 1)) / LANES);
    if thread.is_multiple_of(LANES) {
        // SAFETY: each group has a slot, and the block syncs between tiles.
        unsafe { totals.add(own as usize).write(near.total) }
    }
    block::sync();
    let (mut far, mut all) = (operator.identity(), operator.identity());
    for group in 0..GROUPS {
        // SAFETY: every slot was written before the barrier.
        let total = in_registers(unsafe { totals.add(group as usize).read() });
        far = if (first..own).contains(&group) { operator.combine(far, total) } else { far };
        all = operator.combine(all, total);
    }
    (operator.combine(far, near.before), all)
}
