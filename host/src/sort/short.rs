//! The launches that sort rows and segments of which a block can hold one.

use wavekit_shared::ragged::{CLASSES, MIN_LEVELS};
use wavekit_shared::tuning::RowSort;

use super::job::Job;
use crate::layout::Placed;
use crate::segments::Planner;
use crate::{Launch, Result, Stream};

/// A sort, and the kernel that suits its operands.
pub(super) struct Short {
    job: Job,
    /// How much of each row is written, if not all.
    kept: Option<u32>,
    /// The module and the entry point, for rows and for segments.
    kernels: [(&'static str, &'static str); 2],
    shape: RowSort,
    /// Whether that is the kernel for keys alone, which is not stable.
    keys_alone: bool,
}

impl Short {
    pub(super) fn new(job: Job) -> Self {
        Self::keeping(job, None)
    }

    /// Where only the start of each row is `kept`, it is that of the stable sort.
    pub(super) fn keeping(job: Job, kept: Option<u32>) -> Self {
        let keys_alone = kept.is_none() && !job.is_wide() && !job.has_pairs() && job.mask() == u64::MAX;
        let (kernels, shape) = match (keys_alone, job.is_wide()) {
            (true, _) => ([("sort", "sort"), ("ragged-sort", "ragged_sort")], RowSort::SORT),
            (false, false) => ([("rank", "rank"), ("ragged-rank", "ragged_rank")], RowSort::RANK),
            (false, true) => {
                ([("rank-wide", "rank_wide"), ("ragged-rank-wide", "ragged_rank_wide")], RowSort::RANK_WIDE)
            }
        };
        Self { job, kept, kernels, shape, keys_alone }
    }

    /// Sorts the first `runs` of `len` in each row. If there are several, each fills a block, and one launch holds them all.
    pub(super) fn enqueue_rows(&self, stream: &Stream, rows: u64, len: u32, runs: u32) -> Result<()> {
        let job @ Job { format, keys, values, sorted_keys, sorted_values, indices, .. } = self.job;
        let kernel = stream.device().kernel(self.kernels[0].0, self.kernels[0].1)?;
        let grid = Grid::new(self.shape, len, job.operands().map(Placed::stride_bytes).into_iter().fold(0, u64::max));

        for (first, rows, launch) in grid.launches(rows) {
            let launch = Launch { grid: [launch.grid[0] * runs, 1, 1], ..launch };
            let [from, from_values, to, to_values, to_indices] = job.operands().map(|operand| operand.row(first));
            // SAFETY: the arguments are those of the entry points in `wavekit-kernels`, at the shape that they are built
            // for. Each operand holds these rows, and the outputs were borrowed mutably.
            unsafe {
                if self.keys_alone {
                    let arguments =
                        (from, keys.stride, to, sorted_keys.stride, rows, len, grid.block_rows, runs, format.0);
                    stream.launch(&kernel, launch, arguments)
                } else {
                    #[rustfmt::skip]
                    let arguments = (
                        from, from_values, keys.stride,
                        to, sorted_keys.stride,
                        to_values, sorted_values.stride,
                        to_indices, indices.stride,
                        rows, len, grid.block_rows, format.0, job.mask(), values.element_bytes as u32,
                        runs, self.kept.unwrap_or(len),
                    );
                    stream.launch(&kernel, launch, arguments)
                }
            }?;
        }
        Ok(())
    }

    /// Makes one launch for each size of block, whose blocks find out from the plan how much there is to do.
    ///
    /// # Safety
    ///
    /// `plan` must have been made by `planner`.
    pub(super) unsafe fn enqueue_segments(&self, stream: &Stream, planner: Planner, plan: u64) -> Result<()> {
        let (job, offsets, (module, entry)) = (self.job, planner.segments.offsets, self.kernels[1]);
        let kernel = stream.device().kernel(module, entry)?;
        let [keys, values, sorted_keys, sorted_values, indices] = job.operands().map(|operand| operand.address);
        let device = stream.device().properties();
        let pitch = |class: u32| 1 << (MIN_LEVELS + class);
        let block = |class: u32| (self.shape.threads(pitch(class)), self.shape.shared_bytes(pitch(class)));

        let classes: [u32; CLASSES] = std::array::from_fn(|class| class as u32);
        for classes in classes.chunk_by(|&a, &b| block(a) == block(b)) {
            let (first, end, (threads, shared_bytes)) =
                (classes[0], classes[0] + classes.len() as u32, block(classes[0]));
            let batches =
                planner.max_batches(if first == 0 { 0 } else { pitch(first - 1) }, threads * self.shape.items);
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

/// How rows are shared out among blocks.
#[derive(Clone, Copy)]
struct Grid {
    threads: u32,
    shared_bytes: u32,
    block_rows: u32,
}

impl Grid {
    fn new(shape: RowSort, len: u32, stride_bytes: u64) -> Self {
        let threads = shape.threads(len);
        // A kernel's offsets within a block have 32 bits, so rows that are far apart get a block each.
        let reach = (u64::from(u32::MAX) / stride_bytes).max(1) as u32;
        let block_rows = reach.min(threads * shape.items / len.next_power_of_two());
        Self { threads, shared_bytes: shape.shared_bytes(len), block_rows }
    }

    fn launches(self, rows: u64) -> impl Iterator<Item = (u64, u64, Launch)> {
        Launch::covering(rows, self.block_rows, self.threads)
            .map(move |(first, rows, launch)| (first, rows, launch.shared_bytes(self.shared_bytes)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn launches_cover_any_number_of_rows_within_every_devices_limits() {
        for shape in [RowSort::SORT, RowSort::RANK, RowSort::RANK_WIDE] {
            for (len, stride_bytes) in [(1, 1), (5, 5), (100, 800), (8192, 65_536), (3, 1 << 30), (3, 1 << 40)] {
                let grid = Grid::new(shape, len, stride_bytes);
                assert!(u64::from(grid.block_rows - 1) * stride_bytes + 8 * u64::from(len) < 1 << 32);
                let (total, mut next) = (1 << 37, 0);
                for (first, rows, launch) in grid.launches(total) {
                    assert_eq!(first, next);
                    assert!(launch.check(65_536).is_ok(), "{launch:?}");
                    assert!(u64::from(launch.grid[0]) * u64::from(grid.block_rows) >= rows);
                    next += rows;
                }
                assert_eq!(next, total);
            }
        }
    }
}
