//! Kernels for whole arrays. Each built-in entry point sits behind the feature that names its module.
//!
//! What is public here serves only [`fold_kernel!`](crate::fold_kernel).

#![allow(dead_code, unused_imports, reason = "each module is built alone, and uses only some of this")]
#![allow(clippy::needless_range_loop, reason = "an index is an item's place, which is of use beyond its array")]
#![allow(missing_docs)]

mod common;
mod compact;
mod fold;
mod route;
mod sort;
#[cfg(any(
    feature = "top-k",
    feature = "top-k-skim",
    feature = "top-k-long",
    feature = "top-k-wide",
    feature = "route"
))]
mod top_k;

pub use common::tiles::Tiling;
pub use fold::{Fold, Launch, Plain};
pub use wavekit_shared::tuning::{THREADS, items};

pub use crate::block::io::slots::{Lines, Slots};
