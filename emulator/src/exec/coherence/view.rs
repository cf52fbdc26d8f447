//! The stages through which a write passes on its way from one block to another, as one wave knows of them.
//!
//! A release takes the writer's own writes as far as `complete`. A write of agent scope publishes that set, and a read
//! of it with agent scope puts the set among the reader's `loading`. An acquire then takes it on to `visible`.

use std::collections::BTreeSet;
use std::mem::take;

use super::history::{History, Writes};
use crate::isa::Fence;

#[derive(Clone, Default)]
pub(super) struct View {
    /// Plain stores that may stay in the L2 cache of one die until it is written back.
    pub(super) dirty: Writes,
    /// These are complete once the wave has waited for its stores.
    pub(super) storing: Writes,
    /// These are complete once the wave has waited for its loads.
    pub(super) loading: Writes,
    /// Writes that have reached the point where the agent is coherent. A read of agent scope sees them.
    pub(super) complete: Writes,
    /// Writes that no stale line of the outer caches can hide.
    past_outer: Writes,
    /// Writes that a plain load sees.
    pub(super) visible: Writes,
    /// The writes that loads have already added to `loading`, so that polling does not fill the history.
    pub(super) polled: BTreeSet<Writes>,
}

impl View {
    pub(super) fn fence(&mut self, fence: Fence, history: &mut History) {
        if fence.writes_back {
            self.storing = history.union(self.storing, take(&mut self.dirty));
        }
        if fence.awaits_stores {
            self.complete = history.union(self.complete, take(&mut self.storing));
        }
        if fence.awaits_loads {
            self.complete = history.union(self.complete, take(&mut self.loading));
        }
        if fence.invalidates_outer {
            self.past_outer = self.complete;
        }
        if fence.invalidates_inner {
            self.visible = self.past_outer;
        }
    }
}

/// What the waves of a block have in common, which decides how much a barrier passes between them.
#[derive(Clone, Copy)]
pub(super) struct Sharing {
    /// They use one compute unit's cache, so one wave's invalidation serves all.
    pub(super) inner_cache: bool,
    /// That cache keeps their accesses in order, so one wave's release covers the stores that others have in flight.
    pub(super) order: bool,
}

pub(super) fn pass_barrier(views: &mut [View], sharing: Sharing, history: &mut History) {
    let mut share = |stage: fn(&mut View) -> &mut Writes| {
        let all = views.iter_mut().fold(Writes::NONE, |all, view| history.union(all, *stage(view)));
        views.iter_mut().for_each(|view| *stage(view) = all);
    };
    share(|view| &mut view.dirty);
    share(|view| &mut view.complete);
    share(|view| &mut view.past_outer);
    if sharing.inner_cache {
        share(|view| &mut view.visible);
    }
    if sharing.order {
        share(|view| &mut view.storing);
        share(|view| &mut view.loading);
    }
}
