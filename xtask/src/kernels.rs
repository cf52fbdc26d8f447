//! Building `host/prebuilt`, and checking that it matches the source.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use wavekit_builder::{Build, Target};

use crate::cubin::{self, Assembler};
use crate::{setup, shell};

/// Each module and its kernels.
const MODULES: &[(&str, &[&str])] = &[
    ("bitwise", &["bitwise_32", "bitwise_64"]),
    ("compact-rows", &["rows_16", "rows_32", "rows_64", "rows_8"]),
    (
        "compact",
        &["select_16", "select_32", "select_64", "select_8", "unique_16", "unique_32", "unique_64", "unique_8"],
    ),
    ("extreme", &["extreme_16", "extreme_32", "extreme_64"]),
    ("float-sum", &["float_sum_16", "float_sum_32", "float_sum_64"]),
    ("merge", &["merge", "merge_wide"]),
    ("plan", &["count_segments", "list_segments"]),
    (
        "radix-wide",
        &["histogram_wide", "keys_pass_wide", "pairs_pass_wide", "ragged_keys_pass_wide", "ragged_pairs_pass_wide"],
    ),
    ("radix", &["histogram", "keys_pass", "pairs_pass", "ragged_keys_pass", "ragged_pairs_pass"]),
    ("ragged-rank-wide", &["ragged_rank_wide"]),
    ("ragged-rank", &["ragged_rank"]),
    ("ragged-sort", &["ragged_sort"]),
    ("rank-wide", &["rank_wide"]),
    ("rank", &["rank", "rank_20", "rank_28"]),
    ("route", &["route", "route_16", "route_32", "route_4", "route_8"]),
    ("sort", &["sort", "sort_20", "sort_28"]),
    ("sum", &["sum_32", "sum_64"]),
    ("top-k-long", &["bests", "guess", "keep", "mend", "sieve", "take", "top_k_long_128", "top_k_long_512"]),
    ("top-k-skim", &["skim_128", "skim_16", "skim_256", "skim_32", "skim_4", "skim_512", "skim_64", "skim_8"]),
    (
        "top-k-wide",
        &["bests_wide", "guess_wide", "keep_wide", "mend_wide", "network_wide", "skim_wide", "take_wide", "top_k_wide"],
    ),
    (
        "top-k",
        &["network", "top_k_128", "top_k_16", "top_k_256", "top_k_32", "top_k_4", "top_k_512", "top_k_64", "top_k_8"],
    ),
];

const DEVICE_CRATES: &[&str] =
    &["kernels", "tests/device", "benches/collectives/kernels", "benches/counts/kernels", "examples/own-kernel/kernel"];

/// Everything in the workspace that decides the kernels' bytes.
const SOURCES: &[&str] =
    &["builder/src", "kernels/Cargo.toml", "kernels/src", "rust-toolchain.toml", "shared/Cargo.toml", "shared/src"];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Only this target. May be repeated.
    #[arg(long = "target", value_name = "TARGET")]
    targets: Vec<Target>,
    /// Only this module. May be repeated.
    #[arg(long = "module", value_name = "MODULE")]
    modules: Vec<String>,
    /// Write nothing: fail if the stamp is stale, or if what is built differs from what is there.
    #[arg(long)]
    check: bool,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    setup::rust_src()?;
    let targets = if options.targets.is_empty() { Target::SHIPPED } else { &options.targets };
    let wanted = |module: &&str| options.modules.is_empty() || options.modules.iter().any(|name| name == module);
    let modules: Vec<_> = MODULES.iter().map(|module| module.0).filter(wanted).collect();

    let (stamp_path, stamp) = (prebuilt().join("stamp"), stamp()?);
    if options.check {
        ensure!(fs::read_to_string(&stamp_path)? == stamp, "host/prebuilt is stale: run `cargo xtask kernels`");
    }
    let jobs: Vec<_> = targets.iter().flat_map(|&target| modules.iter().map(move |&module| (target, module))).collect();
    let compile = |&target: &Target| Ok((target, build("kernels", target).feature("built-in").bitcode()?));
    let compiled = targets.iter().map(compile).collect::<Result<std::collections::HashMap<_, _>>>()?;
    let assembler = targets.contains(&Target::Sm80).then(Assembler::install).transpose()?;
    jobs.par_iter().with_max_len(1).try_for_each(|&(target, module)| {
        let keep = |folder: &str, extension: &str, image: &[u8]| {
            let path = prebuilt().join(format!("{folder}/{module}.{extension}.zst"));
            if options.check { compare(&path, image) } else { write(&path, image) }
                .with_context(|| path.display().to_string())
                .inspect(|()| eprintln!("{folder:>16} {module:<16} {extension:<5} {:>8} bytes", image.len()))
        };
        let kernels = MODULES.iter().find(|(name, _)| *name == module).context("no such module")?.1;
        let image = compiled[&target].only(kernels)?.prepare(target)?.image()?;
        keep(target.name(), target.extension(), &image)?;
        let Some(assembler) = assembler.as_ref().filter(|_| target == Target::Sm80) else { return Ok(()) };
        cubin::PROCESSORS
            .iter()
            .try_for_each(|&processor| keep(processor, "cubin", &assembler.assemble(&image, processor)?))
    })?;
    // The stamp speaks for every file, so a partial build leaves it alone.
    if !options.check && options.targets.is_empty() && options.modules.is_empty() {
        fs::write(stamp_path, stamp)?;
    }
    Ok(())
}

fn prebuilt() -> PathBuf {
    shell::root().join("host/prebuilt")
}

/// Runs clippy on every crate of device code, as each vendor compiles it.
pub(crate) fn clippy() -> Result<()> {
    setup::rust_src()?;
    for target in [Target::Gfx942, Target::Sm80] {
        DEVICE_CRATES.iter().try_for_each(|folder| build(folder, target).clippy())?;
    }
    Ok(())
}

fn build(folder: &str, target: Target) -> Build {
    Build::new(shell::root().join(folder), target).cache(shell::root().join("target/device"))
}

fn write(path: &Path, image: &[u8]) -> Result<()> {
    fs::create_dir_all(path.parent().context("no folder")?)?;
    Ok(fs::write(path, zstd::encode_all(image, 19)?)?)
}

fn compare(path: &Path, image: &[u8]) -> Result<()> {
    let mut shipped = Vec::new();
    zstd::Decoder::new(fs::File::open(path)?)?.read_to_end(&mut shipped)?;
    ensure!(shipped == image, "the source builds to other bytes: run `cargo xtask kernels`");
    Ok(())
}

/// A hash of the names and contents of [`SOURCES`].
fn stamp() -> Result<String> {
    let mut hash = Sha256::new();
    for entry in SOURCES.iter().flat_map(|source| walkdir::WalkDir::new(shell::root().join(source)).sort_by_file_name())
    {
        let path = entry.map_err(io::Error::from)?.into_path();
        if path.is_file() {
            hash.update(path.strip_prefix(shell::root())?.as_os_str().as_encoded_bytes());
            hash.update(Sha256::digest(fs::read(&path)?));
        }
    }
    Ok(format!("{:x}\n", hash.finalize()))
}
