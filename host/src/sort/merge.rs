//! The launches and the scratch for rows that are a few times too long for a block: blocks sort runs, which are merged.

use wavekit_shared::tuning::merge::TILE_LEN;
use wavekit_shared::tuning::{MAX_ROW_LEN, THREADS};

use super::job::Job;
use super::relay::Relay;
use super::short::Short;
use crate::layout::Placed;
use crate::scratch::Parts;
use crate::{Launch, Result, Stream};

#[derive(Clone, Copy)]
pub(super) struct Merge {
    job: Job,
    rows: u64,
    len: u32,
    tiles: u32,
    passes: u32,
    /// Where the last run of a row starts. The others have [`MAX_ROW_LEN`].
    last_run: u32,
    /// Its first pass is the sorting of the runs.
    relay: Relay,
    bytes: u64,
}

impl Merge {
    /// `None` if the rows would take more than `most_passes`, or a pass more than one launch.
    ///
    /// The last run is as long as a block can sort, which is `block_len`, if that saves a pass.
    pub(super) fn new(job: Job, rows: u64, len: u32, block_len: u32, most_passes: u32) -> Option<Self> {
        let passes = ((len - block_len).div_ceil(MAX_ROW_LEN) + 1).next_power_of_two().ilog2();
        let last_run = ((len - 1) / MAX_ROW_LEN).min((1 << passes) - 1) * MAX_ROW_LEN;
        let tiles = u32::try_from(rows * u64::from(len.div_ceil(TILE_LEN))).ok()?;
        (passes <= most_passes && tiles.checked_mul(THREADS).is_some()).then(|| {
            // Every row of a copy starts a vector, whatever its elements.
            let (mut parts, stride) = (Parts::default(), len.next_multiple_of(16).into());
            let relay = Relay::new(job, 1 + passes, rows * stride, stride, &mut parts);
            Self { job, rows, len, tiles, passes, last_run, relay, bytes: parts.bytes }
        })
    }

    pub(super) fn scratch_bytes(self) -> usize {
        self.bytes as usize
    }

    /// # Safety
    ///
    /// `scratch` must have [`scratch_bytes`](Self::scratch_bytes).
    pub(super) unsafe fn enqueue(self, stream: &Stream, scratch: u64) -> Result<()> {
        let Self { job, len, relay, .. } = self;
        let kernel = stream.device().kernel("merge", if job.format.bits() == 64 { "merge_wide" } else { "merge" })?;

        self.sort_runs(stream, relay.outputs(0, scratch))?;
        (0..self.passes).try_for_each(|pass| {
            let (from, to) = (relay.outputs(pass, scratch), relay.outputs(pass + 1, scratch));
            #[rustfmt::skip]
            let arguments = (
                from[0].address, from[0].stride, to[0].address, to[0].stride,
                from[1].address, from[1].stride, to[1].address, to[1].stride,
                from[2].address, from[2].stride, to[2].address, to[2].stride,
                job.values.element_bytes as u32, len, MAX_ROW_LEN << pass, self.last_run, job.format.0, job.mask(),
            );
            // SAFETY: these are the kernel's parameters and shape. The operands and their copies hold the rows, and no
            // pass writes what it reads.
            unsafe { stream.launch(&kernel, Launch::new(self.tiles, THREADS), arguments) }
        })
    }

    /// Sorts the whole runs of every row, and then what is left of each.
    fn sort_runs(self, stream: &Stream, [sorted_keys, sorted_values, indices]: [Placed; 3]) -> Result<()> {
        let (job, last_len) = (Job { sorted_keys, sorted_values, indices, ..self.job }, self.len - self.last_run);
        let rest = if last_len == MAX_ROW_LEN { 0 } else { last_len };
        let runs = (self.len - rest) / MAX_ROW_LEN;
        Short::new(job).enqueue_rows(stream, self.rows, MAX_ROW_LEN, runs)?;
        if rest == 0 {
            return Ok(());
        }
        let [keys, values, sorted_keys, sorted_values, indices] = job.operands().map(|all| all.skip(self.len - rest));
        Short::new(Job { keys, values, sorted_keys, sorted_values, indices, ..job })
            .enqueue_rows(stream, self.rows, rest, 1)
    }
}
