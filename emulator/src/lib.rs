//! Runs AMDGPU code objects on the CPU.

#![forbid(unsafe_code)]

mod code;
mod counters;
mod error;
mod exec;
mod isa;
mod lanes;
mod launch;
mod machine;
mod memory;
mod ops;
mod processor;

pub use code::{CodeObject, Instruction, Kernel};
pub use counters::Counters;
pub use error::{Error, Fault, FaultKind, Result};
pub use launch::{Launch, Schedule};
pub use machine::Machine;
