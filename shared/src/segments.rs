//! The plan that the device makes for segments of any lengths, so that the host need not read their offsets.
//!
//! A short segment goes on the list of its *class*, the power of two that it is padded to. A long one is cut into tiles.
//! In memory a [`Header`] comes first, then a table of [`LongTile`]s, then the classes' lists of segment numbers.

use crate::tuning::sort::MAX_ROW_LEN;

/// The base-2 logarithm of the smallest class. No thread holds more items, so none holds parts of two segments.
pub const MIN_LEVELS: u32 = 5;
pub const CLASSES: usize = (MAX_ROW_LEN.ilog2() - MIN_LEVELS + 1) as usize;

/// A sort leaves segments of up to this length off the lists if most of their neighbours are as short. They are *tiny*.
pub const MAX_TINY_LEN: u32 = 16;

/// The threads of a block that makes the plan.
pub const THREADS: u32 = 256;

/// The class of a short segment.
pub const fn class(len: u32) -> u32 {
    u32::BITS - (len.saturating_sub(1) >> MIN_LEVELS).leading_zeros()
}

/// The start of a plan. It must be zero before the plan is made.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub struct Header {
    /// What offsets are clamped to.
    pub elements: u64,
    /// The counts of long tiles and of long segments exceed their room only if segments overlap.
    pub long_tiles: u64,
    pub long_segments: u32,
    pub segments: u32,
    pub offset_bytes: u32,
    /// The room in the table.
    pub max_tiles: u32,
    pub counts: [u32; CLASSES],
    /// How much of each list is written.
    pub listed: [u32; CLASSES],
}

/// One tile of a row or a segment that has several.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct LongTile {
    /// Where the row starts, in strides. The stride of segments is one element.
    pub origin: u64,
    pub row_len: u32,
    /// The tiles before this one in its row. They are those just before it in the table.
    pub number: u32,
    /// The row's number among all, and among the long ones.
    pub row: u32,
    pub long_row: u32,
}

/// Where the lists start.
pub const fn lists_offset(max_tiles: u32) -> usize {
    size_of::<Header>() + max_tiles as usize * size_of::<LongTile>()
}
