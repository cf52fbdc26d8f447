//! Top-k for a large `k`, by sampling and filtering, as in Floyd and Rivest's selection.
//!
//! A sample of the row gives a bound that somewhat more than `k` keys are likely to meet, and one pass keeps the keys
//! that do. The result is exact: a guess that keeps too few keys or too many is noticed, and the row takes a slower
//! way.
//!
//! In [`one_block`], a block filters a row into shared memory and orders it there. In [`all_blocks`], where `k` is more
//! than a block can order, the whole grid filters into device memory, and the host sorts what was kept.

mod all_blocks;
mod one_block;
mod sample;
