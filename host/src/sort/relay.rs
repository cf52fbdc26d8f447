//! Where a sort's keys, values and indices lie between its passes.

use super::job::Job;
use crate::layout::Placed;
use crate::scratch::Parts;

/// Passes write by turns to copies in the scratch and to the outputs, and the last to the outputs.
#[derive(Clone, Copy)]
pub(super) struct Relay {
    passes: u32,
    outputs: [Placed; 3],
    /// At offsets in the scratch. Keys with no output need the fourth in its place.
    copies: [Placed; 4],
}

impl Relay {
    /// Adds the copies to `parts`. Each has so many `elements`, in rows that start `stride` apart.
    pub(super) fn new(job: Job, passes: u32, elements: u64, stride: u64, parts: &mut Parts) -> Self {
        let spare_keys = if job.sorted_keys.exists() || passes <= 2 { Placed::default() } else { job.keys };
        let copies = [job.keys, job.values, job.indices, spare_keys].map(|like| {
            let address = parts.add(if passes > 1 { elements * like.element_bytes } else { 0 });
            Placed { address, stride, ..like }
        });
        Self { passes, outputs: [job.sorted_keys, job.sorted_values, job.indices], copies }
    }

    /// Where a pass writes the keys, the values and the indices.
    pub(super) fn outputs(self, pass: u32, scratch: u64) -> [Placed; 3] {
        let copy = |copy: Placed| {
            if copy.exists() { Placed { address: scratch + copy.address, ..copy } } else { Placed::default() }
        };
        let ([keys, values, indices, spare_keys], [sorted_keys, sorted_values, sorted_indices]) =
            (self.copies.map(copy), self.outputs);
        match self.passes - 1 - pass {
            left if left % 2 == 1 => [keys, values, indices],
            left if left > 0 && !sorted_keys.exists() => [spare_keys, sorted_values, sorted_indices],
            _ => self.outputs,
        }
    }
}
