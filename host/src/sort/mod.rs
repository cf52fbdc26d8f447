//! Sorting arrays, rows and segments.

mod grid;
mod job;
mod merge;
mod radix;
mod relay;
mod short;

use std::ops::Range;

use bytemuck::Pod;
use wavekit_shared::codec::Format;

pub(crate) use self::job::Job;
use crate::layout::Operand;
use crate::slot::Slot;
use crate::{Key, Offset, Result, Slice, SliceMut, Stream, segments};

impl Stream {
    /// Prepares to sort `keys` in place.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let mut keys = stream.upload(&[3, 1, 2, 9, 7, 8])?;
    /// stream.sort(&mut keys).row_len(3).descending().run()?;
    /// assert_eq!(stream.download(&keys)?, [3, 2, 1, 9, 8, 7]);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn sort<'a, K: Key>(&'a self, keys: impl Into<SliceMut<'a, K>>) -> Sort<'a> {
        let keys = Operand::new("the keys", keys.into().into());
        Sort { sorted_keys: Some(Output::InPlace(keys)), ..Sort::new(self, keys, K::FORMAT) }
    }

    /// Prepares to write `keys`, in order, to `sorted`.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let keys = stream.upload(&[0.5f32, -2.0, 0.25])?;
    /// let (mut sorted, mut indices) = (stream.zeros(3)?, stream.zeros(3)?);
    /// stream.sort_into(&keys, &mut sorted).indices(&mut indices).run()?;
    /// assert_eq!(stream.download(&sorted)?, [-2.0, 0.25, 0.5]);
    /// assert_eq!(stream.download(&indices)?, [1, 2, 0]);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn sort_into<'a, K: Key>(
        &'a self,
        keys: impl Into<Slice<'a, K>>,
        sorted: impl Into<SliceMut<'a, K>>,
    ) -> Sort<'a> {
        let sort = Sort::new(self, Operand::new("the keys", keys.into()), K::FORMAT);
        Sort { sorted_keys: Some(Output::apart("the sorted keys", sorted.into())), ..sort }
    }

    /// Prepares to write to `indices` the place in its row that each sorted key comes from. The keys stay as they are.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let keys = stream.upload(&[f64::NAN, 1.0, 0.0, -0.0])?;
    /// let mut indices = stream.zeros(4)?;
    /// stream.argsort(&keys, &mut indices).run()?;
    /// assert_eq!(stream.download(&indices)?, [2, 3, 1, 0]);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn argsort<'a, K: Key>(
        &'a self,
        keys: impl Into<Slice<'a, K>>,
        indices: impl Into<SliceMut<'a, u32>>,
    ) -> Sort<'a> {
        Sort::new(self, Operand::new("the keys", keys.into()), K::FORMAT).indices(indices)
    }
}

/// A sort that is being described. Make one with [`Stream::sort`], [`Stream::sort_into`] or [`Stream::argsort`].
///
/// It is ascending and treats the keys as one row unless told otherwise. With indices or values it is stable, in both
/// directions. Rows of up to 8,192 keys need no device memory beyond the operands; longer ones may use [scratch](Self::scratch).
#[derive(Debug)]
#[must_use = "nothing is sorted until `run` is called"]
pub struct Sort<'a> {
    stream: &'a Stream,
    format: Format,
    keys: Operand<'a>,
    sorted_keys: Option<Output<'a>>,
    values: Slot<(Operand<'a>, Output<'a>)>,
    indices: Slot<Output<'a>>,
    row_len: Option<usize>,
    stride: Option<usize>,
    output_stride: Option<usize>,
    offsets: Slot<Operand<'a>>,
    bits: Option<Range<u32>>,
    scratch: Slot<Operand<'a>>,
}

#[derive(Clone, Copy, Debug)]
enum Output<'a> {
    InPlace(Operand<'a>),
    Apart(Operand<'a>),
}

impl<'a> Output<'a> {
    fn apart<T: Pod>(what: &'static str, slice: SliceMut<'a, T>) -> Self {
        Self::Apart(Operand::new(what, slice.into()))
    }
}

impl<'a> Sort<'a> {
    fn new(stream: &'a Stream, keys: Operand<'a>, format: Format) -> Self {
        let (sorted_keys, values, indices, row_len, stride, output_stride, offsets, bits) = Default::default();
        Self {
            stream,
            format,
            keys,
            sorted_keys,
            values,
            indices,
            row_len,
            stride,
            output_stride,
            offsets,
            bits,
            scratch: Slot::Empty,
        }
    }

    /// Sorts each row of `len` keys by itself.
    pub fn row_len(self, len: usize) -> Self {
        Self { row_len: Some(len), ..self }
    }

    /// Sorts each segment by itself. See [`Offset`]. Indices count from the start of their segment.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let (mut keys, offsets) = (stream.upload(&[9, 3, 2, 1, 8, 7, 0])?, stream.upload(&[1u32, 4, 4, 6])?);
    /// stream.sort(&mut keys).segments(&offsets).run()?;
    /// assert_eq!(stream.download(&keys)?, [9, 1, 2, 3, 7, 8, 0]);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn segments<O: Offset>(mut self, offsets: impl Into<Slice<'a, O>>) -> Self {
        self.offsets.give(segments::operand(offsets.into()));
        self
    }

    /// Orders integer keys by only these bits, counted from the lowest. Keys that tie on them keep their order.
    ///
    /// A sign bit still puts negative keys first. The longest rows take a pass for every 8 bits, and in place an even number.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let mut keys = stream.upload(&[0x2fu32, 0x1b, 0x2a, 0x1c])?;
    /// stream.sort(&mut keys).bits(4..8).run()?;
    /// assert_eq!(stream.download(&keys)?, [0x1b, 0x1c, 0x2f, 0x2a]);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn bits(self, bits: Range<u32>) -> Self {
        Self { bits: Some(bits), ..self }
    }

    /// Puts the greatest key first.
    pub fn descending(self) -> Self {
        Self { format: self.format.descending(), ..self }
    }

    /// Also writes the place in its row that each sorted key comes from.
    pub fn indices(mut self, indices: impl Into<SliceMut<'a, u32>>) -> Self {
        self.indices.fill("the indices", Output::apart("the indices", indices.into()));
        self
    }

    /// Moves each of `values` as its key moves, in place. A value is any plain type of 4 or 8 bytes.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let (mut ages, mut ids) = (stream.upload(&[41u8, 7, 41, 30])?, stream.upload(&[10u64, 11, 12, 13])?);
    /// stream.sort(&mut ages).values(&mut ids).run()?;
    /// assert_eq!(stream.download(&ids)?, [11, 13, 10, 12]);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn values<V: Pod>(mut self, values: impl Into<SliceMut<'a, V>>) -> Self {
        let values = Self::value_operand(values.into().into());
        self.values.fill("the values", (values, Output::InPlace(values)));
        self
    }

    /// Writes `values` to `sorted` in the order of their keys. A value is any plain type of 4 or 8 bytes.
    pub fn values_into<V: Pod>(mut self, values: impl Into<Slice<'a, V>>, sorted: impl Into<SliceMut<'a, V>>) -> Self {
        let sorted = Output::apart("the sorted values", sorted.into());
        self.values.fill("the values", (Self::value_operand(values.into()), sorted));
        self
    }

    /// Says that rows of keys and values start `stride` elements apart. What lies between them is left alone.
    ///
    /// A slice may end anywhere from the end of its last row to the start of where the next would be.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let mut matrix = stream.upload(&[9, 5, 4, 9, 7, 6])?;
    /// stream.sort(matrix.slice_mut(1..)?).row_len(2).stride(3).run()?;
    /// assert_eq!(stream.download(&matrix)?, [9, 4, 5, 9, 6, 7]);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn stride(self, stride: usize) -> Self {
        Self { stride: Some(stride), ..self }
    }

    /// The same as [`stride`](Self::stride), for the outputs that are not sorted in place.
    pub fn output_stride(self, stride: usize) -> Self {
        Self { output_stride: Some(stride), ..self }
    }

    /// Works in this memory, and not in the stream's. It must have [`scratch_bytes`](Self::scratch_bytes) and start at a
    /// multiple of 16 bytes. What it holds before and after means nothing.
    ///
    /// Once its kernels are loaded, the call then allocates nothing and refers to no memory but yours. So it can be captured
    /// in a graph.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let mut keys = stream.zeros::<u32>(50_000)?;
    /// let mut scratch = stream.zeros(stream.sort(&mut keys).scratch_bytes()?)?;
    /// // SAFETY: no other stream has the scratch.
    /// unsafe { stream.sort(&mut keys).scratch(&mut scratch) }.run()?;
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    ///
    /// # Safety
    ///
    /// No other stream may write to the scratch until the work is done, which is after the borrow has ended. Kernels keep
    /// lengths and addresses there, and trust them.
    pub unsafe fn scratch(mut self, scratch: impl Into<SliceMut<'a, u8>>) -> Self {
        self.scratch.give(Operand::new("the scratch", scratch.into().into()));
        self
    }

    /// The bytes of scratch that this needs: [the stream's](Stream::reserve_scratch), or [yours](Self::scratch).
    pub fn scratch_bytes(&self) -> Result<usize> {
        Ok(Job::new(self)?.map_or(0, |job| job.scratch_bytes(self.stream)))
    }

    /// Queues the sort, without waiting for it.
    ///
    /// # Errors
    ///
    /// Nothing is changed if the operands do not hold the same whole number of rows, if one belongs to another device,
    /// if the options make no sense together, or if there is no memory for the scratch.
    pub fn run(self) -> Result<()> {
        Job::new(&self)?.map_or(Ok(()), |job| job.enqueue(self.stream, self.scratch.scratch(self.stream)?))
    }

    fn value_operand<V: Pod>(values: Slice<'a, V>) -> Operand<'a> {
        const { assert!(matches!(size_of::<V>(), 4 | 8), "a value has 4 or 8 bytes") };
        Operand::new("the values", values)
    }
}
