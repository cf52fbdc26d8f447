//! Tests that span wavekit's crates.
