//! The *chain*: the tree through which the tiles of a row pass their totals on, in a deterministic look-back.
//!
//! A node of level 0 is a tile's total, and one of each higher level is that of [`FAN`] nodes below it.

pub const FAN_BITS: u32 = 5;
pub const FAN: u32 = 1 << FAN_BITS;
/// Enough for a row of 2³² items in the smallest tiles.
pub const LEVELS: u32 = 5;

/// The ticket counter, which has a cache line to itself.
pub const TICKET_BYTES: usize = 128;

/// The first node of a level, where all rows together have so many `tiles`.
pub fn level_start(level: u32, tiles: u32) -> usize {
    (0..LEVELS).map(|below| if below < level { (tiles >> (below * FAN_BITS)) as usize + 1 } else { 0 }).sum()
}

/// The bytes of the counter and the tree. Each of a node's `words` has a flag of 32 bits beside it.
pub fn bytes(tiles: u32, words: usize) -> usize {
    TICKET_BYTES + level_start(LEVELS, tiles) * words * 8
}

/// The most words in the total of items of this size: that of an array of bytes, which move one to a word.
pub const fn max_words(item_bytes: usize) -> usize {
    item_bytes
}
