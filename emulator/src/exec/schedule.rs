//! The order in which blocks and waves run.

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;

use fastrand::Rng;
use rayon::prelude::*;

use super::block::{Block, Result};
use super::dispatch::Dispatch;
use super::progress::Progress;
use crate::{Counters, FaultKind, Schedule};

/// Runs every block of a launch.
pub(crate) fn run(dispatch: &Dispatch<'_>) -> Result<Counters> {
    match dispatch.launch.schedule {
        Schedule::Parallel => parallel(dispatch),
        Schedule::Hostile { seed, resident } => hostile(dispatch, Rng::with_seed(seed), resident),
    }
}

/// Blocks that have started run on after another's fault, so the one reported is that of the first faulty block.
fn parallel(dispatch: &Dispatch<'_>) -> Result<Counters> {
    let (next, failed, progress) = (AtomicU64::new(0), AtomicBool::new(false), Progress::default());
    let take =
        || (!failed.load(Relaxed)).then(|| next.fetch_add(1, Relaxed)).filter(|&number| number < dispatch.blocks);
    let work = |_| {
        let mut block = Block::new(dispatch, None);
        progress.join();
        let outcome = std::iter::from_fn(take).try_for_each(|number| {
            block.start(number);
            while !block.has_ended() {
                block.round()?;
                if block.watch(&progress)? {
                    thread::yield_now();
                }
            }
            progress.advance();
            Ok(())
        });
        failed.fetch_or(outcome.is_err(), Relaxed);
        progress.leave();
        (block.number, outcome.map(|()| block.counters()))
    };
    let workers = dispatch.blocks.min(rayon::current_num_threads() as u64) as usize;
    let mut outcomes: Vec<(u64, Result<Counters>)> = (0..workers).into_par_iter().with_max_len(1).map(work).collect();
    // A block may be stuck only because the one that it waits for has faulted.
    let is_stuck = |outcome: &Result<_>| outcome.as_ref().is_err_and(|fault| fault.kind == FaultKind::NoProgress);
    outcomes.sort_by_key(|(number, outcome)| (is_stuck(outcome), *number));
    outcomes.into_iter().try_fold(Counters::default(), |total, (_, outcome)| Ok(total + outcome?))
}

/// Bursts and turns have lengths of every scale, so some waves get far ahead while others stop between two instructions.
fn hostile(dispatch: &Dispatch<'_>, mut random: Rng, resident: u32) -> Result<Counters> {
    let (progress, ledger) = (Progress::default(), dispatch.launch.check_coherence.then(RefCell::default));
    let mut waiting: Vec<u64> = (0..dispatch.blocks).collect();
    random.shuffle(&mut waiting);
    let admit = |number| {
        let mut block = Block::new(dispatch, ledger.as_ref());
        block.start(number);
        progress.join();
        block
    };
    let mut blocks: Vec<Block<'_>> =
        waiting.drain(waiting.len().saturating_sub(resident as usize)..).map(admit).collect();
    let mut total = Counters::default();
    while !blocks.is_empty() {
        let place = random.usize(..blocks.len());
        let block = &mut blocks[place];
        for _ in 0..1 << random.u32(..6) {
            block.turn(random.usize(..dispatch.waves_per_block() as usize), 1 << random.u32(..10))?;
        }
        block.watch(&progress)?;
        if !block.has_ended() {
            continue;
        }
        if let Some(number) = waiting.pop() {
            block.start(number);
            progress.advance();
        } else {
            total = total + blocks.swap_remove(place).counters();
            progress.leave();
        }
    }
    Ok(total)
}
