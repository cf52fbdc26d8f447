//! Key order, compare-exchange and sorting networks for wavekit's host and device code.
