//! Collectives of one wave, which need no shared memory.
//!
//! All the lanes of a wave must call them together, so a block's size must be a multiple of [`SIZE`].

mod exchange;
mod lanes;
mod sort;

pub(crate) use exchange::{apply, keep, reversed};
pub use lanes::{SIZE, any, ballot, lane, shuffle, shuffle_xor, sync};
pub(crate) use sort::finish;
pub use sort::{merge_runs, sort, sort_bitonic_runs, sort_runs};
