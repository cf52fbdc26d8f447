//! What the `wavekit` binary shares with wavekit's own tests and benchmarks. It is not a stable interface.

#[doc(hidden)]
pub mod check;
