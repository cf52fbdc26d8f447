//! The only layer that names a vendor. Each module offers the same functions, on 32-bit words.

#[cfg_attr(target_arch = "amdgpu", path = "amdgpu/mod.rs")]
#[cfg_attr(target_arch = "nvptx64", path = "nvptx.rs")]
#[cfg_attr(not(any(target_arch = "amdgpu", target_arch = "nvptx64")), path = "host.rs")]
mod vendor;

pub(crate) use vendor::*;
