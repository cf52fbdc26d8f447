//! rocPRIM's kernels, compiled from Debian's headers by clang, with no ROCm.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use wavekit_emulator::{CodeObject, Kernel};

use crate::{Operation, Scope, Work, wave_size};

const CLANG: &str = "clang++-22";
const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/rocprim");

const FLAGS: &[&str] = &[
    "-xhip",
    "-O3",
    "-std=c++17",
    // A bare, linked code object, from no more than the headers.
    "--cuda-device-only",
    "--no-gpu-bundle-output",
    "-nogpulib",
    "-nogpuinc",
    "-D__HIP_PLATFORM_AMD__",
    "-include__clang_hip_runtime_wrapper.h",
    // HIP's header for `half` names two functions that clang no longer declares. No kernel here calls them.
    "-D__llvm_amdgcn_rcp_f16=__builtin_amdgcn_rcph",
    "-D__llvm_amdgcn_rcp_2f16(x)=(x)",
];

/// One of rocPRIM's ways to do some work.
#[derive(Debug)]
pub struct Candidate {
    /// What the kernel does.
    pub work: Work,
    /// rocPRIM's name for the collective or its algorithm.
    pub algorithm: &'static str,
    /// The compiled kernel.
    pub kernel: Kernel,
}

/// Compiles every algorithm that rocPRIM has for each of `works`.
pub fn compile(processor: &str, works: &[Work]) -> Result<Vec<Candidate>> {
    let candidates = || works.iter().flat_map(|&work| algorithms(work).iter().map(move |&algorithm| (work, algorithm)));
    let source: String = candidates().map(|(work, algorithm)| definition(work, algorithm)).collect();
    let object = clang(processor, &source)?;
    candidates()
        .map(|(work, algorithm)| Ok(Candidate { work, algorithm, kernel: object.kernel(&name(work, algorithm))? }))
        .collect()
}

fn algorithms(work: Work) -> &'static [&'static str] {
    match (work.scope, work.operation) {
        (Scope::Wave, Operation::Sort) => &["warp_sort"],
        (Scope::Wave, Operation::InclusiveScan | Operation::ExclusiveScan) => &["warp_scan"],
        (Scope::Wave, Operation::Reduce) => &["warp_reduce"],
        // The bitonic sort takes several items a lane only in powers of two.
        (Scope::Block, Operation::Sort) if work.items > 1 && !work.row_len().is_power_of_two() => &["block_radix_sort"],
        (Scope::Block, Operation::Sort) => &["block_sort", "block_radix_sort"],
        (Scope::Block, Operation::InclusiveScan | Operation::ExclusiveScan) => &["using_warp_scan", "reduce_then_scan"],
        (Scope::Block, Operation::Reduce) => &["using_warp_reduce", "raking_reduce", "raking_reduce_commutative_only"],
    }
}

fn name(work: Work, algorithm: &str) -> String {
    format!("{work}_{algorithm}")
}

/// The line that defines a kernel, in the terms of kernels.hpp.
fn definition(work: Work, algorithm: &str) -> String {
    let inclusive = work.operation == Operation::InclusiveScan;
    let method = match (work.scope, work.operation) {
        (_, Operation::Sort) | (Scope::Wave, Operation::Reduce) => algorithm.into(),
        (Scope::Wave, _) => format!("{algorithm}<{inclusive}>"),
        (Scope::Block, Operation::Reduce) => format!("block_reduce<Reduce::{algorithm}>"),
        (Scope::Block, _) => format!("block_scan<{inclusive}, Scan::{algorithm}>"),
    };
    let (name, element) = (name(work, algorithm), format!("{:?}", work.element).to_lowercase());
    format!("KERNEL({name}, {element}, {}, {}, {}, {method})\n", work.threads(), work.lanes, work.items)
}

fn clang(processor: &str, kernels: &str) -> Result<CodeObject> {
    let folder = tempfile::tempdir()?;
    let (source, object) = (folder.path().join("kernels.hip"), folder.path().join("kernels.hsaco"));
    fs::write(&source, format!("#include \"kernels.hpp\"\n{kernels}"))?;

    let output = Command::new(CLANG)
        .args(FLAGS)
        .arg(format!("--offload-arch={processor}"))
        .arg(format!("-D__AMDGCN_WAVEFRONT_SIZE={}", wave_size(processor)))
        .args(["-I", SOURCES, "-o"])
        .args([&object, &source])
        .output()
        .with_context(|| format!("cannot run {CLANG}, which `cargo xtask peers` installs"))?;
    ensure!(output.status.success(), "{CLANG} failed for {processor}:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(CodeObject::load(&fs::read(object)?)?)
}
