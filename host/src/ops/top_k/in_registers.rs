//! Selecting from keys that the threads of a row hold in their registers.

use std::ptr;

use wavekit_shared::abi::{Family, top_k as abi};
use wavekit_shared::tuning::top_k::{Pyramid, TeamSize};

use super::job::Job;
use crate::Result;
use crate::dispatch::{Plan, team_launch};

/// The levels of chunk maxima above rows that are too long to hold.
#[derive(Clone, Copy)]
pub(super) struct Levels {
    pub(super) pyramid: Pyramid,
    pub(super) start: *const u8,
}

/// Adds a launch in which a team selects from each row, through the levels above it if there are any.
///
/// # Safety
///
/// The job must be [valid](Job) for the plan. The team must have places for `k`, and hold a row, or else both the top level
/// and `k` chunks. Earlier steps must fill any levels.
pub(super) unsafe fn plan(plan: &mut Plan<'_>, job: &Job, team: TeamSize, levels: Option<Levels>) -> Result<()> {
    let entry =
        abi::InRegisters::find(|kernel| kernel.serves(job.width(), team) && (kernel.has_levels || levels.is_none()))
            .expect("a method has only teams that there are kernels for");
    let Levels { pyramid, start } = levels.unwrap_or(Levels { pyramid: Pyramid::NONE, start: ptr::null() });
    let (top_k, levels_stride) = (job.arguments(), pyramid.stride(job.len));
    let arguments = abi::InRegisters { top_k, team_size: team.0, levels: start, levels_stride, pyramid };
    // SAFETY: the caller vouches for the arguments, and the launch has the kernel's room.
    unsafe { plan.launch(entry, team_launch(team, top_k.rows, entry.variant.room), arguments) }
}
