//! Times wavekit's wave and block reductions and scans beside CUB's, on items that stay in registers.
//!
//! `build FOLDER` makes both sides' PTX, and needs `rust-src` and nvcc. `run FOLDER` needs only an NVIDIA GPU.

mod case;
mod measure;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use wavekit::{Device, Module};
use wavekit_builder::{Build, Target};

use crate::case::Case;
use crate::measure::Sides;

const SOURCES: &str = env!("CARGO_MANIFEST_DIR");

fn main() -> Result<()> {
    match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [command, folder] if command == "build" => build(folder.as_ref()),
        [command, folder] if command == "run" => run(folder.as_ref()),
        _ => bail!("usage: wavekit-collectives build|run FOLDER"),
    }
}

fn build(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let ours = Build::new(format!("{SOURCES}/kernels"), Target::Sm80).cache(format!("{SOURCES}/../../target/device"));
    fs::write(folder.join("wavekit.ptx"), ours.run()?)?;

    let mut source = String::from("#include \"cub.cuh\"\n");
    source.extend(Case::all().flat_map(|case| case.peers().into_iter().map(move |peer| case.peer_source(&peer))));
    fs::write(folder.join("cub.cu"), source)?;
    let mut nvcc = Command::new("nvcc");
    nvcc.args(["-ptx", "-arch=sm_80", "-O3", "-std=c++17", "-I", SOURCES, "cub.cu"]).current_dir(folder);
    ensure!(nvcc.status().context("cannot run nvcc")?.success(), "nvcc failed");
    Ok(())
}

fn run(folder: &Path) -> Result<()> {
    let device = Device::open("cuda".parse()?)?;
    let load = |name| -> Result<_> {
        let ptx = fs::read(folder.join(name)).with_context(|| format!("cannot read {name}: run `build` first"))?;
        Ok(Module::load(&device, &ptx)?)
    };
    let sides = Sides { stream: device.stream()?, ours: load("wavekit.ptx")?, peers: load("cub.ptx")? };

    println!("{}\n", device.name());
    println!("| Kernel | wavekit, us | CUB's best | us | Ratio | With two storages | us | Ratio |");
    println!("|---|--:|---|--:|--:|---|--:|--:|");
    for case in Case::all() {
        let (ours, peers) = sides.measure(case).with_context(|| case.to_string())?;
        let best = |storages| {
            let best = peers.iter().filter(|(peer, _)| peer.storages == storages).min_by(|a, b| a.1.total_cmp(&b.1));
            best.map_or("| |".into(), |(peer, time)| format!("{} | {time:.0} | {:.2}", peer.algorithm, time / ours))
        };
        println!("| {case} | {ours:.0} | {} | {} |", best(1), best(2));
    }
    Ok(())
}
