//! What several operations share.

#[cfg(feature = "built-in")]
pub(super) mod entry;
pub(super) mod lookback;
pub(super) mod segments;
pub(super) mod tiles;
