//! Compiling whole HIP programs with clang, on the hipCUB, rocPRIM and HIP headers that `cargo xtask` unpacks.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{CLANG, wave_size};

/// Where `xtask/src/peers.rs` puts Debian's packages.
const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/hipcub/usr");

/// Compiles the host's and the device's code of `source` as hipcc would, with more `flags`.
pub fn compile(processor: &str, source: &Path, flags: impl FnOnce(&mut Command) -> &mut Command) -> Result<()> {
    ensure!(Path::new(ROOT).is_dir(), "{ROOT} is missing: `cargo xtask peers` makes it");
    let mut clang = Command::new(CLANG);
    clang
        .args(["-O3", "-std=c++17", "-Wno-deprecated-declarations", "-D__HIP_PLATFORM_AMD__"])
        .args(["-nogpuinc", "-include__clang_hip_runtime_wrapper.h", "-no-hip-rt"])
        .arg(format!("-isystem{ROOT}/include"))
        .arg(format!("--rocm-device-lib-path={ROOT}/lib/llvm-21/lib/clang/21/amdgcn/bitcode"))
        .arg(format!("--offload-arch={processor}"))
        // These headers read a macro that clang no longer defines.
        .arg(format!("-D__AMDGCN_WAVEFRONT_SIZE={}", wave_size(processor)))
        .arg("-xhip")
        .arg(source)
        .arg("-xnone");
    let output = flags(&mut clang).output().with_context(|| format!("cannot run {CLANG}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{CLANG} failed on {} for {processor}:\n{errors}", source.display());
    Ok(())
}
