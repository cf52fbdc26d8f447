//! Kernels that load, apply one collective and store, run on the emulator and checked against `std`.
//!
//! The tests run rocPRIM's to show that the emulator agrees with code that was written for the hardware.
//! `cargo xtask counts` runs them beside wavekit's.

pub mod hipcub;
mod markdown;
mod oracle;
pub mod rocprim;
mod work;

pub use markdown::markdown;
pub use work::{Element, Operation, Scope, Work};

const CLANG: &str = "clang++-22";

/// The lanes in a wave of one of the processors that rocPRIM is built for.
pub fn wave_size(processor: &str) -> u32 {
    if processor.starts_with("gfx9") { 64 } else { 32 }
}
