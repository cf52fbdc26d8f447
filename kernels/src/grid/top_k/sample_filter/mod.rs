//! Top-k by filtering with a bound that a sample gives.

mod all_blocks;
mod one_block;
mod sample;
