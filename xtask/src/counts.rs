//! Counting the instructions of our collectives and of rocPRIM's.

use std::path::{self, PathBuf};

use anyhow::Result;

use crate::{peers, setup, shell};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Take rocPRIM from the `rocprim/include` folder of a checkout for ROCm 6.3, not from Debian.
    #[arg(long, value_name = "FOLDER")]
    rocprim: Option<PathBuf>,
}

/// The work is in a crate of its own, which keeps the emulator out of every other task's build.
pub(crate) fn run(options: Options) -> Result<()> {
    setup::rust_src()?;
    peers::install_rocprim()?;
    let headers = options.rocprim.map(path::absolute).transpose()?;
    shell::run(shell::cargo().args(["run", "--quiet", "--package", "wavekit-counts", "--"]).args(headers))
}
