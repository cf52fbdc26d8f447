//! Kernels for whole arrays. Each built-in entry point sits behind the feature that names its module.
//!
//! What is public here serves only [`fold_kernel!`](crate::fold_kernel).

#![allow(dead_code, unused_imports, reason = "each module is built alone, and uses only some of this")]
#![allow(clippy::needless_range_loop, reason = "an index is an item's place, which is of use beyond its array")]
#![allow(missing_docs)]

mod chain;
mod column;
mod compact;
mod deal;
mod fold;
#[cfg(feature = "merge")]
mod merge;
mod network;
mod operand;
mod pitch;
mod plan;
#[cfg(feature = "plan")]
mod planner;
mod polish;
#[cfg(any(feature = "radix", feature = "radix-wide"))]
mod radix;
mod rank;
mod rows;
mod run;
mod scratch;
#[cfg(any(
    feature = "top-k",
    feature = "top-k-skim",
    feature = "top-k-long",
    feature = "top-k-wide",
    feature = "route"
))]
mod select;
mod sort;
mod stage;
mod tiling;

pub use fold::{Fold, Launch, Plain};
pub use tiling::{Lines, Slots, Tiling};
pub use wavekit_shared::tuning::{THREADS, items};
