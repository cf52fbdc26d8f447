//! Queueing work on a device.

use bytemuck::Pod;

use crate::backend::{Command, Scope};
use crate::context::Owned;
use crate::scratch::Scratch;
use crate::{Arguments, Buffer, Device, Error, Event, Kernel, Launch, Result, Slice, SliceMut};

/// A queue of work that a device runs in order.
///
/// Calls return once their work is queued, except those that read or write host memory, which wait for the stream.
/// Work goes on after its stream is dropped. A failure on the device is reported by a later call.
///
/// Different streams do not wait for each other. Order them with [`record`](Self::record) and [`wait`](Self::wait)
/// where they share a buffer, or its contents are unspecified.
///
/// ```
/// let stream = wavekit::Device::auto()?.stream()?;
/// let from = stream.upload(&[1.5f32, 2.5, 3.5])?;
/// let mut to = stream.zeros(3)?;
/// stream.copy(&from, &mut to)?;
/// assert_eq!(stream.download(&to)?, [1.5, 2.5, 3.5]);
/// # Ok::<(), wavekit::Error>(())
/// ```
#[derive(Debug)]
pub struct Stream {
    queue: Owned,
    device: Device,
    scratch: Scratch,
    outer_scratch: Scratch,
}

impl Stream {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        let (scratch, outer_scratch) = Default::default();
        Ok(Self { queue: Owned::stream(device.context())?, device: device.clone(), scratch, outer_scratch })
    }

    /// The device that runs this stream.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Allocates a buffer of `len` elements whose bytes are all zero.
    pub fn zeros<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        let buffer = Buffer::uninit(&self.device, len)?;
        let slice = buffer.as_slice();
        // SAFETY: the bytes are the new buffer's, and dropping it waits for the device.
        unsafe { self.zero(slice.address_on(&self.device)?, slice.size_in_bytes()) }?;
        Ok(buffer)
    }

    /// Allocates a buffer and copies `data` into it.
    pub fn upload<T: Pod>(&self, data: &[T]) -> Result<Buffer<T>> {
        let mut buffer = Buffer::uninit(&self.device, data.len())?;
        self.write(data, &mut buffer)?;
        Ok(buffer)
    }

    /// Copies from the host to device memory of the same length.
    pub fn write<'a, T: Pod>(&self, from: &[T], to: impl Into<SliceMut<'a, T>>) -> Result<()> {
        let to = self.destination(to.into(), from.len())?;
        if size_of_val(from) > 0 {
            // SAFETY: the two sides have the same length, and `from` stays borrowed until the copy is over.
            unsafe { self.enqueue(Command::Write { from: bytemuck::cast_slice(from), to }) }?;
        }
        self.synchronize()
    }

    /// Copies device memory to the host, once the work queued so far is done.
    pub fn download<'a, T: Pod>(&self, from: impl Into<Slice<'a, T>>) -> Result<Vec<T>> {
        let slice = from.into();
        let (from, bytes) = (slice.address_on(&self.device)?, slice.size_in_bytes());
        let mut data = bytemuck::try_zeroed_vec(slice.len())
            .map_err(|()| Error::OutOfMemory { place: "host", bytes: bytes as u128 })?;
        if bytes > 0 {
            // SAFETY: the two sides have the same length, and `data` is left alone until the copy is over.
            unsafe { self.enqueue(Command::Read { from, to: bytemuck::cast_slice_mut(&mut data) }) }?;
        }
        self.synchronize().map(|()| data)
    }

    /// Queues a copy between device memory of the same length.
    pub fn copy<'a, T: Pod>(&self, from: impl Into<Slice<'a, T>>, to: impl Into<SliceMut<'a, T>>) -> Result<()> {
        let slice = from.into();
        let (from, bytes) = (slice.address_on(&self.device)?, slice.size_in_bytes());
        let to = self.destination(to.into(), slice.len())?;
        if bytes == 0 {
            return Ok(());
        }
        // SAFETY: the slices have the same length and cannot overlap, and dropping a buffer waits for the device.
        unsafe { self.enqueue(Command::Copy { from, to, bytes }) }
    }

    /// Queues a kernel. [`Module`](crate::Module) has an example.
    ///
    /// The kernel and every buffer must belong to this stream's device, and may be dropped as soon as this returns.
    ///
    /// # Safety
    ///
    /// - `arguments` must match the kernel's parameters in number, order and type.
    /// - At this shape, the kernel must stay within the memory that it is given, shared memory included.
    /// - It must write only through arguments that were borrowed mutably.
    pub unsafe fn launch(&self, kernel: &Kernel, shape: Launch, arguments: impl Arguments) -> Result<()> {
        let kernel = kernel.handle_on(&self.device)?;
        let arguments = &arguments.pack(&self.device)?;
        shape.check(self.device.properties().max_shared_bytes)?;
        if shape.grid.contains(&0) {
            return Ok(());
        }
        // SAFETY: the caller vouches for the kernel, and dropping a module or a buffer waits for the device.
        unsafe { self.enqueue(Command::Launch { kernel, shape, arguments }) }
    }

    /// Marks the end of the work queued so far.
    pub fn record(&self) -> Result<Event> {
        let event = Owned::event(self.device.context())?;
        // SAFETY: the handle is a live event of this device.
        unsafe { self.enqueue(Command::Record(event.handle())) }?;
        Ok(Event(event))
    }

    /// Holds back work queued from now on until `event`, from any stream of this device, has happened.
    pub fn wait(&self, event: &Event) -> Result<()> {
        event.0.context().check_use("event", self.device.context())?;
        // SAFETY: the handle is a live event of this device.
        unsafe { self.enqueue(Command::Wait(event.0.handle())) }
    }

    /// Blocks until the work queued so far is done.
    pub fn synchronize(&self) -> Result<()> {
        // SAFETY: the handle is a live stream of this back end.
        unsafe { self.queue.context().backend.synchronize(Scope::Stream(self.queue.handle())) }?;
        self.scratch.free_outgrown();
        self.outer_scratch.free_outgrown();
        Ok(())
    }

    /// Grows the stream's scratch memory to at least `bytes` now, so that no later call that needs less allocates.
    ///
    /// Operations share the scratch, grow it as they need, and say how much that is through their `scratch_bytes`. What it
    /// outgrows is freed the next time that the host waits for the stream, and the rest with the stream. A top-k with
    /// `k` above 2,048 has [memory of its own](crate::TopK::scratch_bytes) besides.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let mut keys = stream.zeros::<u32>(20_000)?;
    /// let sort = stream.sort(&mut keys);
    /// stream.reserve_scratch(sort.scratch_bytes()?)?;
    /// sort.run()?;
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn reserve_scratch(&self, bytes: usize) -> Result<()> {
        self.with_scratch(bytes, |_| Ok(()))
    }

    /// # Safety
    ///
    /// The bytes must be this device's, and stay valid until they are written.
    pub(crate) unsafe fn zero(&self, to: u64, bytes: usize) -> Result<()> {
        // SAFETY: the caller vouches for the bytes.
        if bytes == 0 { Ok(()) } else { unsafe { self.enqueue(Command::Zero { to, bytes }) } }
    }

    /// Lends the stream's scratch memory to the work that `enqueue` queues. See [`Scratch::with`].
    pub(crate) fn with_scratch(&self, bytes: usize, enqueue: impl FnOnce(u64) -> Result<()>) -> Result<()> {
        self.scratch.with(self, bytes, enqueue)
    }

    /// Lends other scratch memory, to work that is made of operations that use [`with_scratch`](Self::with_scratch).
    pub(crate) fn with_outer_scratch(&self, bytes: usize, enqueue: impl FnOnce(u64) -> Result<()>) -> Result<()> {
        self.outer_scratch.with(self, bytes, enqueue)
    }

    /// The address of `to`, if a copy of `len` elements on this stream fills it.
    fn destination<T: Pod>(&self, to: SliceMut<'_, T>, len: usize) -> Result<u64> {
        if to.len() != len {
            return Err(Error::LengthMismatch { what: "the destination", expected: len, found: to.len() });
        }
        to.address_on(&self.device)
    }

    /// # Safety
    ///
    /// The command's handles must be this device's, and the memory it touches must stay valid until it has run.
    unsafe fn enqueue(&self, command: Command<'_>) -> Result<()> {
        // SAFETY: the handle is a live stream of this back end, and the caller vouches for the rest.
        unsafe { self.queue.context().backend.enqueue(self.queue.handle(), command) }
    }
}
