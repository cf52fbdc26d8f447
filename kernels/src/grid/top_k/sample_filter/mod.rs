//! Top-k by filtering with a bound that a sample gives.

mod all_blocks;
#[cfg(feature = "top-k-long")]
mod one_block;
mod sample;
