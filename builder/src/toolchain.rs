//! The parts of the active Rust toolchain that a build uses.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::{Error, Result};

pub(crate) const LINKER_FLAGS: &[&str] = &["-flavor", "gnu", "-shared", "--no-undefined"];

/// Where the active toolchain keeps the source of `core`, whether or not the `rust-src` component has put it there.
pub fn rust_src() -> Result<PathBuf> {
    Ok(printed_path("sysroot")?.join("lib/rustlib/src/rust"))
}

/// The shared library that rustc itself runs, so its version always matches the bitcode.
pub(crate) fn llvm_library() -> Result<PathBuf> {
    let folder = printed_path("sysroot")?.join("lib");
    let mut paths = fs::read_dir(&folder).map_err(Error::io(&folder))?.flatten().map(|entry| entry.path());
    // `libLLVM-*.so` beside it is a linker script.
    let is_llvm = |path: &PathBuf| path.file_prefix().is_some_and(|name| name == "libLLVM");
    paths.find(is_llvm).ok_or_else(|| Error::llvm(format!("{} has no libLLVM: use rustup's Rust", folder.display())))
}

/// Links a relocatable AMDGPU object into a code object.
pub(crate) fn link(object: &[u8]) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().map_err(Error::io(env::temp_dir()))?;
    let (input, output) = (folder.path().join("kernel.o"), folder.path().join("kernel.hsaco"));
    fs::write(&input, object).map_err(Error::io(&input))?;
    let lld = printed_path("target-libdir")?.with_file_name("bin").join("rust-lld");
    run(Command::new(lld).args(LINKER_FLAGS).arg("-o").args([&output, &input]))?;
    fs::read(&output).map_err(Error::io(output))
}

/// The program that cargo names in `variable`, or else the one on the path.
pub(crate) fn program(variable: &str) -> Command {
    Command::new(env::var_os(variable).unwrap_or_else(|| OsString::from(variable.to_lowercase())))
}

/// Runs a command to its end, and returns its standard output.
pub(crate) fn run(command: &mut Command) -> Result<String> {
    let program = Path::new(command.get_program()).display().to_string();
    match command.output() {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        Ok(output) => Err(Error::Program { program, output: String::from_utf8_lossy(&output.stderr).into_owned() }),
        Err(error) => Err(Error::Program { program, output: error.to_string() }),
    }
}

fn printed_path(what: &str) -> Result<PathBuf> {
    Ok(run(program("RUSTC").args(["--print", what]))?.trim_end().into())
}
