//! Collectives of one wave, which need no shared memory.
//!
//! All the lanes of a wave must call them together, so a block's size must be a multiple of [`SIZE`].

mod arrays;
mod bitonic;
mod exchange;
mod lanes;
mod sort;

pub use arrays::{argsort_to_array, merge_arrays, sort_to_array, sort_to_shared};
pub use bitonic::build_bitonic_runs;
pub(crate) use exchange::{apply, keep, reversed};
pub use lanes::{SIZE, any, ballot, lane, shuffle, shuffle_xor, sync};
pub(crate) use sort::finish;
pub use sort::{merge_runs, sort, sort_bitonic_runs, sort_runs};
