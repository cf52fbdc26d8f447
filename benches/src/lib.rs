//! What wavekit's benchmarks share: their settings, their input, the check of their output, and the clock.

pub mod arrays;
mod check;
mod input;
mod settings;
mod timing;

pub use check::{check_argsort, check_sort, check_top_k};
pub use input::Distribution;
pub use settings::Settings;
pub use timing::{Case, Timer};
