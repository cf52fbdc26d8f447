//! The device as the host sees it.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::exec::{self, Dispatch};
use crate::memory::{self, Region, Regions};
use crate::{Counters, Error, Kernel, Launch, Result};

/// Copies and fills go through a buffer of this size.
const CHUNK_BYTES: usize = 4096;

/// An emulated GPU: its memory, and the means to run kernels on it. It runs code for any supported processor.
///
/// Every call is synchronous, and any number of threads may call at once.
///
/// ```
/// let machine = wavekit_emulator::Machine::with_capacity(1 << 20);
/// let address = machine.allocate(4)?;
/// machine.write(address, b"wave")?;
///
/// let mut bytes = [0; 3];
/// machine.read(address + 1, &mut bytes)?;
/// assert_eq!(&bytes, b"ave");
/// assert!(machine.read(address + 2, &mut bytes).is_err());
/// # Ok::<(), wavekit_emulator::Error>(())
/// ```
pub struct Machine {
    capacity: usize,
    heap: Mutex<Heap>,
}

#[derive(Default)]
struct Heap {
    allocated: usize,
    /// Copied on write, so that a launch works on a snapshot and takes no lock.
    regions: Arc<Regions>,
}

impl Machine {
    /// A machine whose memory is limited only by the host's.
    pub fn new() -> Self {
        Self::with_capacity(isize::MAX as usize)
    }

    /// A machine with `capacity` bytes of memory. Only the pages that are written take up the host's.
    pub fn with_capacity(capacity: usize) -> Self {
        Self { capacity, heap: Mutex::default() }
    }

    /// The size of the memory, in bytes.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The total size of the live allocations, in bytes.
    pub fn allocated(&self) -> usize {
        self.heap().allocated
    }

    /// Allocates memory and returns its address, which is page-aligned. It starts as a fixed pattern of junk.
    pub fn allocate(&self, bytes: usize) -> Result<u64> {
        let mut heap = self.heap();
        let available = self.capacity - heap.allocated;
        let region = (bytes <= available).then(|| Region::new(bytes)).flatten();
        let region = region.ok_or(Error::OutOfMemory { requested: bytes, available })?;
        let address = region.base();
        Arc::make_mut(&mut heap.regions).insert(address, Arc::new(region));
        heap.allocated += bytes;
        Ok(address)
    }

    /// Frees an allocation. Its addresses are never used again.
    pub fn free(&self, address: u64) -> Result<()> {
        let mut heap = self.heap();
        let region = Arc::make_mut(&mut heap.regions).remove(&address).ok_or(Error::NotAllocated(address))?;
        heap.allocated -= region.len();
        Ok(())
    }

    /// Copies from the machine to the host.
    pub fn read(&self, from: u64, to: &mut [u8]) -> Result<()> {
        let (region, offset) = self.locate(from, to.len())?;
        region.read(offset, to);
        Ok(())
    }

    /// Copies from the host to the machine.
    pub fn write(&self, to: u64, from: &[u8]) -> Result<()> {
        let (region, offset) = self.locate(to, from.len())?;
        region.write(offset, from);
        Ok(())
    }

    /// Copies within the machine. The two ranges may overlap.
    pub fn copy(&self, from: u64, to: u64, bytes: usize) -> Result<()> {
        let (source, source_offset) = self.locate(from, bytes)?;
        let (target, target_offset) = self.locate(to, bytes)?;
        let mut buffer = [0; CHUNK_BYTES];
        let copy_chunk = |start: usize| {
            let chunk = &mut buffer[..CHUNK_BYTES.min(bytes - start)];
            source.read(source_offset + start, chunk);
            target.write(target_offset + start, chunk);
        };
        let starts = (0..bytes).step_by(CHUNK_BYTES);
        if to <= from {
            starts.for_each(copy_chunk);
        } else {
            starts.rev().for_each(copy_chunk);
        }
        Ok(())
    }

    /// Sets `bytes` bytes to `value`.
    pub fn fill(&self, to: u64, value: u8, bytes: usize) -> Result<()> {
        let (region, offset) = self.locate(to, bytes)?;
        let chunk = [value; CHUNK_BYTES];
        for start in (0..bytes).step_by(CHUNK_BYTES) {
            region.write(offset + start, &chunk[..CHUNK_BYTES.min(bytes - start)]);
        }
        Ok(())
    }

    /// Runs a kernel to its end, and counts what it executed.
    ///
    /// `arguments` holds the little-endian bytes of each explicit argument; a pointer is a `u64`. Their number and
    /// sizes must be those of [`Kernel::arguments`]. The emulator supplies the hidden ones.
    pub fn launch(&self, kernel: &Kernel, launch: &Launch, arguments: &[&[u8]]) -> Result<Counters> {
        let heap = Arc::clone(&self.heap().regions);
        let dispatch = Dispatch::new(kernel, launch, arguments, &heap)
            .map_err(|reason| Error::InvalidLaunch { kernel: kernel.name().into(), reason })?;
        Ok(exec::run(&dispatch)?)
    }

    fn locate(&self, address: u64, bytes: usize) -> Result<(Arc<Region>, usize)> {
        let heap = self.heap();
        let (region, offset) =
            memory::locate(&heap.regions, address, bytes).ok_or(Error::OutOfBounds { address, bytes })?;
        Ok((Arc::clone(region), offset))
    }

    fn heap(&self) -> MutexGuard<'_, Heap> {
        self.heap.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Machine {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Machine").field("capacity", &self.capacity).field("allocated", &self.allocated()).finish()
    }
}
