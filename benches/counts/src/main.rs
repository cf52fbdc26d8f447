//! Prints what wavekit's collectives and rocPRIM's execute on the same work. Run by `cargo xtask counts`.

mod table;

use std::env;
use std::path::Path;

use anyhow::Result;
use wavekit_builder::{Build, Target};
use wavekit_counts::Element::{F32, U32, U64};
use wavekit_counts::rocprim::{self, Headers};
use wavekit_counts::{Element, Operation, Scope, Work, wave_size};
use wavekit_emulator::CodeObject;
use wavekit_shared::tuning::tile_bytes;

use crate::table::{Comparison, Run};

/// Our target, and the processor that rocPRIM is built for: it knows no generic ones.
const TARGETS: [(Target, &str); 2] = [(Target::Gfx942, "gfx942"), (Target::Gfx10_3Generic, "gfx1030")];

/// Lanes and items. kernels/src/lib.rs has a kernel for each.
const WAVE_SORTS: &[(u32, u32)] = &[(16, 1), (32, 1), (64, 1), (8, 8), (32, 4), (16, 16), (32, 8), (64, 4), (64, 8)];
const BLOCK_SORTS: &[(u32, u32)] = &[(256, 1), (256, 4), (128, 8), (256, 8), (256, 16), (512, 16), (256, 32)];

/// Each is reduced and scanned by a kernel in kernels/src/sums.rs.
const WAVE_SUMS: &[(Element, u32)] =
    &[(U32, 8), (U32, 16), (U32, 32), (U32, 64), (F32, 8), (F32, 32), (F32, 64), (U64, 32), (U64, 64)];
const BLOCK_SUMS: &[(Element, u32, u32)] = &[(U32, 256, 1), (F32, 256, 4), (U32, 1024, 1)];

fn main() -> Result<()> {
    let headers = env::args_os().nth(1).map_or(Headers::Debian, |folder| Headers::Recent(folder.into()));
    for (target, processor) in TARGETS {
        let comparisons = compare(&headers, target, processor)?;
        println!("## {target}\n\n{}", table::render(&comparisons));
    }
    Ok(())
}

fn works(wave_size: u32) -> Vec<Work> {
    let sort = |scope, (lanes, items)| Work { scope, operation: Operation::Sort, element: U32, lanes, items };
    let waves = WAVE_SORTS.iter().filter(|&&(lanes, _)| lanes <= wave_size).map(|&shape| sort(Scope::Wave, shape));
    waves.chain(BLOCK_SORTS.iter().map(|&shape| sort(Scope::Block, shape))).chain(sums(wave_size)).collect()
}

fn sums(wave_size: u32) -> impl Iterator<Item = Work> {
    let waves = WAVE_SUMS.iter().filter(move |&&(_, lanes)| lanes <= wave_size);
    let waves = waves.map(|&(element, lanes)| (Scope::Wave, element, lanes, 1));
    let blocks = BLOCK_SUMS.iter().map(|&(element, lanes, items)| (Scope::Block, element, lanes, items));
    waves.chain(blocks).flat_map(|(scope, element, lanes, items)| {
        [Operation::Reduce, Operation::InclusiveScan, Operation::ExclusiveScan].map(|operation| Work {
            scope,
            operation,
            element,
            lanes,
            items,
        })
    })
}

fn compare(headers: &Headers, target: Target, processor: &str) -> Result<Vec<Comparison>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let build = Build::new(folder.join("kernels"), target).cache(folder.join("../../target/device"));
    let ours = CodeObject::load(&build.run()?)?;
    let works = works(wave_size(processor));
    let candidates = rocprim::compile(headers, processor, &works)?;

    let compare = |work: Work| {
        let peers = candidates.iter().filter(|candidate| candidate.work == work);
        let peers = peers.map(|peer| Run::new(&peer.algorithm, work, &peer.kernel, 0)).collect::<Result<Vec<_>>>()?;
        let peer = peers.into_iter().min_by_key(|run| run.counters.instructions()).expect("rocPRIM does all work");

        let sorts_block = (work.scope, work.operation) == (Scope::Block, Operation::Sort);
        let tile = if sorts_block { tile_bytes(work.lanes * work.items, u32::BITS / 8) } else { 0 };
        Ok(Comparison { work, ours: Run::new("wavekit", work, &ours.kernel(&work.to_string())?, tile)?, peer })
    };
    works.into_iter().map(compare).collect()
}
