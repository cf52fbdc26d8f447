//! Tests that span wavekit's crates.

mod image;

pub use image::any_image;
