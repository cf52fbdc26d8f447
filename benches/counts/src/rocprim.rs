//! rocPRIM's kernels, compiled from its headers by clang, with no ROCm.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use wavekit_emulator::{CodeObject, Kernel};

use crate::{CLANG, Operation, Scope, Work, wave_size};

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

/// Which rocPRIM to compile.
#[derive(Debug)]
pub enum Headers {
    /// The installed ones: those of ROCm 5.3, on Debian 12.
    Debian,
    /// The `rocprim/include` folder of a checkout for ROCm 6.3, which has more block sorts.
    Recent(PathBuf),
}

/// One of rocPRIM's ways to do some work.
#[derive(Debug)]
pub struct Candidate {
    /// What the kernel does.
    pub work: Work,
    /// rocPRIM's name for the collective or its algorithm.
    pub algorithm: String,
    /// The compiled kernel.
    pub kernel: Kernel,
}

/// Compiles every algorithm that rocPRIM has for each of `works`.
pub fn compile(headers: &Headers, processor: &str, works: &[Work]) -> Result<Vec<Candidate>> {
    let mut source = String::from("#include \"kernels.hpp\"\n");
    let mut kernels = Vec::new();
    for &work in works {
        let (element, threads) = (format!("{:?}", work.element).to_lowercase(), work.threads());
        for (algorithm, method) in algorithms(headers, work) {
            let name = format!("{work}_{algorithm}");
            writeln!(source, "KERNEL({name}, {element}, {threads}, {}, {}, {method})", work.lanes, work.items)?;
            kernels.push((work, algorithm, name));
        }
    }

    let object = clang(headers, processor, &source)?;
    let find =
        |(work, algorithm, name): (_, _, String)| Ok(Candidate { work, algorithm, kernel: object.kernel(&name)? });
    kernels.into_iter().map(find).collect()
}

/// An algorithm's name, and the method in kernels.hpp that runs it.
type Algorithm = (String, String);

fn algorithms(headers: &Headers, work: Work) -> Vec<Algorithm> {
    let inclusive = work.operation == Operation::InclusiveScan;
    match (work.scope, work.operation) {
        (Scope::Wave, Operation::Sort) => vec![("warp_sort".into(), "warp_sort".into())],
        (Scope::Wave, Operation::Reduce) => vec![("warp_reduce".into(), "warp_reduce".into())],
        (Scope::Wave, _) => vec![("warp_scan".into(), format!("warp_scan<{inclusive}>"))],
        (Scope::Block, Operation::Sort) => block_sorts(headers, work),
        (Scope::Block, Operation::Reduce) => ["using_warp_reduce", "raking_reduce", "raking_reduce_commutative_only"]
            .map(|name| (name.into(), format!("block_reduce<Reduce::{name}>")))
            .into(),
        (Scope::Block, _) => ["using_warp_scan", "reduce_then_scan"]
            .map(|name| (name.into(), format!("block_scan<{inclusive}, Scan::{name}>")))
            .into(),
    }
}

fn block_sorts(headers: &Headers, work: Work) -> Vec<Algorithm> {
    let comparison = |name: &str| (name.into(), format!("block_sort<Sort::{name}>"));
    let power_of_two = work.row_len().is_power_of_two();

    let mut sorts = vec![("radix_sort".into(), "block_radix_sort<>".into())];
    // Beyond 16 items a lane, the bitonic sort keeps them in scratch memory and is far behind.
    sorts.extend((work.items == 1 || (power_of_two && work.items <= 16)).then(|| comparison("bitonic_sort")));
    if let Headers::Recent(_) = headers {
        sorts.extend(power_of_two.then(|| comparison("merge_sort")));
        // The default is 4 bits. Each lane has a two-byte counter a digit, and they must fit in 64 KiB of LDS.
        let wider = [5, 6].into_iter().filter(|bits| (2 * work.lanes) << bits < 1 << 16);
        sorts.extend(wider.map(|bits| (format!("radix_sort_{bits}_bits"), format!("block_radix_sort<1, 1, {bits}>"))));
    }
    sorts
}

fn clang(headers: &Headers, processor: &str, text: &str) -> Result<CodeObject> {
    let folder = tempfile::tempdir()?;
    let (source, object) = (folder.path().join("kernels.hip"), folder.path().join("kernels.hsaco"));
    fs::write(&source, text)?;

    let mut clang = Command::new(CLANG);
    if let Headers::Recent(folder) = headers {
        // Otherwise clang would quietly go on to the installed headers.
        ensure!(folder.join("rocprim/rocprim.hpp").is_file(), "{} has no rocprim/rocprim.hpp", folder.display());
        clang.arg("-I").arg(folder);
    }
    let output = clang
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
