//! Builds a Rust kernel crate into an AMDGPU code object or PTX.
