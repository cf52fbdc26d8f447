//! Sorts NumPy files on a GPU, and tests and benchmarks wavekit.
