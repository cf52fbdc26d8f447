//! Checking a sort, and choosing its method.

use std::ops::Range;

use wavekit_shared::codec::Format;
use wavekit_shared::tuning::MAX_ROW_LEN;

use super::radix::Radix;
use super::short::Short;
use super::{Output, Sort};
use crate::layout::{Layout, Placed};
use crate::segments::{Planner, Segments};
use crate::{Error, Result, Stream};

/// A sort of at least one key, whose operands have been checked. Those that it does not have are null.
#[derive(Clone, Copy)]
pub(super) struct Job {
    pub(super) format: Format,
    /// The bits of a key that count, counted from its lowest.
    pub(super) bits: (u32, u32),
    pub(super) shape: Shape,
    pub(super) keys: Placed,
    pub(super) values: Placed,
    pub(super) sorted_keys: Placed,
    pub(super) sorted_values: Placed,
    pub(super) indices: Placed,
}

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Rows { rows: u64, len: u32 },
    Segments(Segments),
}

impl Job {
    /// Checks a sort, and returns `None` if there is nothing to do.
    pub(super) fn new(sort: &Sort<'_>) -> Result<Option<Self>> {
        let (device, format) = (sort.stream.device(), sort.format);
        let row_options = [sort.row_len, sort.stride, sort.output_stride];
        let segments =
            sort.offsets.map(|offsets| Segments::new(device, offsets, sort.keys.len(), &row_options)).transpose()?;
        let bits = sort.bits.clone().map_or(Ok((0, format.bits())), |bits| check_bits(bits, format))?;

        let len = sort.row_len.unwrap_or(sort.keys.len());
        let (input, output) = (Layout::new(len, sort.stride)?, Layout::new(len, sort.output_stride)?);
        let rows = input.rows(sort.keys)?;
        let place = |operand: super::Operand<'_>, layout| match segments {
            Some(_) => operand.whole(device, len),
            None => operand.place(device, rows, layout),
        };
        let place_output = |operand| match operand {
            Some(Output::InPlace(operand)) => place(operand, input),
            Some(Output::Apart(operand)) => place(operand, output),
            None => Ok(Placed::default()),
        };
        let keys = place(sort.keys, input)?;
        let values = sort.values.map(|(values, _)| place(values, input)).transpose()?.unwrap_or_default();
        let sorted_keys = place_output(sort.sorted_keys)?;
        let sorted_values = place_output(sort.values.map(|(_, sorted)| sorted))?;
        let indices = place_output(sort.indices)?;
        if rows == 0 || segments.is_some_and(|segments| segments.count == 0) {
            return Ok(None);
        }
        let shape = match segments {
            Some(segments) => Shape::Segments(segments),
            None => Shape::Rows { rows: rows as u64, len: input.row_len()? },
        };
        Ok(Some(Self { format, bits, shape, keys, values, sorted_keys, sorted_values, indices }))
    }

    pub(super) fn scratch_bytes(self) -> usize {
        match self.shape {
            Shape::Rows { len: ..=MAX_ROW_LEN, .. } => 0,
            _ => Radix::new(self).scratch_bytes() as usize,
        }
    }

    pub(super) fn enqueue(self, stream: &Stream) -> Result<()> {
        if let Shape::Rows { rows, len: len @ ..=MAX_ROW_LEN } = self.shape {
            return Short::new(self).enqueue_rows(stream, rows, len);
        }
        let radix = Radix::new(self);
        // SAFETY: the scratch is of the size that the radix sort lays out, with the plan in it. The lists of the plan have
        // served by the time that the passes write over them.
        stream.with_scratch(radix.scratch_bytes() as usize, |scratch| unsafe {
            radix.clear(stream, scratch)?;
            if let Some(planner) = self.planner() {
                planner.enqueue(stream, radix.plan(scratch))?;
                Short::new(self).enqueue_segments(stream, planner, radix.plan(scratch))?;
            }
            radix.enqueue(stream, scratch)
        })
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
