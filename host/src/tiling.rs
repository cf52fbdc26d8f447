//! Sharing out rows and segments among blocks, for the kernels that go through each row from left to right.

use wavekit_shared::chain;
use wavekit_shared::tuning::fold::CARRIED_TILES;
use wavekit_shared::tuning::{THREADS, items, tile_len};

use crate::layout::{Layout, Operand, Placed};
use crate::scratch::{Given, Parts};
use crate::segments::{Planner, Segments};
use crate::slot::Slot;
use crate::{Launch, Result, Stream};

/// How a caller has said that its operands are cut up.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cut<'a> {
    pub(crate) row_len: Option<usize>,
    pub(crate) stride: Option<usize>,
    pub(crate) output_stride: Option<usize>,
    pub(crate) offsets: Slot<Operand<'a>>,
}

/// Gives a call's builder the options that all of these operations have. Its field 0 has a `cut` and a `scratch`.
macro_rules! options {
    ($builder:ident) => {
        impl<'a> $builder<'a> {
            /// Takes each row of `len` elements by itself.
            pub fn row_len(mut self, len: usize) -> Self {
                self.0.cut.row_len = Some(len);
                self
            }

            /// Says that the input's rows start `stride` elements apart, as [`Sort::stride`](crate::Sort::stride) does.
            pub fn stride(mut self, stride: usize) -> Self {
                self.0.cut.stride = Some(stride);
                self
            }

            /// Takes each segment by itself. See [`Offset`](crate::Offset).
            pub fn segments<O: $crate::Offset>(mut self, offsets: impl Into<$crate::Slice<'a, O>>) -> Self {
                self.0.cut.offsets.give($crate::segments::operand(offsets.into()));
                self
            }

            /// Works in this memory, and not in the stream's.
            ///
            /// # Safety
            ///
            /// As [`Sort::scratch`](crate::Sort::scratch).
            pub unsafe fn scratch(mut self, scratch: impl Into<$crate::SliceMut<'a, u8>>) -> Self {
                self.0.scratch.give($crate::layout::Operand::new("the scratch", scratch.into().into()));
                self
            }

            /// The bytes of scratch that this needs: [the stream's](crate::Stream::reserve_scratch), or [yours](Self::scratch).
            pub fn scratch_bytes(&self) -> $crate::Result<usize> {
                self.0.scratch_bytes()
            }
        }
    };
    ($builder:ident, output_stride) => {
        $crate::tiling::options!($builder);

        impl $builder<'_> {
            /// The same as [`stride`](Self::stride), for an output that is not the input.
            pub fn output_stride(mut self, stride: usize) -> Self {
                self.0.cut.output_stride = Some(stride);
                self
            }
        }
    };
}
pub(crate) use options;

/// The rows or segments of an input.
#[derive(Clone, Copy)]
pub(crate) struct Tiling<'a> {
    stream: &'a Stream,
    cut: Cut<'a>,
    shape: Shape,
    input: Operand<'a>,
    /// Those that a tile passes on to later ones.
    words: usize,
}

#[derive(Clone, Copy)]
enum Shape {
    Rows { rows: u64, len: u32 },
    Segments(Planner),
}

/// One launch, and the arguments that say what its blocks take.
#[derive(Clone, Copy)]
pub(crate) struct Batch {
    pub(crate) launch: Launch,
    pub(crate) first_row: u64,
    pub(crate) rows: u64,
    pub(crate) len: u32,
    pub(crate) run_rows: u32,
    pub(crate) chain: u64,
    pub(crate) long_tiles: u32,
    pub(crate) plan: u64,
    pub(crate) offsets: u64,
}

impl<'a> Tiling<'a> {
    /// Only `totals`, which has an element for each row, can tell how many empty rows there are.
    pub(crate) fn new(
        stream: &'a Stream,
        cut: Cut<'a>,
        input: Operand<'a>,
        totals: Option<Operand<'_>>,
        words: usize,
    ) -> Result<Self> {
        let shape = if let Some(offsets) = cut.offsets.get()? {
            let segments = Segments::new(stream, offsets, input.len(), &[cut.row_len, cut.stride, cut.output_stride])?;
            Shape::Segments(Planner::new(segments, tile_len(input.element_bytes), tile_len(input.element_bytes)))
        } else {
            let layout = Layout::new(cut.row_len.unwrap_or(input.len()), cut.stride)?;
            let rows = match (totals, cut.row_len, layout.rows(input)?) {
                (Some(totals), Some(0), _) => totals.len(),
                (Some(_), None, _) => 1,
                (_, _, rows) => rows,
            };
            Shape::Rows { rows: rows as u64, len: if rows == 0 { 0 } else { layout.row_len()? } }
        };
        Ok(Self { stream, cut, shape, input, words })
    }

    /// Checks an operand that is laid out as the input is.
    pub(crate) fn input(self, operand: Operand<'_>) -> Result<Placed> {
        self.place(operand, self.cut.stride)
    }

    /// Checks an output that has an element for each of the input's.
    pub(crate) fn output(self, operand: Operand<'_>) -> Result<Placed> {
        self.place(operand, self.cut.output_stride)
    }

    /// Checks an output that has an element for each row.
    pub(crate) fn totals(self, operand: Operand<'_>) -> Result<Placed> {
        operand.whole(self.stream, self.rows() as usize)
    }

    pub(crate) fn rows(self) -> u64 {
        match self.shape {
            Shape::Rows { rows, .. } => rows,
            Shape::Segments(planner) => planner.segments.count.into(),
        }
    }

    /// The length of every row, unless they are segments.
    pub(crate) fn row_len(self) -> Option<u32> {
        if let Shape::Rows { len, .. } = self.shape { Some(len) } else { None }
    }

    /// Whether rows have several tiles, and each block takes a whole row, tile after tile.
    ///
    /// That spares the tickets, the waits and the clearing of the chain, which cost about as much as a second tile. Any more
    /// tiles must be made up for by rows that fill the device.
    pub(crate) fn carries(self) -> bool {
        let tiles = self.row_len().map_or(0, |len| len.div_ceil(tile_len(self.input.element_bytes)));
        let multiprocessors = self.stream.device().properties().multiprocessors;
        (2..=CARRIED_TILES).contains(&tiles) && self.rows() >= u64::from((tiles - 2) * multiprocessors)
    }

    /// It has room for the chain even where blocks carry, so that what serves for many rows also serves for fewer.
    pub(crate) fn scratch_bytes(self) -> usize {
        self.scratch().1.bytes as usize
    }

    /// Prepares the scratch, and calls `launch` for each batch. If `may_pack`, a thread may take several short rows.
    pub(crate) fn enqueue(self, given: Given<'_>, may_pack: bool, launch: impl Fn(Batch) -> Result<()>) -> Result<()> {
        let (stream, long_tiles, (plan_offset, parts)) = (self.stream, self.long_tiles(), self.scratch());
        let device = stream.device().properties();
        let resident = |tiles: u64| {
            Launch::new(tiles.min((device.tuning.fold_blocks * device.multiprocessors).into()) as u32, THREADS)
        };
        let (first_row, rows, len, chain, plan, offsets) = Default::default();
        let batch = Batch {
            launch: resident(long_tiles.into()),
            first_row,
            rows,
            len,
            run_rows: 1,
            chain,
            long_tiles,
            plan,
            offsets,
        };

        stream.with_scratch(given, parts.bytes as usize, |scratch| match self.shape {
            _ if self.rows() == 0 => Ok(()),
            Shape::Rows { rows, len } if long_tiles == 0 || self.carries() => {
                let items = items(self.input.element_bytes) as u32;
                let run_rows = if may_pack && (1..items).contains(&len) { items / len } else { 1 };
                let block_rows = THREADS / len.div_ceil(items).next_power_of_two().min(THREADS) * run_rows;
                Launch::covering(rows, block_rows, THREADS).try_for_each(|(first_row, rows, shape)| {
                    launch(Batch { launch: shape, first_row, rows, len, run_rows, ..batch })
                })
            }
            Shape::Rows { rows, len } => {
                // SAFETY: that is the chain.
                unsafe { stream.zero(scratch, plan_offset as usize) }?;
                launch(Batch { rows, len, chain: scratch, ..batch })
            }
            Shape::Segments(planner) => {
                let (plan, offsets) = (scratch + plan_offset, planner.segments.offsets);
                // SAFETY: the plan follows the chain, and there is a segment.
                unsafe {
                    stream.zero(scratch, (plan_offset + Planner::HEADER_BYTES) as usize)?;
                    planner.enqueue(stream, plan)?;
                }
                let tiles = u64::from(long_tiles) + planner.max_batches(0, tile_len(self.input.element_bytes));
                launch(Batch { launch: resident(tiles), chain: scratch, plan, offsets, ..batch })
            }
        })
    }

    fn place(self, operand: Operand<'_>, stride: Option<usize>) -> Result<Placed> {
        if let Shape::Segments(_) = self.shape {
            return operand.whole(self.stream, self.input.len());
        }
        let len = self.cut.row_len.unwrap_or(self.input.len());
        operand.place(self.stream, if len == 0 { 0 } else { self.rows() as usize }, Layout::new(len, stride)?)
    }

    /// The tiles of rows that have several, or the most that there can be.
    fn long_tiles(self) -> u32 {
        let tile_len = tile_len(self.input.element_bytes);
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
        if planner.is_some() || self.long_tiles() > 0 {
            parts.add(chain::bytes(self.long_tiles(), self.words) as u64);
        }
        (parts.add(planner.map_or(0, Planner::bytes)), parts)
    }
}
