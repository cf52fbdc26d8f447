//! Benchmarks of wavekit and its peers.
