//! Building the images under `images/`, and checking them against the source.

mod cubin;
mod sample;
mod source;
mod store;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use rayon::prelude::*;
use wavekit_builder::Target;
use wavekit_shared::abi;

use self::source::Job;
use self::store::{Image, Key, Store};
use crate::setup;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Only this target. May be repeated.
    #[arg(long = "target", value_name = "TARGET")]
    targets: Vec<Target>,
    /// Only this module. May be repeated.
    #[arg(long = "module", value_name = "MODULE", value_parser = PossibleValuesParser::new(modules()))]
    modules: Vec<String>,
    /// Build no image: fail if the stamp of one is stale.
    #[arg(long, group = "action")]
    check: bool,
    /// Write nothing: build images again, without the cache, and fail if one differs. Unless a target or a module is named,
    /// they are the modules that recent commits changed and a sample that rotates with each commit.
    #[arg(long, group = "action")]
    reproduce: bool,
    /// Build nothing: write the shipped images to DIR/TARGET/MODULE.{hsaco,ptx,cubin}.
    #[arg(long, value_name = "DIR", group = "action")]
    unpack: Option<PathBuf>,
}

impl Options {
    fn names_some(&self) -> bool {
        !self.targets.is_empty() || !self.modules.is_empty()
    }

    fn includes(&self, module: &str, target: Target) -> bool {
        (self.modules.is_empty() || self.modules.iter().any(|name| name == module))
            && (self.targets.is_empty() || self.targets.contains(&target))
    }

    fn selection(&self) -> Vec<(&'static str, Target)> {
        every_build().filter(|&(module, target)| self.includes(module, target)).collect()
    }
}

fn modules() -> impl Iterator<Item = &'static str> {
    abi::modules().map(|(module, _)| module)
}

fn every_build() -> impl Iterator<Item = (&'static str, Target)> {
    modules().flat_map(|module| Target::SHIPPED.iter().map(move |&target| (module, target)))
}

pub(crate) fn run(options: &Options) -> Result<()> {
    if let Some(target) = options.targets.iter().find(|target| !Target::SHIPPED.contains(target)) {
        anyhow::bail!("no kernels are shipped for {target}");
    }
    let store = Store::shipped()?;
    if let Some(folder) = &options.unpack {
        return unpack(&store, options.selection(), folder);
    }
    setup::rust_src()?;
    if options.reproduce {
        let selection = if options.names_some() { options.selection() } else { sample::choose()? };
        return reproduce(&store, &source::prepare(&selection)?);
    }

    let mut stale = source::prepare(&options.selection())?;
    stale.retain(|job| job.keys().any(|key| store.get(key).is_none_or(|image| image.stamp != job.stamp(key))));
    if options.check {
        let mut names: Vec<_> = stale.iter().map(|job| job.module).chain(store.leftovers()).collect();
        names.dedup();
        ensure!(names.is_empty(), "the images of {} are stale: run `cargo xtask kernels`", names.join(", "));
        return Ok(());
    }
    store.update(build(&stale, |job| Ok(job.unit.image()?))?)
}

/// Writes the shipped images of these targets to a folder, as `--unpack` does. If none is named, it writes those of all.
pub(crate) fn unpack_targets(targets: &[Target], folder: &Path) -> Result<()> {
    let builds = every_build().filter(|(_, target)| targets.is_empty() || targets.contains(target));
    unpack(&Store::shipped()?, builds.collect(), folder)
}

fn unpack(store: &Store, builds: Vec<(&'static str, Target)>, folder: &Path) -> Result<()> {
    for (module, target) in builds {
        for key in Key::all_of(module, target) {
            let path = folder.join(key.target).join(module).with_extension(key.format);
            fs::create_dir_all(folder.join(key.target))?;
            fs::write(path, &store.require(key)?.bytes)?;
        }
    }
    Ok(())
}

fn reproduce(store: &Store, jobs: &[Job]) -> Result<()> {
    for (key, image) in build(jobs, |job| Ok(job.unit.build()?))? {
        ensure!(image.bytes == store.require(key)?.bytes, "the source of {key} builds to other bytes than are shipped");
    }
    Ok(())
}

/// Makes each job's images: what `compile` gives, and the cubins of that if it is PTX.
fn build(jobs: &[Job], compile: impl Fn(&Job) -> Result<Vec<u8>> + Sync) -> Result<Vec<(Key, Image)>> {
    let assembler = jobs.iter().any(|job| job.target == Target::Sm80).then(cubin::Assembler::install).transpose()?;
    let images_of = |job: &Job| -> Result<Vec<_>> {
        let (start, compiled) = (Instant::now(), compile(job)?);
        let image = |key: Key| {
            let bytes = match &assembler {
                Some(assembler) if key.format == cubin::FORMAT => assembler.assemble(&compiled, key.target)?,
                _ => compiled.clone(),
            };
            Ok((key, Image { stamp: job.stamp(key), bytes }))
        };
        let images = job.keys().map(image).collect();
        eprintln!(
            "{:>16} {:<16} {:>7} bytes {:>4} s",
            job.target,
            job.module,
            compiled.len(),
            start.elapsed().as_secs()
        );
        images
    };
    let images: Result<Vec<_>> = jobs.par_iter().with_max_len(1).map(images_of).collect();
    Ok(images?.into_iter().flatten().collect())
}
