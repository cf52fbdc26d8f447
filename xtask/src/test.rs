//! Running the tests.

use anyhow::Result;

use crate::{example, setup, shell};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Go through all six emulated targets and every size and type, and test `examples/own-kernel`, as CI does.
    #[arg(long)]
    exhaustive: bool,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    setup::rust_src()?;
    let mut cargo = shell::cargo();
    cargo.args(["test", "--workspace", "--", "--include-ignored"]);
    shell::run(cargo.envs(options.exhaustive.then_some(("WAVEKIT_TEST_EXHAUSTIVE", "1"))))?;
    // The example is a workspace of its own, so it compiles the library again, and its kernel for every target.
    if options.exhaustive { example::cargo(&["test"]) } else { Ok(()) }
}
