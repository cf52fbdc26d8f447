//! The builder, on the test kernels and on crates of its own.

mod crates;
mod modules;
mod targets;
