//! Checking that operands hold the rows that they are said to.

use bytemuck::Pod;

use crate::slot::Slot;
use crate::{Error, Result, Slice, Stream};

/// A slice of elements of any type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand<'a> {
    what: &'static str,
    bytes: Slice<'a, u8>,
    pub(crate) element_bytes: usize,
}

/// Where an operand's rows are on the device. The default is the null operand.
#[derive(Clone, Copy, Default)]
pub(crate) struct Placed {
    pub(crate) address: u64,
    /// In elements.
    pub(crate) stride: u64,
    pub(crate) element_bytes: u64,
}

/// Rows of `len` elements, which start `stride` apart.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    len: usize,
    stride: usize,
}

impl<'a> Operand<'a> {
    pub(crate) fn new<T: Pod>(what: &'static str, slice: Slice<'a, T>) -> Self {
        Self { what, bytes: slice.as_bytes(), element_bytes: size_of::<T>() }
    }

    pub(crate) fn len(self) -> usize {
        self.bytes.len() / self.element_bytes
    }

    /// Checks that the operand is one that `stream` may use, and holds exactly `rows` rows.
    pub(crate) fn place(self, stream: &Stream, rows: usize, layout: Layout) -> Result<Placed> {
        let address = self.bytes.address_on(stream)?;
        if layout.count(self.len()) != Some(rows) {
            let expected = rows.saturating_mul(layout.stride);
            return Err(Error::LengthMismatch { what: self.what, expected, found: self.len() });
        }
        // The stride of a lone row means nothing, and should not keep it from the fastest path.
        let stride = if rows > 1 { layout.stride } else { layout.len };
        Ok(Placed { address, stride: stride as u64, element_bytes: self.element_bytes as u64 })
    }

    /// Checks that the operand is one that `stream` may use, and has exactly `len` elements. Each counts as a row.
    pub(crate) fn whole(self, stream: &Stream, len: usize) -> Result<Placed> {
        self.place(stream, len, Layout { len: 1, stride: 1 })
    }
}

impl<'a> Slot<Operand<'a>> {
    pub(crate) fn give(&mut self, operand: Operand<'a>) {
        self.fill(operand.what, operand);
    }

    /// Checks a caller's scratch as far as that can be done without knowing how much is needed.
    pub(crate) fn scratch(self, stream: &Stream) -> Result<Option<Slice<'a, u8>>> {
        self.get()?.map(|scratch| scratch.bytes.address_on(stream).map(|_| scratch.bytes)).transpose()
    }
}

impl Layout {
    pub(crate) fn new(len: usize, stride: Option<usize>) -> Result<Self> {
        match stride.unwrap_or(len) {
            stride if stride < len => Err(Error::RowsOverlap { len, stride }),
            stride => Ok(Self { len, stride }),
        }
    }

    /// The length of a row, if indices can count it.
    pub(crate) fn row_len(self) -> Result<u32> {
        self.len.try_into().map_err(|_| Error::RowTooLong { len: self.len, max: u32::MAX as usize })
    }

    /// The rows in `keys`.
    pub(crate) fn rows(self, keys: Operand<'_>) -> Result<usize> {
        let Self { len, stride } = self;
        self.count(keys.len()).ok_or(Error::PartialRow { elements: keys.len(), len, stride })
    }

    /// The rows in so many elements, unless the last is cut short. Empty rows are not counted.
    fn count(self, elements: usize) -> Option<usize> {
        if self.len == 0 {
            return (self.stride > 0 || elements == 0).then_some(0);
        }
        (!(1..self.len).contains(&(elements % self.stride))).then(|| elements.div_ceil(self.stride))
    }
}

impl Placed {
    pub(crate) fn exists(self) -> bool {
        self.element_bytes > 0
    }

    /// The address of a row.
    pub(crate) fn row(self, row: u64) -> u64 {
        self.address + row * self.stride_bytes()
    }

    /// The same rows without their first `count` elements.
    pub(crate) fn skip(self, count: u32) -> Self {
        Self { address: self.address + u64::from(count) * self.element_bytes, ..self }
    }

    pub(crate) fn stride_bytes(self) -> u64 {
        self.stride * self.element_bytes
    }
}
