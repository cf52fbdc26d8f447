//! Selecting in two passes: a team reads a row once for a bound, and again only where keys can meet that bound.

use wavekit_shared::abi::{Family, top_k as abi};
use wavekit_shared::tuning::top_k::TeamSize;

use super::job::Job;
use crate::Result;
use crate::dispatch::{Plan, team_launch};

/// # Safety
///
/// The job must be [valid](Job) for the plan, and the team as large as [`abi::TwoPass`] demands.
pub(super) unsafe fn plan(plan: &mut Plan<'_>, job: &Job, team: TeamSize) -> Result<()> {
    let entry =
        abi::TwoPass::find(|kernel| kernel.serves(job.width(), team)).expect("there is a kernel for every team");
    let launch = team_launch(team, job.rows as u32, entry.variant.room);
    // SAFETY: the caller vouches for the arguments, and the launch has the kernel's room.
    unsafe { plan.launch(entry, launch, abi::TwoPass { top_k: job.arguments(), team_size: team.0 }) }
}
