//! Selecting by a bound that is guessed from a sample of each row, and that a few more than `k` keys meet.

use wavekit_shared::abi::{Family, top_k as abi};
use wavekit_shared::chain;
use wavekit_shared::tuning::top_k::{PLACES, Quota, Room, THREADS, TeamSize};

use super::job::Job;
use crate::dispatch::{Output, Plan, team_launch};
use crate::ops::sort;
use crate::{Launch, Result};

/// Adds a launch in which a block filters each row, and finishes it if the guess was good. It marks the others in `pending`.
///
/// # Safety
///
/// The job must be [valid](Job) for the plan, with keys of up to 32 bits and a `k` that the largest team has places for.
/// `pending` must have a word for each row.
pub(super) unsafe fn plan_whole_rows(plan: &mut Plan<'_>, job: &Job, pending: *mut u32) -> Result<()> {
    let abi::TopK { keys, lengths, outputs, rows, len, k, format } = job.arguments();
    let arguments = abi::SampleFilter { keys, lengths, outputs, len, k, format, pending };
    // SAFETY: the caller vouches for the arguments, and the launch has the kernel's team and room.
    unsafe {
        plan.launch(abi::SampleFilter::entry(job.width()), team_launch(TeamSize::MAX, rows, Room::LONG), arguments)
    }
}

/// Adds the steps for a `k` that is more than a team can put in order: the keys that meet the bound are kept as candidates,
/// and those are sorted.
///
/// # Safety
///
/// The job must be [valid](Job) for the plan.
pub(super) unsafe fn plan_candidates(plan: &mut Plan<'_>, job: &Job) -> Result<()> {
    let quota = Quota::new(job.len, job.k);
    // If few keys would be left out, all are sorted, straight from the rows.
    let keeps_all = !job.lengths.exists() && quota.capacity > job.len - job.len / 4;
    let whole_rows = job.as_sort(job.values, job.indices);
    // SAFETY: the caller vouches for the job, and the candidates have room for their capacity, which is at least `k`.
    unsafe {
        if keeps_all && sort::fits_a_block(plan.stream(), &whole_rows) {
            return sort::plan_first(plan, &whole_rows, job.k);
        }
        let candidates =
            Candidates::reserve(plan, job, if keeps_all { Quota { capacity: job.len, ..quota } } else { quota });
        if keeps_all {
            sort::plan(plan, &job.as_sort(candidates.keys, candidates.indices))?;
        } else {
            candidates.plan_filter(plan)?;
            let to_outputs = candidates.as_sort(job.values, job.indices);
            if sort::fits_a_block(plan.stream(), &to_outputs) {
                return sort::plan_first(plan, &to_outputs, job.k);
            }
            sort::plan(plan, &candidates.as_sort(candidates.keys, candidates.indices))?;
        }
        let arguments =
            abi::TakeFirst { kept: candidates.kept(), format: job.format, outputs: job.outputs(), k: job.k };
        let launch = Launch::new(job.rows as u32 * job.k.div_ceil(THREADS * PLACES), THREADS);
        plan.launch(abi::TakeFirst::entry(job.width()), launch, arguments)
    }
}

/// The scratch for the candidates of every row, and for finding them.
struct Candidates<'a> {
    job: &'a Job,
    quota: Quota,
    /// The tiles of all rows.
    tiles: u32,
    chain: *mut u8,
    cutoffs: *mut u8,
    counts: *mut u32,
    keys: Output,
    indices: Output,
}

impl<'a> Candidates<'a> {
    fn reserve(plan: &mut Plan<'_>, job: &'a Job, quota: Quota) -> Self {
        let (tiles, capacity) = (job.rows as u32 * job.len.div_ceil(TeamSize::TILE.keys()), quota.capacity.into());
        Self {
            job,
            quota,
            tiles,
            chain: plan.scratch.reserve(chain::bytes(tiles, 1) as u64),
            cutoffs: plan.scratch.reserve(job.rows * Quota::CUTOFF_BYTES),
            counts: plan.scratch.reserve(job.rows),
            keys: plan.scratch.reserve_rows(job.rows * capacity, capacity, job.keys.element_bytes()),
            indices: plan.scratch.reserve_rows(job.rows * capacity, capacity, 4),
        }
    }

    /// Adds the steps that guess each row's bound, keep the keys that meet it, and mend the rows whose guess was bad.
    ///
    /// # Safety
    ///
    /// The job must be [valid](Job) for the plan, which must be the one that this scratch was reserved in.
    unsafe fn plan_filter(&self, plan: &mut Plan<'_>) -> Result<()> {
        let Self { job, quota, tiles, chain, cutoffs, counts, .. } = *self;
        let (rows, kept, width) = (job.key_rows(), self.kept(), job.width());
        let for_rows = |room| team_launch(TeamSize::MAX, job.rows as u32, room);
        let guess = abi::GuessCutoff { rows, quota, cutoffs };
        let keep = abi::KeepCandidates { rows, kept, counts, cutoffs, chain };
        let mend = abi::MendCandidates { rows, kept, counts, cutoffs, k: job.k };
        // SAFETY: the keys hold the rows, the cutoffs follow the chain, and each launch has its kernel's team and room.
        unsafe {
            plan.zero(chain, cutoffs);
            plan.launch(Family::entry(width), for_rows(Room::COUNTING), guess)?;
            plan.launch(Family::entry(width), team_launch(TeamSize::TILE, tiles, Room::LONG), keep)?;
            plan.launch(Family::entry(width), for_rows(Room::LONG), mend)
        }
    }

    fn kept(&self) -> abi::Kept {
        abi::Kept { keys: self.keys.as_mut_ptr(), indices: self.indices.as_mut_ptr(), capacity: self.quota.capacity }
    }

    /// The sort of the candidates into these outputs, with their indices as its values.
    fn as_sort(&self, sorted_keys: Output, indices: Output) -> sort::Job {
        let keys = sort::Job::of_rows(self.job.format, self.keys.as_input(), self.job.rows, self.quota.capacity);
        sort::Job { values: self.indices.as_input(), sorted_keys, sorted_values: indices, ..keys }
    }
}
