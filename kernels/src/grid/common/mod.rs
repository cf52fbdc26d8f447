//! What several operations share: passing totals between blocks, sorting segments into classes, and cutting rows into
//! tiles.

#[cfg(feature = "built-in")]
pub(super) mod entry;
pub(super) mod lookback;
pub(super) mod segments;
pub(super) mod tiles;
