//! Working on the streams and slices of [`cudarc`](::cudarc), safely and with no copy.

use std::cell::RefCell;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use ::cudarc::driver::{CudaStream, DevicePtr, DevicePtrMut, DeviceSlice, SyncOnDrop};
use bytemuck::Pod;

use crate::{Device, DeviceSpec, Error, Result, Slice, SliceMut, Stream};

/// A [`Stream`] that queues its work on one of `cudarc`'s. Keep it, as it holds the loaded kernels and the scratch.
///
/// ```no_run
/// let cuda = cudarc::driver::CudaContext::new(0)?.default_stream();
/// let mut keys = cuda.clone_htod(&[3, 1, 2])?;
///
/// let stream = wavekit::CudarcStream::new(&cuda)?;
/// stream.scope(|lent| stream.sort(lent.slice_mut(&mut keys)?).run())?;
/// assert_eq!(cuda.clone_dtoh(&keys)?, [1, 2, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct CudarcStream {
    stream: Stream,
    theirs: Arc<CudaStream>,
}

impl CudarcStream {
    /// Opens the stream's GPU.
    ///
    /// # Errors
    ///
    /// Those of [`Device::open`], and if the stream is not of the GPU's primary context, which `CudaContext::new` gives.
    pub fn new(stream: &Arc<CudaStream>) -> Result<Self> {
        let device = Device::open(spec_of(stream)?)?;
        // SAFETY: the stream is of this GPU's primary context, and is kept for as long as ours is.
        let ours = unsafe { device.stream_from_raw(stream.cu_stream().cast()) };
        Ok(Self { stream: ours, theirs: Arc::clone(stream) })
    }

    /// Lets `work` borrow `cudarc`'s slices and views as operands for this stream.
    ///
    /// That work waits for what `cudarc` has queued on them, on any stream. What it queues later, freeing them included,
    /// waits for that work. The host waits for nothing.
    pub fn scope<'env, R>(&'env self, work: impl FnOnce(&CudarcScope<'env>) -> R) -> R {
        work(&CudarcScope { stream: self, uses: RefCell::default() })
    }
}

impl Deref for CudarcStream {
    type Target = Stream;

    fn deref(&self) -> &Stream {
        &self.stream
    }
}

/// What turns `cudarc`'s memory into operands, within [`CudarcStream::scope`].
pub struct CudarcScope<'env> {
    stream: &'env CudarcStream,
    /// Dropping these tells `cudarc` where the uses end. No caller holds them, so none can forget to.
    uses: RefCell<Vec<SyncOnDrop<'env>>>,
}

impl<'env> CudarcScope<'env> {
    /// Borrows a `CudaSlice` or a view for reading, if it is on the stream's GPU.
    pub fn slice<T: Pod>(&self, memory: &'env impl DevicePtr<T>) -> Result<Slice<'_, T>> {
        let len = self.checked_len(memory)?;
        // SAFETY: the address is that of the memory, which stays borrowed.
        Ok(unsafe { self.lend(memory.device_ptr(&self.stream.theirs), len) })
    }

    /// Borrows a `CudaSlice` or a view for writing, if it is on the stream's GPU.
    pub fn slice_mut<T: Pod>(&self, memory: &'env mut impl DevicePtrMut<T>) -> Result<SliceMut<'_, T>> {
        let len = self.checked_len(memory)?;
        // SAFETY: the address is that of the memory, which stays borrowed exclusively.
        Ok(unsafe { self.lend(memory.device_ptr_mut(&self.stream.theirs), len).assume_exclusive() })
    }

    fn checked_len<T>(&self, memory: &impl DeviceSlice<T>) -> Result<usize> {
        let (owner, user) = (spec_of(memory.stream())?, self.stream.device().spec());
        if owner == user { Ok(memory.len()) } else { Err(Error::WrongDevice { what: "buffer", owner, user }) }
    }

    /// # Safety
    ///
    /// `cudarc` must have given the address, for this stream, and for `len` elements on its GPU.
    unsafe fn lend<T: Pod>(&self, (address, record): (u64, SyncOnDrop<'env>), len: usize) -> Slice<'_, T> {
        self.uses.borrow_mut().push(record);
        // SAFETY: only this stream can use the slice, and only before the record that `cudarc` waits for to free it.
        unsafe { Slice::at(self.stream.device().context(), address, len) }.lent_to(self.stream)
    }
}

impl fmt::Debug for CudarcScope<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CudarcScope").field(self.stream).finish()
    }
}

fn spec_of(stream: &CudaStream) -> Result<DeviceSpec> {
    if !stream.context().is_primary() {
        return Err(Error::InvalidOptions { reason: "only a GPU's primary CUDA context can be used".into() });
    }
    Ok(DeviceSpec::Cuda(stream.context().ordinal() as u32))
}
