//! Tells a deadlock from a wait, however slowly the host runs some blocks.
//!
//! A new epoch starts whenever a block ends, or reports that it has changed memory. If every resident block goes round
//! a cycle within one epoch, then nothing is left to break any of the cycles.

use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Default)]
pub(super) struct Progress(Mutex<Tally>);

#[derive(Default)]
struct Tally {
    epoch: u64,
    resident: usize,
    spinning: usize,
}

impl Progress {
    /// Counts one more place in which blocks are resident.
    pub(super) fn join(&self) {
        self.tally().resident += 1;
    }

    pub(super) fn leave(&self) {
        let mut tally = self.tally();
        *tally = Tally { epoch: tally.epoch + 1, resident: tally.resident - 1, spinning: 0 };
    }

    pub(super) fn advance(&self) {
        let mut tally = self.tally();
        (tally.epoch, tally.spinning) = (tally.epoch + 1, 0);
    }

    pub(super) fn epoch(&self) -> u64 {
        self.tally().epoch
    }

    /// Notes, at most once for each block, a cycle that started in `epoch`. Returns whether that makes a deadlock.
    pub(super) fn is_last_to_spin(&self, epoch: u64) -> bool {
        let mut tally = self.tally();
        tally.spinning += usize::from(tally.epoch == epoch);
        tally.epoch == epoch && tally.spinning == tally.resident
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
