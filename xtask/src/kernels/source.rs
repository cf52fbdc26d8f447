//! Dividing `wavekit-kernels` into its modules, each with a stamp for each target.

use std::collections::HashMap;

use anyhow::Result;
use rayon::prelude::*;
use wavekit_builder::{Target, Unit};
use wavekit_shared::abi;

use super::cubin;
use super::store::Key;
use crate::device;

/// One module, ready to be compiled for one target.
pub(super) struct Job {
    pub(super) module: &'static str,
    pub(super) target: Target,
    pub(super) unit: Unit,
}

impl Job {
    pub(super) fn keys(&self) -> impl Iterator<Item = Key> {
        Key::all_of(self.module, self.target)
    }

    pub(super) fn stamp(&self, key: Key) -> String {
        let stamp = self.unit.stamp();
        if key.format == cubin::FORMAT { format!("{stamp} {}", cubin::PACKAGE) } else { stamp.into() }
    }
}

/// Runs rustc once for each family of targets, and takes each module's kernels out of the result.
pub(super) fn prepare(builds: &[(&'static str, Target)]) -> Result<Vec<Job>> {
    let mut families = HashMap::new();
    for &(_, target) in builds {
        if !families.contains_key(target.family()) {
            families.insert(target.family(), device::build("kernels", target).feature("built-in").bitcode()?);
        }
    }
    let job = |&(module, target): &(&'static str, Target)| {
        let kernels: Vec<_> =
            abi::symbols().filter(|symbol| symbol.module == module).map(|symbol| symbol.name).collect();
        Ok(Job { module, target, unit: families[target.family()].only(&kernels)?.prepare(target)? })
    };
    builds.par_iter().map(job).collect()
}
