//! The benchmarks' C++ peers are valid on hipCUB, so that the comparison works for the owner of an AMD GPU.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use wavekit_check::Distribution;
use wavekit_counts::hipcub;
use wavekit_test_hip::library_path;

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../benches/peers/cub").join(name).with_extension("cu")
}

/// Every template is instantiated for the host and for the device. Generating their code too would take minutes.
#[test]
#[ignore = "needs clang and hipCUB: cargo xtask peers"]
fn clang_accepts_every_program() -> Result<()> {
    ["arrays", "read", "sort_calls", "sort_kernels"].into_iter().try_for_each(|name| {
        hipcub::compile("gfx942", &source(name), |clang| clang.args(["-fsyntax-only", "-DBUILD_ROW_LEN=1024"]))
    })
}

#[test]
#[ignore = "needs clang and hipCUB: cargo xtask peers"]
fn custom_kernels_sort_rightly_in_the_emulator() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("program");
    hipcub::compile("gfx942", &source("sort_kernels"), |clang| {
        clang.args(["-DBUILD_ROW_LEN=16", "-o"]).arg(&program).arg(library_path())
    })?;

    let distributions = [Distribution::Zipf, Distribution::OneNan, Distribution::PaddedIds];
    let mut cases = String::new();
    for data in distributions {
        fs::write(folder.path().join(data.to_string()), bytemuck::cast_slice(&data.generate::<f32>(50, 16, 0)))?;
        cases += &format!("sort f32 {data} 256 16 0 {data}\n");
    }
    fs::write(folder.path().join("cases.txt"), cases)?;

    let output = Command::new(program).arg(folder.path()).env("WAVEKIT_BENCH_MILLISECONDS", "1").output()?;
    let (results, errors) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    ensure!(output.status.success() && errors.is_empty(), "{}: {errors}", output.status);
    for data in distributions {
        for operation in ["\"sort\"", "\"argsort\""] {
            let has_both = |line: &str| line.contains(operation) && line.contains(&format!("\"f32 {data}\""));
            ensure!(results.lines().any(has_both), "there is no {operation} of {data} in:\n{results}");
        }
    }
    Ok(())
}
