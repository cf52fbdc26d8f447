//! Counting the instructions of our kernels and of rocPRIM's.

use std::path::{self, PathBuf};

use anyhow::Result;

use crate::{peers, setup, shell};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Take rocPRIM from the `rocprim/include` folder of a checkout for ROCm 6.3, not from Debian.
    #[arg(long, value_name = "FOLDER")]
    rocprim: Option<PathBuf>,
    /// Count the sort, scan and reduction of 2^N elements in place of the collectives.
    #[arg(long, value_name = "N", conflicts_with = "rocprim", num_args = 0..=1, default_missing_value = "22")]
    #[arg(value_parser = clap::value_parser!(u32).range(0..=24))]
    arrays: Option<u32>,
}

/// The work is in a crate of its own, which keeps the emulator out of every other task's build.
pub(crate) fn run(options: Options) -> Result<()> {
    peers::install_rocprim()?;
    let mut cargo = shell::cargo();
    cargo.args(["run", "--quiet", "--package", "wavekit-counts"]);
    if let Some(log2_len) = options.arrays {
        peers::unpack_hipcub()?;
        // On one thread blocks run in order, so no look-back waits and the counts repeat.
        return shell::run(cargo.args(["--bin", "arrays", &log2_len.to_string()]).env("RAYON_NUM_THREADS", "1"));
    }
    setup::rust_src()?;
    let headers = options.rocprim.map(path::absolute).transpose()?;
    shell::run(cargo.arg("--").args(headers))
}
