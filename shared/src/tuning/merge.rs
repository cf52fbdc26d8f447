//! The shape of a pass that merges sorted runs.

pub const ITEMS: u32 = 16;
/// The elements that a block writes. They never span two pairs of runs.
pub const TILE_LEN: u32 = super::THREADS * ITEMS;
const _: () = assert!(super::sort::MAX_ROW_LEN.is_multiple_of(TILE_LEN));
