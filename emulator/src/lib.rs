//! Runs AMDGPU code objects on the CPU.

#![forbid(unsafe_code)]
#![allow(dead_code)]

mod code;
mod counters;
mod error;
mod launch;
mod machine;
mod memory;
mod processor;

pub use code::{CodeObject, Kernel};
pub use counters::Counters;
pub use error::{Error, Fault, FaultKind, Result};
pub use launch::{Launch, Schedule};
pub use machine::Machine;
