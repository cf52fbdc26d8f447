//! A top-k as its caller has described it, its checks, and the steps of the method that suits it.

use wavekit_shared::codec::Format;

use super::job::Job;
use super::method::{Method, Problem};
use super::{chunk_max, in_registers, sample_filter, two_pass};
use crate::dispatch::{self, Cut, Operand, Plan, Read, Shape, Shapes, Slot, Write, team_batches};
use crate::ops::sort;
use crate::{Error, Result};

/// A top-k of keys of any type.
#[derive(Debug)]
pub(super) struct Request<'a> {
    pub(super) format: Format,
    pub(super) keys: Operand<'a, Read>,
    pub(super) k: usize,
    pub(super) is_ordered: bool,
    pub(super) seed: u32,
    pub(super) values: Slot<'a, Write>,
    pub(super) indices: Slot<'a, Write>,
    pub(super) lengths: Slot<'a, Read>,
    pub(super) cut: Cut<'a>,
}

impl Request<'_> {
    /// Checks the request, and returns `None` if there is nothing to write.
    fn check(&self, plan: &Plan<'_>) -> Result<Option<Job>> {
        let (k, len) = (self.k, self.cut.row_len_of(&self.keys));
        if self.values.get()?.or(self.indices.get()?).is_none() {
            return Err(Error::NoOutput);
        }
        if k > len {
            return Err(Error::KTooLarge { k, len, max: len });
        }
        let shapes = Shapes::new(plan.stream(), &self.cut, &self.keys)?;
        let Shape::Rows { rows, len } = shapes.shape else { unreachable!("a top-k cannot be given segments") };
        let output = shapes.output_rows_of(k)?;
        let job = Job {
            format: self.format,
            rows,
            len,
            k: k as u32,
            is_ordered: self.is_ordered,
            seed: self.seed,
            keys: shapes.input.place(&self.keys)?,
            lengths: shapes.lengths(&self.lengths)?,
            values: output.place_optional(&self.values)?,
            indices: output.place_optional(&self.indices)?,
        };
        Ok((rows > 0 && k > 0).then_some(job))
    }
}

impl dispatch::Request for Request<'_> {
    fn plan(&self, plan: &mut Plan<'_>) -> Result<()> {
        let Some(job) = self.check(plan)? else { return Ok(()) };
        let device = plan.stream().device().properties();
        let problem =
            Problem { len: job.len, k: job.k, key_bytes: job.format.bytes(), has_lengths: job.lengths.exists() };
        let method = Method::choose(problem, device.tuning.selection);
        team_batches(job.rows, method.row_threads(job.len)).try_for_each(|rows| {
            let job = &job.part(rows);
            // SAFETY: the job has been checked, its rows are few enough for one launch, and the method was chosen for them.
            plan.scoped(|plan| unsafe {
                match method {
                    Method::BlockSort => sort::plan_first(plan, &job.as_sort(job.values, job.indices), job.k),
                    Method::InRegisters(team) => in_registers::plan(plan, job, team, None),
                    Method::ChunkMax(team, pyramid) => chunk_max::plan(plan, job, team, pyramid),
                    Method::TwoPass(team) => two_pass::plan(plan, job, team),
                    Method::FilterToBitmap(quota) => sample_filter::plan_bitmap(plan, job, quota),
                    Method::FilterAndCompact => sample_filter::plan_compaction(plan, job),
                }
            })
        })
    }
}
