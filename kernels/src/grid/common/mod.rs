//! What several operations share.

pub(super) mod lookback;
pub(super) mod segments;
pub(super) mod tiles;
