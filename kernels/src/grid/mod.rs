//! The `wavekit` crate's built-in kernels. Each entry point sits behind the feature that names its module.

#![allow(dead_code, unused_imports, reason = "each module is built alone, and uses only some of this")]

mod column;
mod deal;
mod polish;
mod rank;
mod rows;
mod scratch;
#[cfg(any(feature = "top-k", feature = "top-k-wide", feature = "route"))]
mod select;
mod sort;
mod stage;
