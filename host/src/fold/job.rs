//! Checking a reduction or a scan, and launching it.

use wavekit_shared::chain;
use wavekit_shared::tuning::fold::REDUCE;
use wavekit_shared::tuning::{THREADS, items, tile_len};

use super::operation::Operation;
use crate::layout::{Layout, Operand, Placed};
use crate::scratch::Parts;
use crate::segments::{Planner, Segments};
use crate::{Launch, Result, Stream};

/// The blocks that a multiprocessor holds at once. Each takes tile after tile.
const RESIDENT_BLOCKS: u32 = 6;

/// A reduction or a scan, as its caller has described it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request<'a> {
    pub(super) stream: &'a Stream,
    pub(super) operation: Operation<'a>,
    pub(super) mode: u32,
    pub(super) input: Operand<'a>,
    /// None for a scan in place.
    pub(super) output: Option<Operand<'a>>,
    pub(super) row_len: Option<usize>,
    pub(super) stride: Option<usize>,
    pub(super) output_stride: Option<usize>,
    pub(super) offsets: Option<Operand<'a>>,
}

impl<'a> Request<'a> {
    pub(super) fn new(
        stream: &'a Stream,
        operation: Operation<'a>,
        mode: u32,
        input: Operand<'a>,
        output: Option<Operand<'a>>,
    ) -> Self {
        let (row_len, stride, output_stride, offsets) = Default::default();
        Self { stream, operation, mode, input, output, row_len, stride, output_stride, offsets }
    }

    pub(super) fn scratch_bytes(self) -> Result<usize> {
        Ok(self.check()?.map_or(0, |job| job.scratch().1.bytes as usize))
    }

    pub(super) fn run(self) -> Result<()> {
        self.check()?.map_or(Ok(()), |job| job.enqueue(self.stream))
    }

    /// Returns `None` if there is nothing to write.
    fn check(self) -> Result<Option<Job<'a>>> {
        let Self { operation, mode, input, output, row_len, stride, output_stride, .. } = self;
        let (device, len) = (self.stream.device(), row_len.unwrap_or(input.len()));
        operation.check(device)?;
        let written = output.unwrap_or(input);

        let (shape, input, output) = if let Some(offsets) = self.offsets {
            let segments = Segments::new(device, offsets, len, &[row_len, stride, output_stride])?;
            let tile_len = tile_len(input.element_bytes);
            let output = written.whole(device, if mode == REDUCE { segments.count as usize } else { len })?;
            (Shape::Segments(Planner::new(segments, tile_len, tile_len)), input.whole(device, len)?, output)
        } else {
            let layout = Layout::new(len, stride)?;
            let rows = layout.rows(input)?;
            let placed = input.place(device, rows, layout)?;
            let (rows, output) = match (mode, output) {
                // Only the output can tell how many empty rows there are.
                (REDUCE, _) if row_len == Some(0) => (written.len(), written.whole(device, written.len())?),
                (REDUCE, _) if len == 0 => (1, written.whole(device, 1)?),
                (REDUCE, _) => (rows, written.whole(device, rows)?),
                (_, Some(output)) => (rows, output.place(device, rows, Layout::new(len, output_stride)?)?),
                (_, None) => (rows, placed),
            };
            (Shape::Rows { rows: rows as u64, len: if rows == 0 { 0 } else { layout.row_len()? } }, placed, output)
        };
        let is_idle = written.len() == 0
            || matches!(
                shape,
                Shape::Rows { rows: 0, .. } | Shape::Segments(Planner { segments: Segments { count: 0, .. }, .. })
            );
        Ok((!is_idle).then_some(Job { operation, mode, shape, input, output, has_input: len > 0 }))
    }
}

#[derive(Clone, Copy)]
struct Job<'a> {
    operation: Operation<'a>,
    mode: u32,
    shape: Shape,
    input: Placed,
    output: Placed,
    /// False where all rows are empty.
    has_input: bool,
}

#[derive(Clone, Copy)]
enum Shape {
    Rows { rows: u64, len: u32 },
    Segments(Planner),
}

impl Job<'_> {
    fn item_bytes(self) -> usize {
        self.input.element_bytes as usize
    }

    /// The tiles of rows that have several, or the most that there can be.
    fn long_tiles(self) -> u32 {
        let tile_len = tile_len(self.item_bytes());
        match self.shape {
            Shape::Rows { len, .. } if len <= tile_len => 0,
            Shape::Rows { rows, len } => rows as u32 * len.div_ceil(tile_len),
            Shape::Segments(planner) => planner.max_tiles,
        }
    }

    /// Where the plan starts, after the chain, and all the parts.
    fn scratch(self) -> (u64, Parts) {
        let mut parts = Parts::default();
        let planner = if let Shape::Segments(planner) = self.shape { Some(planner) } else { None };
        if planner.is_some() || self.long_tiles() > 0 || !self.has_input {
            parts.add(chain::bytes(self.long_tiles(), chain::max_words(self.item_bytes())) as u64);
        }
        (parts.add(planner.map_or(0, Planner::bytes)), parts)
    }

    fn enqueue(self, stream: &Stream) -> Result<()> {
        let (kernel, option, worst) = self.operation.load(stream.device())?;
        let (long_tiles, (plan_offset, parts)) = (self.long_tiles(), self.scratch());
        let resident = RESIDENT_BLOCKS * stream.device().properties().multiprocessors;

        stream.with_scratch(parts.bytes as usize, |scratch| {
            // Even a thread with no items reads one.
            let input = if self.has_input { self.input } else { Placed { address: scratch, stride: 0, ..self.input } };
            let launch = |shape,
                          first_row: u64,
                          (rows, len, run_rows): (u64, u32, u32),
                          (chain, plan, offsets): (u64, u64, u64)| {
                #[rustfmt::skip]
                let arguments = (
                    input.row(first_row), input.stride, self.output.row(first_row), self.output.stride,
                    rows, len, run_rows, self.mode, chain, long_tiles, plan, offsets, option, worst,
                );
                // SAFETY: these are the arguments of a fold's kernel. The operands hold the rows, the output was borrowed
                // mutably, and the scratch is prepared before each call.
                unsafe { stream.launch(&kernel, shape, arguments) }
            };
            match self.shape {
                Shape::Rows { rows, len } if long_tiles == 0 => {
                    let (run_rows, block_rows) = self.short_rows(len);
                    Launch::covering(rows, block_rows, THREADS)
                        .try_for_each(|(first, rows, shape)| launch(shape, first, (rows, len, run_rows), (0, 0, 0)))
                }
                Shape::Rows { rows, len } => {
                    // SAFETY: that is the chain.
                    unsafe { stream.zero(scratch, plan_offset as usize) }?;
                    launch(Launch::new(long_tiles.min(resident), THREADS), 0, (rows, len, 1), (scratch, 0, 0))
                }
                Shape::Segments(planner) => {
                    // SAFETY: the plan follows the chain, and there is a segment.
                    unsafe {
                        stream.zero(scratch, (plan_offset + Planner::HEADER_BYTES) as usize)?;
                        planner.enqueue(stream, scratch + plan_offset)?;
                    }
                    let tiles = u64::from(long_tiles) + planner.max_batches(0, tile_len(self.item_bytes()));
                    launch(
                        Launch::new(tiles.min(resident.into()) as u32, THREADS),
                        0,
                        (0, 0, 1),
                        (scratch, scratch + plan_offset, planner.segments.offsets),
                    )
                }
            }
        })
    }

    /// The rows that a thread takes, and that a block does, where they fit a tile.
    fn short_rows(self, len: u32) -> (u32, u32) {
        let items = items(self.item_bytes()) as u32;
        let is_packed = self.input.stride == len.into() && (self.mode == REDUCE || self.output.stride == len.into());
        let run_rows = if is_packed && (1..items).contains(&len) { items / len } else { 1 };
        (run_rows, THREADS / len.div_ceil(items).next_power_of_two() * run_rows)
    }
}
