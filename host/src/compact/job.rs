//! Checking a selection or a search for runs, and launching it.

use bytemuck::Pod;
use wavekit_shared::chain;
use wavekit_shared::codec::Format;
use wavekit_shared::tuning::{THREADS, tile_len};

use crate::layout::{Operand, Placed};
use crate::slot::Slot;
use crate::tiling::{Batch, Cut, Tiling};
use crate::{Launch, Result, Slice, SliceMut, Stream};

/// A tile passes on a count, and at most a position too.
const WORDS: usize = 2;

/// The entry points for elements of 1, 2, 4 and 8 bytes.
const SELECT: [&str; 4] = ["select_8", "select_16", "select_32", "select_64"];
const UNIQUE: [&str; 4] = ["unique_8", "unique_16", "unique_32", "unique_64"];
const ROWS: [&str; 4] = ["rows_8", "rows_16", "rows_32", "rows_64"];

/// What decides whether an element is kept.
#[derive(Clone, Copy, Debug)]
pub(super) enum Test<'a> {
    Flags {
        flags: Operand<'a>,
        keeps_rejected: bool,
    },
    /// It does not tie with the one before it.
    Heads(Format),
}

/// A call, as its caller has described it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request<'a> {
    pub(super) stream: &'a Stream,
    pub(super) input: Operand<'a>,
    pub(super) test: Test<'a>,
    pub(super) output: Operand<'a>,
    pub(super) lengths: Slot<Operand<'a>>,
    pub(super) counts: Operand<'a>,
    pub(super) cut: Cut<'a>,
    pub(super) scratch: Slot<Operand<'a>>,
}

/// Its operands, checked. Those that it does not have are null.
#[derive(Clone, Copy)]
struct Job<'a> {
    tiling: Tiling<'a>,
    input: Placed,
    flags: Placed,
    output: Placed,
    lengths: Placed,
    counts: Placed,
}

impl Job<'_> {
    /// The length of the only row, if there is such a one and it is not empty. That has faster kernels.
    fn array_len(self) -> Option<u32> {
        self.tiling.row_len().filter(|&len| self.tiling.rows() == 1 && len > 0)
    }
}

impl<'a> Request<'a> {
    pub(super) fn new<T: Pod>(
        stream: &'a Stream,
        input: Slice<'a, T>,
        test: Test<'a>,
        output: SliceMut<'a, T>,
        counts: SliceMut<'a, u32>,
    ) -> Self {
        let (output, counts) = (Operand::new("the output", output.into()), Operand::new("the count", counts.into()));
        let input = Operand::new("the input", input);
        Self { stream, input, test, output, lengths: Slot::Empty, counts, cut: Cut::default(), scratch: Slot::Empty }
    }

    pub(super) fn scratch_bytes(self) -> Result<usize> {
        let job = self.check()?;
        Ok(job.array_len().map_or_else(|| job.tiling.scratch_bytes(), |len| chain::bytes(self.tiles(len), WORDS)))
    }

    pub(super) fn run(self) -> Result<()> {
        let job = self.check()?;
        let pass = |job: Job<'_>, keep_rejected: bool| match job.array_len() {
            Some(len) => self.pack_array(job, len, keep_rejected.into()),
            None => self.pack_rows(job, keep_rejected.into()),
        };
        let keeps_rejected = matches!(self.test, Test::Flags { keeps_rejected: true, .. });
        if keeps_rejected {
            // The rejected elements start where the selected ones end, so those are counted first.
            pass(Job { output: Placed::default(), ..job }, false)?;
        }
        pass(job, keeps_rejected)
    }

    fn check(self) -> Result<Job<'a>> {
        self.scratch.scratch(self.stream)?;
        let tiling = Tiling::new(self.stream, self.cut, self.input, Some(self.counts), WORDS)?;
        Ok(Job {
            tiling,
            input: tiling.input(self.input)?,
            output: tiling.output(self.output)?,
            counts: tiling.totals(self.counts)?,
            flags: if let Test::Flags { flags, .. } = self.test { tiling.input(flags)? } else { Placed::default() },
            lengths: self.lengths.get()?.map(|lengths| tiling.output(lengths)).transpose()?.unwrap_or_default(),
        })
    }

    fn tiles(self, len: u32) -> u32 {
        len.div_ceil(tile_len(self.input.element_bytes))
    }

    fn pack_array(self, job: Job<'_>, len: u32, keep_rejected: u32) -> Result<()> {
        let (stream, bytes) = (self.stream, chain::bytes(self.tiles(len), WORDS));
        let [input, flags, output, lengths, count] =
            [job.input, job.flags, job.output, job.lengths, job.counts].map(|operand| operand.address);
        let entries = if let Test::Heads(_) = self.test { UNIQUE } else { SELECT };
        let kernel = stream.device().kernel("compact", entries[self.input.element_bytes.ilog2() as usize])?;
        let launch = Launch::new(self.tiles(len), THREADS);
        // SAFETY: these are the kernels' arguments, and the operands have been checked. The chain has the size that was
        // asked for, and there is a block for each tile.
        stream.with_scratch(self.scratch.scratch(self.stream)?, bytes, |chain| unsafe {
            stream.zero(chain, bytes)?;
            match self.test {
                Test::Flags { .. } => {
                    stream.launch(&kernel, launch, (input, flags, output, count, len, keep_rejected, chain))
                }
                Test::Heads(format) => {
                    stream.launch(&kernel, launch, (input, output, lengths, count, len, format.0, chain))
                }
            }
        })
    }

    fn pack_rows(self, job: Job<'_>, keep_rejected: u32) -> Result<()> {
        let Job { tiling, input, flags, output, lengths, counts } = job;
        if self.input.len() == 0 || self.cut.row_len == Some(0) {
            // SAFETY: those are the counts, which were borrowed mutably.
            return unsafe { self.stream.zero(counts.address, 4 * self.counts.len()) };
        }
        let kernel = self.stream.device().kernel("compact-rows", ROWS[self.input.element_bytes.ilog2() as usize])?;
        let format = if let Test::Heads(format) = self.test { format.0 } else { 0 };
        tiling.enqueue(self.scratch.scratch(self.stream)?, false, |batch| {
            let Batch { launch, first_row, rows, len, chain, long_tiles, plan, offsets, .. } = batch;
            #[rustfmt::skip]
            let arguments = (
                input.row(first_row), flags.row(first_row), input.stride,
                output.row(first_row), lengths.row(first_row), output.stride, counts.row(first_row),
                rows, len, chain, long_tiles, plan, offsets, keep_rejected, format,
            );
            // SAFETY: these are the kernel's arguments. The operands hold the rows, the outputs were borrowed mutably, and
            // the scratch is prepared.
            unsafe { self.stream.launch(&kernel, launch, arguments) }
        })
    }
}
