//! Sorting rows of keys alone, up to 32 bits wide.

use wavekit_shared::codec::{Codec, Format};
use wavekit_shared::pitch::Pitch;
use wavekit_shared::tuning::{MAX_ROW_LEN, RowSort};

use crate::block::bucket_sort::{BucketSort, Interpolator};
use crate::block::io::column::{Column, Dense, Ragged, Strided};
use crate::block::mailbox::Mailbox;
use crate::block::rows::TileRows;
use crate::block::{self, Tile, bitonic};
use crate::grid::common::segments::SegmentPlan;

macro_rules! entry_points {
    ($($name:ident: $column:ty, $shape:expr);*) => {$(
        crate::kernel! {
            /// The launch has the tuned shape, and `sorted` is either `keys` or apart from it.
            #[threads($shape.max_threads, resident_blocks = $shape.resident_threads / $shape.max_threads)]
            unsafe fn $name(
                keys: *const u8,
                stride: u64,
                sorted: *mut u8,
                sorted_stride: u64,
                total_rows: u64,
                len: u32,
                pitch: u32,
                inverse: u32,
                rows_per_block: u32,
                runs: u32,
                format: u32,
            ) {
                const ITEMS: usize = $shape.items as usize;
                let (pitch, format) = (Pitch { slots: pitch, inverse }, Format(format));
                let rows = TileRows::of_block::<ITEMS>(total_rows, len, pitch, rows_per_block, runs);
                let column = |start, stride| <$column>::new(start, stride, format.bytes(), rows);
                // SAFETY: the host has checked the operands against the rows.
                unsafe { sort_rows::<_, ITEMS>($shape, column(keys, stride), column(sorted, sorted_stride), rows, format) }
            }
        }
    )*};
}
entry_points!(sort: Strided, RowSort::SORT);
entry_points!(sort_20: Dense, RowSort::SLIM_SORT[0]; sort_28: Dense, RowSort::SLIM_SORT[1]);

const RAGGED_THREADS: u32 = RowSort::SORT.threads(MAX_ROW_LEN);

crate::kernel! {
    /// The same for the segments of some classes. The launch has the shape for the last of them.
    #[threads(RAGGED_THREADS, resident_blocks = RowSort::SORT.resident_threads / RAGGED_THREADS)]
    unsafe fn ragged_sort(
        keys: *const u8,
        sorted: *mut u8,
        plan: *mut u8,
        offsets: *const u8,
        first_class: u32,
        end_class: u32,
        format: u32,
    ) {
        const ITEMS: usize = RowSort::SORT.items as usize;
        let format = Format(format);
        // SAFETY: the plan is whole, and keeps segments within the operands.
        unsafe {
            SegmentPlan::new(plan, offsets).for_batches(first_class..end_class, ITEMS, |rows, start| {
                let column = |elements| Ragged::new(elements, format.bytes(), start, rows);
                sort_rows::<_, ITEMS>(RowSort::SORT, column(keys), column(sorted), rows, format);
            });
        }
    }
}

/// # Safety
///
/// Both columns must be valid for `rows`, and the block must have the shape of `shape`.
unsafe fn sort_rows<C: Column, const N: usize>(shape: RowSort, keys: C, sorted: C, rows: TileRows, format: Format) {
    let codec = Codec::new(format);
    // SAFETY: a wave reads its part of the tile after it has filled it. Other waves touch that part only inside the
    // sorts, which are done with it when they return.
    unsafe {
        let tile = Tile::<u32, N>::of_any_shape(block::shared_memory());
        let keys = keys.load_unordered(tile);
        let mut codes = codec.each(keys, Codec::encode);

        let is_sorted = if let Some(bucket_sort) = BucketSort::new(shape, rows)
            && let Some(interpolator) =
                Interpolator::new(format, Mailbox::new(shape).range(codes), |code| codec.decode(code))
        {
            let fractions = interpolator.fractions(keys, codes);
            rows.replace_padding(&mut codes, |_| u32::MAX);
            bucket_sort.sort(&mut codes, fractions, tile)
        } else {
            rows.replace_padding(&mut codes, |_| u32::MAX);
            false
        };
        if !is_sorted {
            bitonic::sort(&mut codes, rows.pinned(), tile);
        }
        sorted.store(codec.each(codes, Codec::decode), tile);
    }
}
