//! The wave and block library, compiled to machine code and checked against plain Rust.

mod block_memory;
mod block_scan;
mod lanes;
mod operators;
mod oracle;
mod sort;
mod wave_scan;
