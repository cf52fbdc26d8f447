//! All that decides what [`image`](super::image) makes of given bitcode.

use crate::target::Vendor;
use crate::{Result, Target, llvm, toolchain};

const COMMON: &str = include_str!("mod.rs");
const AMD: &[&str] = &[include_str!("waits.rs"), include_str!("../llvm/instruction.rs"), include_str!("gfx11_trap.ll")];
const NVIDIA: &[&str] = &[include_str!("ptx.rs")];

/// The toolchain's LLVM and its options, the target, and the code that changes what LLVM is given or gives, as text.
///
/// Comments are left out, so that editing one makes no image stale.
pub(crate) fn recipe(target: Target) -> Result<String> {
    let mends = if target.vendor() == Vendor::Amd { AMD } else { NVIDIA };
    let lines = mends.iter().chain([&COMMON]).flat_map(|file| file.lines()).map(str::trim);
    let code: String = lines.filter(|line| !line.starts_with("//") && !line.starts_with(';')).collect();
    Ok(format!("{} {:?} {code}", llvm::settings()?, (target.processor(), target.is_rdna(), toolchain::LINKER_FLAGS)))
}
