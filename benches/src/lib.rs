//! What wavekit's benchmarks share: their settings, their input, the check of their output, and the clock.

pub mod arrays;
mod check;
mod input;
mod peers;
mod settings;
mod timing;

pub use check::{Sorted, check_top_k};
pub use input::{Data, Input, blank, repeat};
pub use peers::Peers;
pub use settings::{Settings, Suite};
pub use timing::{Case, Timer};
