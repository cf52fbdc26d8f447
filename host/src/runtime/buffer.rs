//! Owned device memory.

use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeBounds;
use std::sync::Arc;

use bytemuck::Pod;

use crate::runtime::context::Context;
use crate::runtime::memory::Allocation;
use crate::{Error, Result, Slice, SliceMut, Stream};

/// An array in device memory, made by [`Stream::upload`](crate::Stream::upload) or
/// [`Stream::zeros`](crate::Stream::zeros).
///
/// Operations take `&buffer`, `&mut buffer`, or a part of it. Dropping a buffer waits for nothing, and is safe at any
/// time: its memory goes to the device's pool, which hands it out again only behind the work that still uses it.
/// [`Device::trim`](crate::Device::trim) returns pooled memory to the driver.
///
/// ```
/// let stream = wavekit::Device::auto()?.stream()?;
/// let mut buffer = stream.zeros::<u32>(4)?;
/// stream.write(&[7, 8], buffer.slice_mut(1..3)?)?;
/// assert_eq!(stream.download(&buffer)?, [0, 7, 8, 0]);
/// # Ok::<(), wavekit::Error>(())
/// ```
pub struct Buffer<T> {
    context: Arc<Context>,
    /// `None` if there are no bytes to hold, which drivers refuse to allocate.
    memory: Option<Allocation>,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    /// Allocates memory that holds whatever it held before. Fill it on `stream` before a user sees it.
    pub(crate) fn uninit(stream: &Stream, len: usize) -> Result<Self> {
        let bytes = len as u128 * size_of::<T>() as u128;
        let memory = match isize::try_from(bytes) {
            Ok(0) => None,
            Ok(bytes) => Some(Allocation::buffer(stream, bytes.cast_unsigned())?),
            Err(_) => return Err(Error::OutOfMemory { place: "device", bytes }),
        };
        Ok(Self { context: Arc::clone(stream.device().context()), memory, len, element: PhantomData })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Borrows the whole buffer.
    pub fn as_slice(&self) -> Slice<'_, T> {
        let (address, usage) = self.memory.as_ref().map(Allocation::parts).unzip();
        // SAFETY: the buffer owns these elements, and is borrowed for as long as the slice lives. The slice notes each
        // use, so the memory outlasts the work.
        unsafe { Slice::at(&self.context, address.unwrap_or(0), self.len) }.noting(usage)
    }

    /// Borrows the whole buffer for writing.
    pub fn as_slice_mut(&mut self) -> SliceMut<'_, T> {
        // SAFETY: the buffer is borrowed exclusively for as long as the slice lives.
        unsafe { self.as_slice().assume_exclusive() }
    }

    /// Borrows a range of elements, if it lies within the buffer.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<Slice<'_, T>> {
        self.as_slice().slice(range)
    }

    /// Borrows a range of elements for writing, if it lies within the buffer.
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> Result<SliceMut<'_, T>> {
        self.as_slice_mut().into_range(range)
    }

    /// Borrows the elements before `mid` and the rest, both for writing.
    pub fn split_at_mut(&mut self, mid: usize) -> Result<(SliceMut<'_, T>, SliceMut<'_, T>)> {
        self.as_slice_mut().split_at(mid)
    }
}

impl<T: Pod> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Buffer").field(&self.as_slice()).finish()
    }
}

impl<'a, T: Pod> From<&'a Buffer<T>> for Slice<'a, T> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        buffer.as_slice()
    }
}

impl<'a, T: Pod> From<&'a mut Buffer<T>> for SliceMut<'a, T> {
    fn from(buffer: &'a mut Buffer<T>) -> Self {
        buffer.as_slice_mut()
    }
}
