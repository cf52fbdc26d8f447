//! Where a sort's keys, values and indices lie between its passes.

use wavekit_shared::abi::sort::{Move, Moves};

use super::job::Job;
use crate::dispatch::{Input, Output, Plan};

/// Passes write by turns to copies in the scratch and to the outputs, and the last to the outputs.
pub(super) struct PingPong<'a> {
    job: &'a Job,
    passes: u32,
    copies: [Output; 3],
    /// It stands in for the sorted keys if the job has no output for them.
    spare_keys: Output,
}

impl<'a> PingPong<'a> {
    /// Reserves the copies. Each has so many `elements`, in rows that start `stride` apart.
    pub(super) fn new(plan: &mut Plan<'_>, job: &'a Job, passes: u32, elements: u64, stride: u64) -> Self {
        let spare_keys = if job.sorted_keys.exists() || passes <= 2 { Input::ABSENT } else { job.keys };
        let [copies @ .., spare_keys] = [job.keys, job.values, job.indices.as_input(), spare_keys]
            .map(|like| plan.scratch.reserve_rows(if passes > 1 { elements } else { 0 }, stride, like.element_bytes()));
        Self { job, passes, copies, spare_keys }
    }

    /// Where a pass writes the keys, the values and the indices.
    pub(super) fn outputs(&self, pass: u32) -> [Output; 3] {
        let outputs @ [sorted_keys, sorted_values, indices] = self.job.outputs();
        match self.passes - 1 - pass {
            left if left % 2 == 1 => self.copies,
            left if left > 0 && !sorted_keys.exists() => [self.spare_keys, sorted_values, indices],
            _ => outputs,
        }
    }

    /// What a pass reads and writes. The first reads the job's inputs, and each other what the one before it wrote.
    pub(super) fn moves(&self, pass: u32) -> Moves {
        let from = match pass {
            0 => [self.job.keys, self.job.values, Input::ABSENT],
            _ => self.outputs(pass - 1).map(Output::as_input),
        };
        let to = self.outputs(pass);
        let [keys, values, indices] = [0, 1, 2].map(|at| Move { from: from[at].rows(), to: to[at].rows_mut() });
        Moves { keys, values, indices, value_bytes: self.job.value_bytes() }
    }
}
