//! Sorting rows of keys alone, up to 32 bits wide.

use wavekit_shared::codec::{Codec, Format};
use wavekit_shared::tuning::{MAX_ROW_LEN, RowSort};

use super::column::{Column, Ragged, Strided};
use super::deal::{Dealer, Ruler};
use super::plan::Plan;
use super::rows::Rows;
use super::scratch::Scratch;
use crate::Ascending;
use crate::block::{self, Tile};

const ITEMS: usize = RowSort::SORT.items as usize;
const MAX_THREADS: u32 = RowSort::SORT.threads(MAX_ROW_LEN);

#[cfg(feature = "sort")]
crate::kernel! {
    /// The launch has the shape that [`RowSort::SORT`] gives, and `sorted` is either `keys` or apart from it.
    #[threads(MAX_THREADS, resident_blocks = RowSort::SORT.resident_blocks)]
    unsafe fn sort(
        keys: *const u8,
        stride: u64,
        sorted: *mut u8,
        sorted_stride: u64,
        total_rows: u64,
        len: u32,
        rows_per_block: u32,
        runs: u32,
        format: u32,
    ) {
        let (rows, format) = (Rows::of_block(total_rows, len, rows_per_block, runs), Format(format));
        let column = |start, stride| Strided::new(start, stride, format.bytes(), rows);
        // SAFETY: the host has checked the operands against the rows.
        unsafe { sort_rows(column(keys, stride), column(sorted, sorted_stride), rows, format) }
    }
}

#[cfg(feature = "ragged-sort")]
crate::kernel! {
    /// The same for the segments of some classes. The launch has the shape for the last of them.
    #[threads(MAX_THREADS, resident_blocks = RowSort::SORT.resident_blocks)]
    unsafe fn ragged_sort(
        keys: *const u8,
        sorted: *mut u8,
        plan: *mut u8,
        offsets: *const u8,
        first_class: u32,
        end_class: u32,
        format: u32,
    ) {
        let format = Format(format);
        // SAFETY: the plan is whole, and keeps segments within the operands.
        unsafe {
            Rows::for_batches(Plan::new(plan, offsets), first_class..end_class, ITEMS, |rows, start| {
                let column = |elements| Ragged::new(elements, format.bytes(), start, rows);
                sort_rows(column(keys), column(sorted), rows, format);
            });
        }
    }
}

/// # Safety
///
/// Both columns must be valid for `rows`, and the block must have the shape of [`RowSort::SORT`].
unsafe fn sort_rows<C: Column>(keys: C, sorted: C, rows: Rows, format: Format) {
    let codec = Codec::new(format);
    // SAFETY: a wave reads its part of the tile after it has filled it. Other waves touch that part only inside the
    // sorts, which are done with it when they return.
    unsafe {
        let tile = Tile::<u32, ITEMS>::new(block::shared_memory());
        let keys = keys.load_unordered(tile);
        let mut codes = codec.each(keys, Codec::encode);

        let dealt = if let Some(dealer) = Dealer::new(RowSort::SORT, rows)
            && let Some(ruler) = Ruler::new(format, Scratch::new(RowSort::SORT).range(codes), |code| codec.decode(code))
        {
            let places = ruler.places(keys, codes);
            rows.pad(&mut codes);
            dealer.sort(&mut codes, places, tile)
        } else {
            rows.pad(&mut codes);
            false
        };
        if !dealt {
            block::sort_runs::<MAX_THREADS, _, _>(&mut codes, rows.pitch(), tile, Ascending);
        }
        sorted.store(codec.each(codes, Codec::decode), tile);
    }
}
