//! Checking a reduction or a scan, and launching it.

use wavekit_shared::chain;
use wavekit_shared::tuning::fold::REDUCE;

use super::operation::Operation;
use crate::layout::{Operand, Placed};
use crate::slot::Slot;
use crate::tiling::{Batch, Cut, Tiling};
use crate::{Result, Stream};

/// A reduction or a scan, as its caller has described it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request<'a> {
    pub(super) stream: &'a Stream,
    pub(super) operation: Operation<'a>,
    pub(super) mode: u32,
    pub(super) input: Operand<'a>,
    /// None for a scan in place.
    pub(super) output: Option<Operand<'a>>,
    pub(super) cut: Cut<'a>,
    pub(super) scratch: Slot<Operand<'a>>,
}

impl<'a> Request<'a> {
    pub(super) fn new(
        stream: &'a Stream,
        operation: Operation<'a>,
        mode: u32,
        input: Operand<'a>,
        output: Option<Operand<'a>>,
    ) -> Self {
        Self { stream, operation, mode, input, output, cut: Cut::default(), scratch: Slot::Empty }
    }

    pub(super) fn scratch_bytes(self) -> Result<usize> {
        Ok(self.check()?.map_or(0, |(tiling, ..)| tiling.scratch_bytes()))
    }

    pub(super) fn run(self) -> Result<()> {
        let Some((tiling, input, output)) = self.check()? else { return Ok(()) };
        let (Self { stream, mode, .. }, device) = (self, self.stream.device().properties());
        let (kernel, option, worst) = self.operation.load(stream.device())?;
        // A reduction has no stores to wait for, and is slower for prefetching. Blocks that carry would fetch what their
        // neighbours have already read.
        let prefetches = mode != REDUCE && !tiling.carries();
        let prefetch_bytes = if prefetches { device.tuning.prefetch_bytes * device.multiprocessors } else { 0 };
        let ahead = u64::from(prefetch_bytes) / input.element_bytes;
        let is_packed = |rows: Placed| tiling.row_len().is_some_and(|len| rows.stride == len.into());

        tiling.enqueue(
            self.scratch.scratch(self.stream)?,
            is_packed(input) && (mode == REDUCE || is_packed(output)),
            |batch| {
                let Batch { launch, first_row, rows, len, run_rows, chain, long_tiles, plan, offsets } = batch;
                #[rustfmt::skip]
            let arguments = (
                input.row(first_row), input.stride, output.row(first_row), output.stride,
                rows, len, run_rows, mode, chain, long_tiles, plan, offsets, option, worst,
                ahead, (self.input.len() as u64).saturating_sub(first_row * input.stride),
            );
                // SAFETY: these are the arguments of a fold's kernel. The operands hold the rows, the output was borrowed
                // mutably, and the scratch is prepared.
                unsafe { stream.launch(&kernel, launch, arguments) }
            },
        )
    }

    /// The rows, the input and the output, or `None` if there is nothing to write.
    fn check(self) -> Result<Option<(Tiling<'a>, Placed, Placed)>> {
        self.operation.check(self.stream.device())?;
        let (totals, words) = (self.output.filter(|_| self.mode == REDUCE), chain::max_words(self.input.element_bytes));
        self.scratch.scratch(self.stream)?;
        let tiling = Tiling::new(self.stream, self.cut, self.input, totals, words)?;
        let input = tiling.input(self.input)?;
        let output = match (totals, self.output) {
            (Some(totals), _) => tiling.totals(totals)?,
            (None, Some(output)) => tiling.output(output)?,
            (None, None) => input,
        };
        let has_work = tiling.rows() > 0 && self.output.unwrap_or(self.input).len() > 0;
        Ok(has_work.then_some((tiling, input, output)))
    }
}
