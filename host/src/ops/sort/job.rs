//! A sort whose operands have been placed.

use wavekit_shared::abi::Width;
use wavekit_shared::codec::Format;

use crate::dispatch::{Input, Output, Shape};

/// A sort of at least one key. The operands that it does not have are absent.
///
/// A job is *valid* for a plan if each operand holds the rows or segments of `shape`, in the plan's scratch or in memory that
/// was checked for its stream. An output may be its own input, and overlaps nothing else.
#[derive(Clone, Copy)]
pub(crate) struct Job {
    pub(crate) format: Format,
    /// The bits of a key that count, counted from its lowest.
    pub(crate) bits: (u32, u32),
    pub(crate) shape: Shape,
    pub(crate) keys: Input,
    pub(crate) values: Input,
    pub(crate) sorted_keys: Output,
    pub(crate) sorted_values: Output,
    pub(crate) indices: Output,
}

impl Job {
    /// A sort of rows of keys that another operation has checked. It has no output yet.
    pub(crate) fn of_rows(format: Format, keys: Input, rows: u64, len: u32) -> Self {
        let [sorted_keys, sorted_values, indices] = [Output::ABSENT; 3];
        let (bits, shape) = ((0, format.bits()), Shape::Rows { rows, len });
        Self { format, bits, shape, keys, values: Input::ABSENT, sorted_keys, sorted_values, indices }
    }

    pub(super) fn outputs(&self) -> [Output; 3] {
        [self.sorted_keys, self.sorted_values, self.indices]
    }

    /// The word that holds both a key and a value.
    pub(super) fn width(&self) -> Width {
        Width::holding(self.keys.element_bytes().max(self.values.element_bytes()))
    }

    pub(super) fn has_pairs(&self) -> bool {
        self.values.exists() || self.indices.exists()
    }

    pub(super) fn value_bytes(&self) -> u32 {
        self.values.element_bytes() as u32
    }

    /// The bits that count, with a key at the top of the word. It is all ones if they all do.
    pub(super) fn mask(&self) -> u64 {
        let ((start, end), bits) = (self.bits, self.format.bits());
        let from_start = if start == 0 { u64::MAX } else { u64::MAX.unbounded_shl(u64::BITS - bits + start) };
        from_start & u64::MAX.unbounded_shr(bits - end)
    }
}
