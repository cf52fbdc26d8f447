//! Scanning arrays, rows and segments.

use bytemuck::Pod;
use wavekit_shared::tuning::fold::{EXCLUSIVE, INCLUSIVE};

use super::job::Request;
use super::operation::{Number, Op, Operation};
use crate::layout::Operand;
use crate::{Kernel, Result, Slice, SliceMut, Stream, tiling};

impl Stream {
    /// Prepares to replace each element by those up to it combined.
    ///
    /// ```
    /// use wavekit::Op;
    ///
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let mut counts = stream.upload(&[3u32, 0, 2, 5])?;
    /// stream.scan(&mut counts, Op::Sum).exclusive().run()?;
    /// assert_eq!(stream.download(&counts)?, [0, 3, 3, 5]);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn scan<'a, T: Number>(&'a self, elements: impl Into<SliceMut<'a, T>>, op: Op) -> Scan<'a> {
        Scan::new::<T>(self, Operation::new::<T>(op, false), elements.into().into(), None)
    }

    /// Prepares to write the [`scan`](Self::scan) of `input` to `output`.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let (input, mut highs) = (stream.upload(&[1.0f32, 4.0, 2.0, 3.0, 1.0, 5.0])?, stream.zeros(6)?);
    /// stream.scan_into(&input, &mut highs, wavekit::Op::Max).row_len(3).run()?;
    /// assert_eq!(stream.download(&highs)?, [1.0, 4.0, 4.0, 3.0, 3.0, 5.0]);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn scan_into<'a, T: Number>(
        &'a self,
        input: impl Into<Slice<'a, T>>,
        output: impl Into<SliceMut<'a, T>>,
        op: Op,
    ) -> Scan<'a> {
        Scan::new(self, Operation::new::<T>(op, false), input.into(), Some(output.into()))
    }

    /// [`scan_into`](Self::scan_into) with your own type and operator.
    ///
    /// # Safety
    ///
    /// As [`reduce_with`](Self::reduce_with).
    pub unsafe fn scan_with<'a, T: Pod>(
        &'a self,
        kernel: &'a Kernel,
        input: impl Into<Slice<'a, T>>,
        output: impl Into<SliceMut<'a, T>>,
    ) -> Scan<'a> {
        const { assert!(matches!(size_of::<T>(), 1..=16), "an item has 1 to 16 bytes") };
        Scan::new(self, Operation::Custom(kernel), input.into(), Some(output.into()))
    }
}

/// A scan that is being described. Make one with [`Stream::scan`] or [`Stream::scan_into`].
///
/// It is inclusive and treats the input as one row unless told otherwise. It reads and writes each element once.
///
/// A float sum has the same bits in every run and on every device, and depends on nothing but its own row. An inclusive
/// scan's last element is what [`Stream::reduce`] gives.
#[derive(Debug)]
#[must_use = "nothing is scanned until `run` is called"]
pub struct Scan<'a>(Request<'a>);

tiling::options!(Scan, output_stride);

impl<'a> Scan<'a> {
    fn new<T: Pod>(
        stream: &'a Stream,
        operation: Operation<'a>,
        input: Slice<'a, T>,
        output: Option<SliceMut<'a, T>>,
    ) -> Self {
        let output = output.map(|output| Operand::new("the output", output.into()));
        Self(Request::new(stream, operation, INCLUSIVE, Operand::new("the input", input), output))
    }

    /// Leaves each element out of its own result. A row's first is then what [`Stream::reduce`] gives for an empty row.
    pub fn exclusive(self) -> Self {
        Self(Request { mode: EXCLUSIVE, ..self.0 })
    }

    /// Queues the scan, without waiting for it.
    ///
    /// # Errors
    ///
    /// Nothing is changed if the operands do not hold the same whole number of rows, if one belongs to another device, or
    /// if a bitwise operator is given floats.
    pub fn run(self) -> Result<()> {
        self.0.run()
    }
}
