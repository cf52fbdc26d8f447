//! Rows on a device, surrounded by elements that no operation may change.

use std::fmt;
use std::ops::Range;

use anyhow::{Context, Result};
use wavekit::{Buffer, Slice, SliceMut, Stream};

use super::data::Kind;
use super::{Cut, Element, oracle};

/// The guard elements at each end of a buffer. A multiple of every alignment that a kernel looks for.
const MARGIN: usize = 32;

/// Where rows lie in a buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The elements between an aligned address and the first row.
    pub offset: usize,
    /// The elements between one row and the next.
    pub gap: usize,
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "offset {} gap {}", self.offset, self.gap)
    }
}

/// One input or output of an operation.
pub struct Operand<T> {
    buffer: Buffer<T>,
    /// What the buffer held before the operation.
    before: Vec<T>,
    rows: Vec<Range<usize>>,
    /// What the operation is given.
    span: Range<usize>,
}

impl<T: Element> Operand<T> {
    /// Uploads `packed`, cut into rows of `row_len`, which is not zero. Random bits fill the rest of the buffer.
    pub fn input(stream: &Stream, packed: &[T], row_len: usize, layout: Layout) -> Result<Self> {
        Self::cut(stream, packed, Cut::Rows { rows: packed.len() / row_len, len: row_len }, layout)
    }

    /// The same for rows or segments. Segments have no gaps between them.
    pub fn cut(stream: &Stream, packed: &[T], cut: Cut, layout: Layout) -> Result<Self> {
        let (margin, gap) = if let Cut::Segments { margin, .. } = cut { (margin, 0) } else { (0, layout.gap) };
        let (start, mut rows) = (MARGIN + layout.offset, Vec::<Range<usize>>::new());
        for len in cut.lens() {
            let first = rows.last().map_or(start + margin, |last| last.end + gap);
            rows.push(first..first + len);
        }
        let span = start..rows.last().map_or(start, |last| last.end + margin);

        let mut before = Kind::Bits.generate(span.end + MARGIN, span.end as u64);
        for (place, row) in rows.iter().zip(cut.split(packed)) {
            before[place.clone()].copy_from_slice(row);
        }
        Ok(Self { buffer: stream.upload(&before)?, before, rows, span })
    }

    /// Makes room for rows or segments, and fills it with random bits.
    pub fn cut_output(stream: &Stream, cut: Cut, layout: Layout) -> Result<Self> {
        Self::cut(stream, &Kind::Bits.generate(cut.elements(), !0), cut, layout)
    }

    /// Makes room for `len` elements in rows of `row_len`, and fills it with random bits.
    pub fn output(stream: &Stream, len: usize, row_len: usize, layout: Layout) -> Result<Self> {
        Self::input(stream, &Kind::Bits.generate(len, !0), row_len, layout)
    }

    /// The elements from the start of the first row to the end of the last.
    pub fn slice(&self) -> wavekit::Result<Slice<'_, T>> {
        self.buffer.slice(self.span.clone())
    }

    /// The same elements, for writing.
    pub fn slice_mut(&mut self) -> wavekit::Result<SliceMut<'_, T>> {
        self.buffer.slice_mut(self.span.clone())
    }

    /// Downloads the rows, packed, and checks that nothing else has changed.
    pub fn read(&self, stream: &Stream) -> Result<Vec<T>> {
        let mut after = stream.download(&self.buffer)?;
        let mut packed = Vec::new();
        for row in &self.rows {
            packed.extend_from_slice(&after[row.clone()]);
            after[row.clone()].copy_from_slice(&self.before[row.clone()]);
        }
        let first = self.span.start;
        oracle::check_identical(&after, &self.before)
            .with_context(|| format!("a write fell outside the rows, the first of which starts at element {first}"))?;
        Ok(packed)
    }

    /// Checks that nothing has changed.
    pub fn check_untouched(&self, stream: &Stream) -> Result<()> {
        oracle::check_identical(&stream.download(&self.buffer)?, &self.before).context("an input was overwritten")
    }

    /// Checks that the first rows start with those `expected`, and that nothing else has changed.
    pub fn check_rows_start_with(mut self, stream: &Stream, expected: &[Vec<T>]) -> Result<()> {
        self.rows = self.rows.iter().zip(expected).map(|(row, start)| row.start..row.start + start.len()).collect();
        oracle::check_identical(&self.read(stream)?, &expected.concat())
    }
}

#[cfg(test)]
mod tests {
    use wavekit::Device;

    use super::*;

    #[test]
    fn a_write_is_allowed_in_the_rows_and_nowhere_else() -> Result<()> {
        let stream = Device::open("emu".parse()?)?.stream()?;
        let first = MARGIN + 1;
        for at in first - 2..first + 9 {
            let mut operand = Operand::input(&stream, &[1u32, 2, 3, 4], 2, Layout { offset: 1, gap: 3 })?;
            assert_eq!(stream.download(operand.slice()?)?.len(), 7);
            assert_eq!(operand.read(&stream)?, [1, 2, 3, 4]);
            operand.check_untouched(&stream)?;

            stream.write(&[9], operand.buffer.slice_mut(at..=at)?)?;
            assert_eq!(operand.read(&stream).is_ok(), [0, 1, 5, 6].contains(&at.wrapping_sub(first)), "{at}");
            assert!(operand.check_untouched(&stream).is_err());
        }
        Ok(())
    }
}
