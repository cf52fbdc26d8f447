//! Checking a top-k.

use std::ops::Range;

use wavekit_shared::codec::Format;

use super::Request;
use crate::layout::{Layout, Operand, Placed};
use crate::scratch::Given;
use crate::{Error, Kernel, Result, Stream};

/// A top-k whose operands have been checked.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) stream: &'a Stream,
    pub(super) format: Format,
    pub(super) rows: u64,
    pub(super) len: u32,
    pub(super) k: u32,
    pub(super) keys: Placed,
    pub(super) lengths: Placed,
    pub(super) values: Placed,
    pub(super) indices: Placed,
    pub(super) scratch: Given<'a>,
}

impl<'a> Job<'a> {
    /// `None` if there is nothing to do.
    pub(super) fn new(stream: &'a Stream, request: &Request<'a>) -> Result<Option<Self>> {
        let Request { keys, k, format, .. } = *request;
        let (values, indices, lengths) = (request.values.get()?, request.indices.get()?, request.lengths.get()?);
        if values.is_none() && indices.is_none() {
            return Err(Error::NoOutput);
        }
        let len = request.row_len.unwrap_or(keys.len());
        let row_len = Layout::new(len, None)?.row_len()?;
        if k > len {
            return Err(Error::KTooLarge { k, len, max: len });
        }

        let (input, output) = (Layout::new(len, request.stride)?, Layout::new(k, request.output_stride)?);
        let rows = input.rows(keys)?;
        let place = |operand: Option<Operand<'_>>, rows, layout| {
            operand.map_or(Ok(Placed::default()), |operand| operand.place(stream, rows, layout))
        };
        let output_rows = if k == 0 { 0 } else { rows };
        let job = Self {
            stream,
            format,
            rows: rows as u64,
            len: row_len,
            k: k as u32,
            keys: keys.place(stream, rows, input)?,
            // Empty rows cannot be counted, so any number of lengths will do for them.
            lengths: place(lengths, lengths.filter(|_| len == 0).map_or(rows, Operand::len), Layout::new(1, None)?)?,
            values: place(values, output_rows, output)?,
            indices: place(indices, output_rows, output)?,
            scratch: request.scratch.scratch(stream)?,
        };
        Ok((output_rows > 0).then_some(job))
    }

    /// The same top-k of only some rows.
    pub(super) fn part(self, rows: Range<u64>) -> Self {
        let operands = [self.keys, self.lengths, self.values, self.indices];
        let [keys, lengths, values, indices] = operands.map(|all| Placed { address: all.row(rows.start), ..all });
        Self { rows: rows.end - rows.start, keys, lengths, values, indices, ..self }
    }

    /// An output that is absent has a stride of zero.
    pub(super) fn output_stride(self) -> u64 {
        self.values.stride.max(self.indices.stride)
    }

    /// Keys of 64 bits have all their kernels in a module of their own.
    pub(super) fn kernel(self, module: &str, entry: &str) -> Result<Kernel> {
        self.stream.device().kernel(if self.is_wide() { "top-k-wide" } else { module }, entry)
    }

    pub(super) fn is_wide(self) -> bool {
        self.format.bits() == 64
    }
}
