//! Choosing a sort's kernel and the shape of its launches.

use wavekit_shared::codec::Format;
use wavekit_shared::tuning::{MAX_ROW_LEN, RowSort};

use super::layout::{Layout, Placed};
use super::{Output, Sort};
use crate::{Error, Launch, Result, Stream};

/// A sort of at least one key, whose operands have been checked.
pub(super) struct Job {
    format: Format,
    rows: u64,
    len: u32,
    keys: Placed,
    values: Placed,
    sorted_keys: Placed,
    sorted_values: Placed,
    indices: Placed,
}

impl Job {
    /// Checks a sort, and returns `None` if there is nothing to do.
    pub(super) fn new(sort: &Sort<'_>) -> Result<Option<Self>> {
        let len = sort.row_len.unwrap_or(sort.keys.len());
        let (input, output) = (Layout::new(len, sort.stride)?, Layout::new(len, sort.output_stride)?);
        let (device, rows) = (sort.stream.device(), input.rows(sort.keys)?);
        let place = |operand| match operand {
            Some(Output::InPlace(operand)) => operand.place(device, rows, input),
            Some(Output::Apart(operand)) => operand.place(device, rows, output),
            None => Ok(Placed::default()),
        };
        let keys = sort.keys.place(device, rows, input)?;
        let values = sort.values.map(|(values, _)| values.place(device, rows, input)).transpose()?.unwrap_or_default();
        let sorted_keys = place(sort.sorted_keys)?;
        let sorted_values = place(sort.values.map(|(_, sorted)| sorted))?;
        let indices = place(sort.indices)?;
        if rows == 0 {
            return Ok(None);
        }
        if len > MAX_ROW_LEN as usize {
            return Err(Error::RowTooLong { len, max: MAX_ROW_LEN as usize });
        }
        let (format, rows, len) = (sort.format, rows as u64, len as u32);
        Ok(Some(Self { format, rows, len, keys, values, sorted_keys, sorted_values, indices }))
    }

    pub(super) fn enqueue(&self, stream: &Stream) -> Result<()> {
        let Self { format, len, keys, values, sorted_keys, sorted_values, indices, .. } = *self;
        let operands = [keys, values, sorted_keys, sorted_values, indices];
        let wide = operands.iter().any(|operand| operand.element_bytes == 8);
        let keys_alone = !wide && values.address == 0 && indices.address == 0;
        let (module, entry, shape) = match (keys_alone, wide) {
            (true, _) => ("sort", "sort", RowSort::SORT),
            (false, false) => ("rank", "rank", RowSort::RANK),
            (false, true) => ("rank-wide", "rank_wide", RowSort::RANK_WIDE),
        };
        let kernel = stream.device().kernel(module, entry)?;
        let grid = Grid::new(shape, len, operands.map(Placed::stride_bytes).into_iter().fold(0, u64::max));

        for (first, rows, launch) in grid.launches(self.rows) {
            let [from, from_values, to, to_values, to_indices] = operands.map(|operand| operand.row(first));
            // SAFETY: the arguments are those of the entry points in `wavekit-kernels`, at the shape that they are built
            // for. Each operand holds these rows, and the outputs were borrowed mutably.
            unsafe {
                if keys_alone {
                    let arguments = (from, keys.stride, to, sorted_keys.stride, rows, len, grid.block_rows, format.0);
                    stream.launch(&kernel, launch, arguments)
                } else {
                    #[rustfmt::skip]
                    let arguments = (
                        from, from_values, keys.stride,
                        to, sorted_keys.stride,
                        to_values, sorted_values.stride,
                        to_indices, indices.stride,
                        rows, len, grid.block_rows, format.0, values.element_bytes as u32,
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

    /// The first row, the number of rows and the shape of each launch. One launch has fewer than 2³² threads.
    fn launches(self, rows: u64) -> impl Iterator<Item = (u64, u64, Launch)> {
        let most = u64::from(u32::MAX / self.threads) * u64::from(self.block_rows);
        (0..rows).step_by(most as usize).map(move |first| {
            let rows = most.min(rows - first);
            let blocks = rows.div_ceil(self.block_rows.into()) as u32;
            (first, rows, Launch::new(blocks, self.threads).shared_bytes(self.shared_bytes))
        })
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
