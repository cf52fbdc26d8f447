//! The code objects of wavekit's built-in kernels for AMD GPUs. Only the `wavekit` crate of the same version can use them.

#![no_std]

use wavekit_shared::bundle::{Bundle, Image};

#[doc(hidden)]
pub static BUNDLES: &[Bundle] = include!("../built/index.rs");
