//! Development tasks for wavekit.

fn main() {}
