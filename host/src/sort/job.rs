//! Checking a sort, and choosing its method.

use std::ops::Range;

use wavekit_shared::codec::Format;
use wavekit_shared::tuning::MAX_ROW_LEN;

use super::merge::Merge;
use super::radix::Radix;
use super::short::Short;
use super::{Output, Sort};
use crate::layout::{Layout, Placed};
use crate::scratch::Given;
use crate::segments::{Planner, Segments};
use crate::{Error, Result, Stream};

/// A sort of at least one key, whose operands have been checked. Those that it does not have are null.
#[derive(Clone, Copy)]
pub(crate) struct Job {
    pub(crate) format: Format,
    /// The bits of a key that count, counted from its lowest.
    pub(crate) bits: (u32, u32),
    pub(crate) shape: Shape,
    pub(crate) keys: Placed,
    pub(crate) values: Placed,
    pub(crate) sorted_keys: Placed,
    pub(crate) sorted_values: Placed,
    pub(crate) indices: Placed,
}

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Rows { rows: u64, len: u32 },
    Segments(Segments),
}

enum Method {
    /// A block sorts each row.
    Short {
        rows: u64,
        len: u32,
    },
    Merge(Merge),
    Radix(Radix),
}

impl Job {
    /// Checks a sort, and returns `None` if there is nothing to do.
    pub(super) fn new(sort: &Sort<'_>) -> Result<Option<Self>> {
        let (stream, format) = (sort.stream, sort.format);
        let row_options = [sort.row_len, sort.stride, sort.output_stride];
        let segments = sort
            .offsets
            .get()?
            .map(|offsets| Segments::new(stream, offsets, sort.keys.len(), &row_options))
            .transpose()?;
        let bits = sort.bits.clone().map_or(Ok((0, format.bits())), |bits| check_bits(bits, format))?;

        let len = sort.row_len.unwrap_or(sort.keys.len());
        let (input, output) = (Layout::new(len, sort.stride)?, Layout::new(len, sort.output_stride)?);
        let rows = input.rows(sort.keys)?;
        let place = |operand: super::Operand<'_>, layout| match segments {
            Some(_) => operand.whole(stream, len),
            None => operand.place(stream, rows, layout),
        };
        let place_output = |operand| match operand {
            Some(Output::InPlace(operand)) => place(operand, input),
            Some(Output::Apart(operand)) => place(operand, output),
            None => Ok(Placed::default()),
        };
        let keys = place(sort.keys, input)?;
        let values = sort.values.get()?.map(|(values, _)| place(values, input)).transpose()?.unwrap_or_default();
        let sorted_keys = place_output(sort.sorted_keys)?;
        let sorted_values = place_output(sort.values.get()?.map(|(_, sorted)| sorted))?;
        let indices = place_output(sort.indices.get()?)?;
        sort.scratch.scratch(stream)?;
        if rows == 0 || segments.is_some_and(|segments| segments.count == 0) {
            return Ok(None);
        }
        let shape = match segments {
            Some(segments) => Shape::Segments(segments),
            None => Shape::Rows { rows: rows as u64, len: input.row_len()? },
        };
        Ok(Some(Self { format, bits, shape, keys, values, sorted_keys, sorted_values, indices }))
    }

    /// A sort of rows of keys that another operation has checked. It has no output yet.
    pub(crate) fn of_rows(format: Format, keys: Placed, rows: u64, len: u32) -> Self {
        let [values, sorted_keys, sorted_values, indices] = Default::default();
        let (bits, shape) = ((0, format.bits()), Shape::Rows { rows, len });
        Self { format, bits, shape, keys, values, sorted_keys, sorted_values, indices }
    }

    pub(crate) fn fits_a_block(self, stream: &Stream) -> bool {
        matches!(self.method(stream), Method::Short { .. })
    }

    pub(crate) fn scratch_bytes(self, stream: &Stream) -> usize {
        match self.method(stream) {
            Method::Short { .. } => 0,
            Method::Merge(merge) => merge.scratch_bytes(),
            Method::Radix(radix) => radix.scratch_bytes(),
        }
    }

    pub(super) fn enqueue(self, stream: &Stream, given: Given<'_>) -> Result<()> {
        // SAFETY: the operands have been checked, and the scratch is of the size that the method lays out.
        unsafe {
            if self.fits_a_block(stream) {
                return self.enqueue_with(stream, 0);
            }
            stream.with_scratch(given, self.scratch_bytes(stream), |scratch| self.enqueue_with(stream, scratch))
        }
    }

    /// # Safety
    ///
    /// The operands must be the stream's and hold the rows, the outputs must be borrowed mutably, and `scratch` must have
    /// [`scratch_bytes`](Self::scratch_bytes).
    pub(crate) unsafe fn enqueue_with(self, stream: &Stream, scratch: u64) -> Result<()> {
        // SAFETY: the caller vouches for the scratch.
        unsafe {
            match self.method(stream) {
                Method::Short { rows, len } => Short::new(self).enqueue_rows(stream, rows, len, 1),
                Method::Merge(merge) => merge.enqueue(stream, scratch),
                Method::Radix(radix) => radix.enqueue(stream, scratch),
            }
        }
    }

    /// Writes only the first `k` of the stable sort of each row, which must [fit a block](Self::fits_a_block).
    ///
    /// # Safety
    ///
    /// As [`enqueue_with`](Self::enqueue_with), where the outputs have rows of `k`.
    pub(crate) unsafe fn enqueue_start(self, stream: &Stream, k: u32) -> Result<()> {
        let Method::Short { rows, len } = self.method(stream) else { unreachable!("a row does not fit a block") };
        Short::keeping(self, Some(k)).enqueue_rows(stream, rows, len, 1)
    }

    fn method(self, stream: &Stream) -> Method {
        let Shape::Rows { rows, len } = self.shape else { return Method::Radix(Radix::new(self)) };
        let block_len = Short::new(self).max_len(stream);
        if len <= block_len {
            return Method::Short { rows, len };
        }
        let most_passes = stream.device().properties().tuning.merges[Radix::passes(self) as usize - 1];
        Merge::new(self, rows, len, block_len, most_passes)
            .map_or_else(|| Method::Radix(Radix::new(self)), Method::Merge)
    }

    pub(super) fn planner(self) -> Option<Planner> {
        let Shape::Segments(segments) = self.shape else { return None };
        Some(Planner::new(segments, MAX_ROW_LEN, Radix::tile_len(self)))
    }

    pub(super) fn operands(self) -> [Placed; 5] {
        [self.keys, self.values, self.sorted_keys, self.sorted_values, self.indices]
    }

    /// Whether anything has 64 bits.
    pub(super) fn is_wide(self) -> bool {
        self.operands().iter().any(|operand| operand.element_bytes == 8)
    }

    pub(super) fn has_pairs(self) -> bool {
        self.values.exists() || self.indices.exists()
    }

    /// The bits that count, with a key at the top of the word. It is all ones if they all do.
    pub(super) fn mask(self) -> u64 {
        let ((start, end), bits) = (self.bits, self.format.bits());
        let from_start = if start == 0 { u64::MAX } else { u64::MAX.unbounded_shl(u64::BITS - bits + start) };
        from_start & u64::MAX.unbounded_shr(bits - end)
    }
}

fn check_bits(bits: Range<u32>, format: Format) -> Result<(u32, u32)> {
    let reason = if format.is_float() {
        "only integer keys can be sorted by a range of bits".into()
    } else if bits.start > bits.end || bits.end > format.bits() {
        format!("{bits:?} is not a range of the bits of a {}-bit key", format.bits())
    } else {
        return Ok((bits.start, bits.end));
    };
    Err(Error::InvalidOptions { reason })
}
