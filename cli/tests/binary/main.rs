//! Runs the `wavekit` binary as a user would, on the emulator.

mod bad_input;
mod commands;
mod fold;
mod sandbox;
mod sort;
mod top_k;
