//! Checking that the library and the command line compile for other platforms.

use anyhow::Result;

use crate::{setup, shell};

const TARGETS: &[&str] = &["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "aarch64-unknown-linux-gnu"];

/// Checks the standard library from its source too, so that it needs no toolchain or linker for those platforms.
pub(crate) fn check() -> Result<()> {
    setup::rust_src()?;
    let mut cargo = shell::cargo();
    cargo.args(["check", "--quiet", "-Zbuild-std=std", "--package", "wavekit", "--package", "wavekit-cli"]);
    cargo.args(TARGETS.iter().flat_map(|target| ["--target", target]));
    // Some build scripts run again when `RUSTC_BOOTSTRAP` changes, so this keeps out of the workspace's own build.
    shell::run(cargo.args(["--target-dir", "target/cross"]).env("RUSTC_BOOTSTRAP", "1"))
}
