//! Assembling PTX ahead of time, which spares a user's first call the second or two that a driver takes.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{setup, shell};

pub(super) const FORMAT: &str = "cubin";

/// Each serves every GPU of its major version. Later ones get the PTX.
pub(super) const PROCESSORS: &[&str] = &["sm_80", "sm_90"];

/// conda-forge's package of `ptxas`. The CUDA back end uses its output under any driver of that major version or later.
pub(super) const PACKAGE: &str = "cuda-nvcc-tools=12.8.93";

pub(super) struct Assembler(PathBuf);

impl Assembler {
    pub(super) fn install() -> Result<Self> {
        Ok(Self(setup::conda_package(PACKAGE, &["--no-deps"])?.join("bin/ptxas")))
    }

    pub(super) fn assemble(&self, ptx: &[u8], processor: &str) -> Result<Vec<u8>> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("module.ptx"), ptx)?;
        let arguments = ["--gpu-name", processor, "--output-file", "module.cubin", "module.ptx"];
        shell::run(Command::new(&self.0).current_dir(&folder).args(arguments))?;
        Ok(fs::read(folder.path().join("module.cubin"))?)
    }
}
