//! The workspace's crates of device code.

use anyhow::Result;
use wavekit_builder::{Build, Target};

use crate::{setup, shell};

const CRATES: &[&str] =
    &["kernels", "tests/device", "benches/collectives/kernels", "benches/counts/kernels", "examples/own-kernel/kernel"];

/// A build of the crate in this folder, which shares its cache with every other in the workspace.
pub(crate) fn build(folder: &str, target: Target) -> Build {
    Build::new(shell::root().join(folder), target).cache(shell::root().join("target/device"))
}

/// Runs clippy on every crate of device code, as each vendor compiles it.
pub(crate) fn clippy() -> Result<()> {
    setup::rust_src()?;
    for target in [Target::Gfx942, Target::Sm80] {
        CRATES.iter().try_for_each(|folder| build(folder, target).clippy())?;
    }
    Ok(())
}
