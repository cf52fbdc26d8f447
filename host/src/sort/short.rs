//! The launches that sort rows and segments of which a block can hold one.

use wavekit_shared::ragged::{CLASSES, MIN_LEVELS};
use wavekit_shared::tuning::RowSort;

use super::grid::Grid;
use super::job::Job;
use crate::layout::Placed;
use crate::segments::Planner;
use crate::{Launch, Result, Stream};

/// A kernel's module, its entry point and its shape.
type Entry = (&'static str, &'static str, RowSort);

/// The kernels for one kind of operands.
#[derive(Clone, Copy)]
struct Kernels {
    rows: Entry,
    /// For short rows that lie end to end, by rising number of items.
    slim_rows: &'static [Entry],
    segments: Entry,
}

const SORT: Kernels = Kernels {
    rows: ("sort", "sort", RowSort::SORT),
    slim_rows: &[("sort", "sort_20", RowSort::SLIM_SORT[0]), ("sort", "sort_28", RowSort::SLIM_SORT[1])],
    segments: ("ragged-sort", "ragged_sort", RowSort::SORT),
};
const RANK: Kernels = Kernels {
    rows: ("rank", "rank", RowSort::RANK),
    slim_rows: &[("rank", "rank_20", RowSort::SLIM_RANK[0]), ("rank", "rank_28", RowSort::SLIM_RANK[1])],
    segments: ("ragged-rank", "ragged_rank", RowSort::RANK),
};
const RANK_WIDE: Kernels = Kernels {
    rows: ("rank-wide", "rank_wide", RowSort::RANK_WIDE),
    slim_rows: &[],
    segments: ("ragged-rank-wide", "ragged_rank_wide", RowSort::RANK_WIDE),
};

/// A sort, and the kernels that suit its operands.
pub(super) struct Short {
    job: Job,
    /// How much of each row is written, if not all.
    kept: Option<u32>,
    kernels: Kernels,
    /// Whether those are the kernels for keys alone, which are not stable.
    keys_alone: bool,
}

impl Short {
    pub(super) fn new(job: Job) -> Self {
        Self::keeping(job, None)
    }

    /// Where only the start of each row is `kept`, it is that of the stable sort.
    pub(super) fn keeping(job: Job, kept: Option<u32>) -> Self {
        let keys_alone = kept.is_none() && !job.is_wide() && !job.has_pairs() && job.mask() == u64::MAX;
        let kernels = match (keys_alone, job.is_wide()) {
            (true, _) => SORT,
            (false, false) => RANK,
            (false, true) => RANK_WIDE,
        };
        Self { job, kept, kernels, keys_alone }
    }

    /// The longest row that a block holds on the stream's device.
    pub(super) fn max_len(&self, stream: &Stream) -> u32 {
        Grid::max_len(self.kernels.rows.2, stream.device().properties().max_shared_bytes)
    }

    /// Sorts the first `runs` of `len` in each row. If there are several, each fills a block, and one launch holds them all.
    pub(super) fn enqueue_rows(&self, stream: &Stream, rows: u64, len: u32, runs: u32) -> Result<()> {
        let job @ Job { format, keys, values, sorted_keys, sorted_values, indices, .. } = self.job;
        let kept = self.kept.unwrap_or(len);
        let slim_rows = if self.is_dense(len, kept) { self.kernels.slim_rows } else { &[] };
        let slim = slim_rows.iter().find(|(.., shape)| Grid::suits_slim(*shape, len, kept));
        let &(module, entry, shape) = slim.unwrap_or(&self.kernels.rows);
        let kernel = stream.device().kernel(module, entry)?;
        let stride_bytes = job.operands().map(Placed::stride_bytes).into_iter().fold(0, u64::max);
        let grid @ Grid { pitch, block_rows, .. } =
            Grid::new(shape, len, stride_bytes, stream.device().target().wave_size());

        for (first, rows, launch) in grid.launches(rows) {
            let launch = Launch { grid: [launch.grid[0] * runs, 1, 1], ..launch };
            let [from, from_values, to, to_values, to_indices] = job.operands().map(|operand| operand.row(first));
            // SAFETY: the arguments are those of the entry points in `wavekit-kernels`, at the shape that they are built
            // for. Each operand holds these rows, and the outputs were borrowed mutably.
            unsafe {
                if self.keys_alone {
                    #[rustfmt::skip]
                    let arguments = (
                        from, keys.stride, to, sorted_keys.stride,
                        rows, len, pitch.slots, pitch.inverse, block_rows, runs, format.0,
                    );
                    stream.launch(&kernel, launch, arguments)
                } else {
                    #[rustfmt::skip]
                    let arguments = (
                        from, from_values, keys.stride,
                        to, sorted_keys.stride,
                        to_values, sorted_values.stride,
                        to_indices, indices.stride,
                        rows, len, pitch.slots, pitch.inverse, block_rows,
                        format.0, job.mask(), values.element_bytes as u32, runs, kept,
                    );
                    stream.launch(&kernel, launch, arguments)
                }
            }?;
        }
        Ok(())
    }

    /// Whether every operand starts a vector, and has no gaps between its rows.
    fn is_dense(&self, len: u32, kept: u32) -> bool {
        let [keys, values, outputs @ ..] = self.job.operands();
        let is_dense = |operand: Placed, len: u32| {
            !operand.exists() || (operand.address.is_multiple_of(16) && operand.stride == len.into())
        };
        is_dense(keys, len) && is_dense(values, len) && outputs.into_iter().all(|to| is_dense(to, kept))
    }

    /// Makes one launch for each size of block, whose blocks find out from the plan how much there is to do.
    ///
    /// # Safety
    ///
    /// `plan` must have been made by `planner`.
    pub(super) unsafe fn enqueue_segments(&self, stream: &Stream, planner: Planner, plan: u64) -> Result<()> {
        let (job, offsets, (module, entry, shape)) = (self.job, planner.segments.offsets, self.kernels.segments);
        let kernel = stream.device().kernel(module, entry)?;
        let [keys, values, sorted_keys, sorted_values, indices] = job.operands().map(|operand| operand.address);
        let device = stream.device().properties();
        let pitch = |class: u32| 1 << (MIN_LEVELS + class);
        let block = |class: u32| {
            let threads = shape.threads(pitch(class));
            (threads, shape.shared_bytes(threads, pitch(class)))
        };

        let classes: [u32; CLASSES] = std::array::from_fn(|class| class as u32);
        for classes in classes.chunk_by(|&a, &b| block(a) == block(b)) {
            let (first, end, (threads, shared_bytes)) =
                (classes[0], classes[0] + classes.len() as u32, block(classes[0]));
            let batches = planner.max_batches(if first == 0 { 0 } else { pitch(first - 1) }, threads * shape.items);
            let blocks = batches.min((device.tuning.segment_blocks * device.multiprocessors).into());
            let (launch, format) = (Launch::new(blocks as u32, threads).shared_bytes(shared_bytes), job.format.0);
            // SAFETY: as for rows, and the plan keeps segments within the operands.
            unsafe {
                if self.keys_alone {
                    stream.launch(&kernel, launch, (keys, sorted_keys, plan, offsets, first, end, format))
                } else {
                    #[rustfmt::skip]
                    let arguments = (
                        keys, values, sorted_keys, sorted_values, indices,
                        plan, offsets, first, end, format, job.mask(), job.values.element_bytes as u32,
                    );
                    stream.launch(&kernel, launch, arguments)
                }
            }?;
        }
        Ok(())
    }
}
