//! Merge sort, for rows that are a few times too long for a block: blocks sort runs, and each pass merges them in pairs.

use wavekit_shared::abi::{Family, Width, sort as abi};
use wavekit_shared::tuning::sort::MAX_ROW_LEN;
use wavekit_shared::tuning::{Gpu, THREADS, merge};

use super::block::BlockSort;
use super::job::Job;
use super::ping_pong::PingPong;
use crate::dispatch::{Output, Plan};
use crate::{Launch, Result};

pub(super) struct Merge<'a> {
    job: &'a Job,
    rows: u64,
    len: u32,
    tiles: u32,
    passes: u32,
    /// Where the last run of a row starts. The others have [`MAX_ROW_LEN`].
    last_run: u32,
}

impl<'a> Merge<'a> {
    /// `None` if the job's `rows` of `len` would take more than `most_passes`, or a pass more than one launch.
    ///
    /// The last run is as long as a block can sort, which is `block_len`, if that saves a pass.
    pub(super) fn new(job: &'a Job, gpu: Gpu, rows: u64, len: u32, block_len: u32, most_passes: u32) -> Option<Self> {
        let passes = ((len - block_len).div_ceil(MAX_ROW_LEN) + 1).next_power_of_two().ilog2();
        let last_run = ((len - 1) / MAX_ROW_LEN).min((1 << passes) - 1) * MAX_ROW_LEN;
        let tile_len = merge::tile_len(gpu, Width::holding(job.keys.element_bytes()));
        let tiles = u32::try_from(rows * u64::from(len.div_ceil(tile_len))).ok()?;
        (passes <= most_passes && tiles.checked_mul(THREADS).is_some()).then_some(Self {
            job,
            rows,
            len,
            tiles,
            passes,
            last_run,
        })
    }

    /// # Safety
    ///
    /// The job must be [valid](Job) for the plan, and have the rows that [`new`](Self::new) was told of.
    pub(super) unsafe fn plan(&self, plan: &mut Plan<'_>) -> Result<()> {
        let Self { job, rows, len: row_len, tiles, passes, last_run } = *self;
        // Every row of a copy starts a vector, whatever its elements. Sorting the runs counts as the first pass.
        let stride = row_len.next_multiple_of(16).into();
        let buffers = PingPong::new(plan, job, 1 + passes, rows * stride, stride);
        // SAFETY: the caller vouches for the job, and the copies hold its rows.
        unsafe { self.plan_runs(plan, buffers.outputs(0)) }?;

        let entry = abi::Merge::entry(Width::holding(job.keys.element_bytes()));
        (0..passes).try_for_each(|pass| {
            let (moves, run_len) = (buffers.moves(1 + pass), MAX_ROW_LEN << pass);
            let arguments = abi::Merge { moves, row_len, run_len, last_run, format: job.format, mask: job.mask() };
            // SAFETY: there is a block for each tile. The operands and their copies hold the rows, and no pass writes what
            // it reads.
            unsafe { plan.launch(entry, Launch::new(tiles, THREADS), arguments) }
        })
    }

    /// Sorts the whole runs of every row, and then what is left of each.
    ///
    /// # Safety
    ///
    /// As [`plan`](Self::plan), with `outputs` in place of the job's.
    unsafe fn plan_runs(&self, plan: &mut Plan<'_>, outputs: [Output; 3]) -> Result<()> {
        let from = |start: u32| {
            let [keys, values] = [self.job.keys, self.job.values].map(|input| input.skip_elements(start));
            let [sorted_keys, sorted_values, indices] = outputs.map(|output| output.skip_elements(start));
            Job { keys, values, sorted_keys, sorted_values, indices, ..*self.job }
        };
        let last_len = self.len - self.last_run;
        let rest = if last_len == MAX_ROW_LEN { 0 } else { last_len };
        // SAFETY: the runs lie within the rows, and each fits a block.
        unsafe {
            BlockSort::new(&from(0)).plan_rows(plan, self.rows, MAX_ROW_LEN, (self.len - rest) / MAX_ROW_LEN)?;
            if rest > 0 {
                BlockSort::new(&from(self.len - rest)).plan_rows(plan, self.rows, rest, 1)?;
            }
        }
        Ok(())
    }
}
