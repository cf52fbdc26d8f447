//! Working on the streams and slices of [`cudarc`](::cudarc), safely and with no copy.

#![expect(private_bounds, reason = "only `cudarc`'s own types can be trusted with an address")]

use std::cell::RefCell;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use ::cudarc::driver::{
    CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, DeviceSlice, SyncOnDrop,
};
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
    /// Those of [`Device::open`], and if the stream is the per-thread default one, or is not of the GPU's primary
    /// context, which `CudaContext::new` gives.
    pub fn new(stream: &Arc<CudaStream>) -> Result<Self> {
        let device = Device::open(spec_of(stream)?)?;
        // SAFETY: the stream is of this GPU's primary context, and is kept for as long as ours is.
        let ours = unsafe { device.stream_from_raw(stream.cu_stream().cast()) };
        Ok(Self { stream: ours, theirs: Arc::clone(stream) })
    }

    /// Lets `work` borrow `cudarc`'s slices and views as operands for this stream.
    ///
    /// That work waits for what `cudarc` has queued on them, on any stream. What it queues later, freeing them included,
    /// waits for that work. So does all later work on the stream that owns them. The host waits for nothing.
    pub fn scope<'env, R>(&'env self, work: impl FnOnce(&CudarcScope<'env>) -> R) -> R {
        work(&CudarcScope { stream: self, uses: RefCell::default(), owners: RefCell::default() })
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
    /// The other streams that the memory will be freed on. Those records miss a stream of another `CudaContext`.
    owners: RefCell<Vec<Stream>>,
}

/// `cudarc`'s traits for memory are open to any type.
trait Memory {}

impl<T> Memory for CudaSlice<T> {}
impl<T> Memory for CudaView<'_, T> {}
impl<T> Memory for CudaViewMut<'_, T> {}

impl<'env> CudarcScope<'env> {
    /// Borrows a `CudaSlice` or a view for reading, if it is on the stream's GPU.
    pub fn slice<T: Pod>(&self, memory: &'env (impl DevicePtr<T> + Memory)) -> Result<Slice<'_, T>> {
        let len = self.admit(memory)?;
        // SAFETY: the address is that of the memory, which stays borrowed.
        Ok(unsafe { self.lend(memory.device_ptr(&self.stream.theirs), len) })
    }

    /// Borrows a `CudaSlice` or a view for writing, if it is on the stream's GPU.
    pub fn slice_mut<T: Pod>(&self, memory: &'env mut (impl DevicePtrMut<T> + Memory)) -> Result<SliceMut<'_, T>> {
        let len = self.admit(memory)?;
        // SAFETY: the address is that of the memory, which stays borrowed exclusively.
        Ok(unsafe { self.lend(memory.device_ptr_mut(&self.stream.theirs), len).assume_exclusive() })
    }

    /// Checks the memory, waits for its stream, and returns its length.
    fn admit<T>(&self, memory: &impl DeviceSlice<T>) -> Result<usize> {
        let (theirs, device) = (memory.stream(), self.stream.device());
        let (owner, user) = (spec_of(theirs)?, device.spec());
        if owner != user {
            return Err(Error::WrongDevice { what: "buffer", owner, user });
        }
        // Whoever has turned tracking off has promised to order the streams.
        if theirs.cu_stream() != self.stream.theirs.cu_stream() && theirs.context().is_event_tracking() {
            // SAFETY: the stream is of this GPU's primary context, and the memory that keeps it outlives the scope.
            let owner = unsafe { device.stream_from_raw(theirs.cu_stream().cast()) };
            self.stream.wait(&owner.record()?)?;
            self.owners.borrow_mut().push(owner);
        }
        Ok(memory.len())
    }

    /// # Safety
    ///
    /// `cudarc` must have given the address, for this stream, and for `len` elements on its GPU.
    unsafe fn lend<T: Pod>(&self, (address, record): (u64, SyncOnDrop<'env>), len: usize) -> Slice<'_, T> {
        self.uses.borrow_mut().push(record);
        // SAFETY: only this stream can use the slice, and only before the end of the scope, which its freeing waits for.
        unsafe { Slice::at(self.stream.device().context(), address, len) }.lent_to(self.stream)
    }
}

impl Drop for CudarcScope<'_> {
    fn drop(&mut self) {
        let wait = |owner: &Stream| owner.wait(&self.stream.record()?);
        if self.owners.get_mut().iter().try_for_each(wait).is_err() {
            // If even this fails, the device has stopped.
            let _ = self.stream.synchronize();
        }
    }
}

impl fmt::Debug for CudarcScope<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CudarcScope").field(self.stream).finish()
    }
}

fn spec_of(stream: &CudaStream) -> Result<DeviceSpec> {
    /// The handle that stands for a different stream in each thread.
    const PER_THREAD: usize = 2;

    let reason = if !stream.context().is_primary() {
        "only a GPU's primary CUDA context can be used"
    } else if stream.cu_stream().addr() == PER_THREAD {
        "the per-thread default stream cannot be used"
    } else {
        return Ok(DeviceSpec::Cuda(stream.context().ordinal() as u32));
    };
    Err(Error::InvalidOptions { reason: reason.into() })
}
