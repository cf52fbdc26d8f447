//! Sorting rows of keys alone, up to 32 bits wide.

use wavekit_shared::codec::{Codec, Format};
use wavekit_shared::tuning::{MAX_ROW_LEN, RowSort};

use super::column::{Column, Half};
use super::rows::Rows;
use crate::block::{self, Tile};
use crate::{Ascending, wave};

const ITEMS: usize = RowSort::SORT.items as usize;
const MAX_THREADS: u32 = RowSort::SORT.threads(MAX_ROW_LEN);

#[cfg(feature = "sort")]
crate::kernel! {
    /// The launch has the shape that [`RowSort::SORT`] gives, and `sorted` is either `keys` or apart from it.
    #[threads(MAX_THREADS)]
    unsafe fn sort(
        keys: *const u8,
        stride: u64,
        sorted: *mut u8,
        sorted_stride: u64,
        total_rows: u64,
        len: u32,
        rows_per_block: u32,
        format: u32,
    ) {
        let (rows, format) = (Rows::of_block(total_rows, len, rows_per_block), Format(format));
        let column = |start, stride| Column::new(start, stride, format.bytes(), rows);
        // SAFETY: the host has checked the operands against the rows.
        unsafe { sort_rows(column(keys, stride), column(sorted, sorted_stride), rows, Codec::new(format)) }
    }
}

/// # Safety
///
/// Both columns must be valid for `rows`, and the block must have a tile's worth of shared memory.
unsafe fn sort_rows(keys: Column, sorted: Column, rows: Rows, codec: Codec<u32>) {
    // SAFETY: a wave reads its part of the tile after it has filled it. Other waves touch that part only inside the
    // sort, which is done with it when it returns.
    unsafe {
        let tile = Tile::<u32, ITEMS>::new(block::shared_memory());
        keys.load::<u32, _>(Half::High, tile);
        wave::sync();
        let mut codes = tile.read_blocked(block::thread()).map(|key| codec.encode(key));
        rows.pad(&mut codes);
        block::sort_runs::<MAX_THREADS, _, _>(&mut codes, rows.pitch(), tile, Ascending);
        sorted.store(codes.map(|code| codec.decode(code)), tile);
    }
}
