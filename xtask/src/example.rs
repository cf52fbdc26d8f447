//! Running cargo on `examples/own-kernel`, which is a workspace of its own.

use std::ffi::OsStr;

use anyhow::Result;

use crate::{setup, shell};

pub(crate) fn cargo(arguments: &[impl AsRef<OsStr>]) -> Result<()> {
    setup::rust_src()?;
    let (mut cargo, target) = (shell::cargo(), shell::root().join("target"));
    cargo.current_dir(shell::root().join("examples/own-kernel")).args(arguments);
    // With the workspace's folders and profile, its dependencies and `core` are not compiled again.
    cargo.env("WAVEKIT_BUILD_CACHE", target.join("device")).env("CARGO_TARGET_DIR", target);
    shell::run(cargo.env("CARGO_PROFILE_DEV_DEBUG", "line-tables-only"))
}
