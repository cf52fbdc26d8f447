//! Checking a top-k, and launching its kernels.

use std::ops::Range;

use wavekit_shared::codec::Format;
use wavekit_shared::selection::{ITEMS, Pyramid, THREADS, TeamSize};

use super::Request;
use super::method::Method;
use crate::sort::layout::{Layout, Operand, Placed};
use crate::{Error, Kernel, Launch, Result, Stream};

/// The keys that one block of the `bests` kernel reads.
const BLOCK_KEYS: u32 = THREADS * ITEMS;

/// A top-k whose operands have been checked.
pub(super) struct Job {
    format: Format,
    rows: u64,
    len: u32,
    k: u32,
    keys: Placed,
    lengths: Placed,
    values: Placed,
    indices: Placed,
}

impl Job {
    /// `None` if there is nothing to do.
    pub(super) fn new(stream: &Stream, request: &Request<'_>) -> Result<Option<Self>> {
        let Request { keys, k, format, values, indices, lengths, .. } = *request;
        if values.is_none() && indices.is_none() {
            return Err(Error::NoOutput);
        }
        let len = request.row_len.unwrap_or(keys.len());
        let row_len = u32::try_from(len).map_err(|_| Error::RowTooLong { len, max: u32::MAX as usize })?;
        let max = Method::max_k(row_len) as usize;
        if k > max {
            return Err(Error::KTooLarge { k, len, max });
        }

        let (input, output) = (Layout::new(len, request.stride)?, Layout::new(k, request.output_stride)?);
        let (device, rows) = (stream.device(), input.rows(keys)?);
        let place = |operand: Option<Operand<'_>>, rows, layout| {
            operand.map_or(Ok(Placed::default()), |operand| operand.place(device, rows, layout))
        };
        let output_rows = if k == 0 { 0 } else { rows };
        let job = Self {
            format,
            rows: rows as u64,
            len: row_len,
            k: k as u32,
            keys: keys.place(device, rows, input)?,
            // Empty rows cannot be counted, so any number of lengths will do for them.
            lengths: place(lengths.filter(|_| len > 0), rows, Layout::new(1, None)?)?,
            values: place(values, output_rows, output)?,
            indices: place(indices, output_rows, output)?,
        };
        Ok((output_rows > 0).then_some(job))
    }

    pub(super) fn enqueue(&self, stream: &Stream) -> Result<()> {
        let module = if self.format.bits() == 64 { "top-k-wide" } else { "top-k" };
        let kernel = |entry| stream.device().kernel(module, entry);
        match Method::choose(self.len, self.k) {
            Method::Network { lanes } => {
                let network = kernel("network")?;
                batches(self.rows, lanes).try_for_each(|rows| self.sort(stream, &network, rows, lanes))
            }
            Method::Team(team, pyramid) => {
                let lean = pyramid.top == 0 && self.k <= team.places() && module == "top-k";
                let (bests, top_k) = (kernel("bests")?, kernel(if lean { "top_k" } else { "top_k_long" })?);
                let mut batches = batches(self.rows, team.0.max(self.len.div_ceil(BLOCK_KEYS) * THREADS)).peekable();
                let row_bytes = u64::from(pyramid.stride(self.len)) * self.keys.element_bytes;
                let bytes = batches.peek().map_or(0, |rows| rows.end * row_bytes);
                stream.with_scratch(bytes as usize, |levels| {
                    batches.try_for_each(|rows| {
                        self.build(stream, &bests, rows.clone(), pyramid, levels)?;
                        self.select(stream, &top_k, rows, team, pyramid, levels)
                    })
                })
            }
        }
    }

    fn sort(&self, stream: &Stream, kernel: &Kernel, rows: Range<u64>, lanes: u32) -> Result<()> {
        let ([keys, lengths, values, indices], count) = self.addresses(rows);
        let launch = Launch::new((count * lanes).div_ceil(THREADS), THREADS);
        let Self { len, k, format, .. } = *self;
        let arguments =
            (keys, self.keys.stride, lengths, values, indices, self.output_stride(), count, len, k, format.0, lanes);
        // SAFETY: these are the kernel's parameters and shape. Each operand holds these rows, and the outputs were
        // borrowed mutably.
        unsafe { stream.launch(kernel, launch, arguments) }
    }

    /// Fills the levels above the rows, from the bottom up.
    fn build(&self, stream: &Stream, kernel: &Kernel, rows: Range<u64>, pyramid: Pyramid, levels: u64) -> Result<()> {
        let ([keys, lengths, ..], count) = self.addresses(rows);
        let (mut from, to_stride) = ((keys, self.keys.stride, self.len, self.format), pyramid.stride(self.len).into());
        for below in 0..pyramid.top {
            let (address, stride, len, format) = from;
            let offset = |level| pyramid.offset(level, self.len);
            let to = levels + u64::from(offset(below + 1)) * self.keys.element_bytes;
            let row_blocks = len.div_ceil(BLOCK_KEYS);
            #[rustfmt::skip]
            let arguments = (
                address, stride, len, format.0, to, to_stride,
                lengths, self.len, pyramid.chunk_bits, below, row_blocks,
            );
            // SAFETY: these are the kernel's parameters and shape, and the scratch has room for these rows' levels.
            unsafe { stream.launch(kernel, Launch::new(count * row_blocks, THREADS), arguments) }?;
            from = (to, to_stride, offset(below + 2) - offset(below + 1), Pyramid::format(self.format));
        }
        Ok(())
    }

    fn select(
        &self,
        stream: &Stream,
        kernel: &Kernel,
        rows: Range<u64>,
        team: TeamSize,
        pyramid: Pyramid,
        levels: u64,
    ) -> Result<()> {
        let ([keys, lengths, values, indices], count) = self.addresses(rows);
        #[rustfmt::skip]
        let arguments = (
            keys, self.keys.stride, lengths, values, indices, self.output_stride(),
            count, self.len, self.k, self.format.0,
            team.0, levels, pyramid.chunk_bits, pyramid.top,
        );
        // SAFETY: these are the kernel's parameters and shape, and its levels have been filled. Each operand holds these
        // rows, and the outputs were borrowed mutably.
        unsafe { stream.launch(kernel, teams(team, count, self.format.bytes().max(4)), arguments) }
    }

    /// Where the keys, lengths, values and indices of some rows start, and how many rows those are.
    fn addresses(&self, rows: Range<u64>) -> ([u64; 4], u32) {
        let operands = [self.keys, self.lengths, self.values, self.indices];
        (operands.map(|operand| operand.row(rows.start)), (rows.end - rows.start) as u32)
    }

    /// An output that is absent has a stride of zero.
    fn output_stride(&self) -> u64 {
        self.values.stride.max(self.indices.stride)
    }
}

/// A launch with a team for each of `rows`.
pub(crate) fn teams(team: TeamSize, rows: u32, rank_bytes: u32) -> Launch {
    let block_rows = team.block_threads() / team.0;
    Launch::new(rows.div_ceil(block_rows), team.block_threads())
        .shared_bytes(block_rows * team.shared_bytes(rank_bytes))
}

/// Splits rows that take `row_threads` each among launches. Even with spare threads, each has fewer than 2³².
pub(crate) fn batches(rows: u64, row_threads: u32) -> impl Iterator<Item = Range<u64>> {
    let most = u64::from((1 << 31) / row_threads);
    (0..rows).step_by(most as usize).map(move |first| first..rows.min(first + most))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_cover_any_number_of_rows_within_every_devices_limits() {
        for team in [TeamSize::MIN, TeamSize(64), TeamSize::MAX] {
            let (total, mut next) = ((1 << 35) + 5, 0);
            for rows in batches(total, team.0) {
                assert_eq!(rows.start, next);
                assert!(teams(team, u32::try_from(rows.end - rows.start).unwrap(), 8).check(65_536).is_ok());
                next = rows.end;
            }
            assert_eq!(next, total);
        }
    }
}
