//! The kernels of select, partition and unique.

use super::segments::Tiles;
use crate::codec::Format;
use crate::{entries, signature};

signature! {
    /// Packs the flagged elements of one array. It has a block for each tile, and `chain` must be zero.
    pub struct Select {
        input: *const u8,
        flags: *const u8,
        /// If it is null, the kernel only counts.
        output: *mut u8,
        count: *mut u32,
        len: u32,
        /// If it is 1, an earlier launch has written `count`, and the other elements follow the flagged ones.
        keep_rejected: u32,
        chain: *mut u8,
    }

    /// Packs the first key of each run in one array. It is launched as [`Select`] is.
    pub struct Unique {
        input: *const u8,
        output: *mut u8,
        /// It may be null.
        lengths: *mut u32,
        count: *mut u32,
        len: u32,
        format: Format,
        chain: *mut u8,
    }

    /// Packs each row or segment: as [`Select`] does, or as [`Unique`] does if `flags` is null.
    pub struct Rows {
        input: *const u8,
        flags: *const u8,
        /// The stride of the input and of the flags.
        stride: u64,
        output: *mut u8,
        lengths: *mut u32,
        /// The stride of the output and of the lengths.
        output_stride: u64,
        counts: *mut u32,
        rows: u64,
        len: u32,
        tiles: Tiles,
        keep_rejected: u32,
        format: Format,
    }
}

entries! {
    // A variant is the bits of an element.
    Select by u32 { "compact": select_8 = 8, select_16 = 16, select_32 = 32, select_64 = 64; }
    Unique by u32 { "compact": unique_8 = 8, unique_16 = 16, unique_32 = 32, unique_64 = 64; }
    Rows by u32 { "compact-rows": rows_8 = 8, rows_16 = 16, rows_32 = 32, rows_64 = 64; }
}
