//! Wave and block collectives for Rust GPU kernels, on AMD and NVIDIA.
