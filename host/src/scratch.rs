//! Device memory that a stream's operations use between their launches.

use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Buffer, Error, Result, Slice, Stream};

/// Up to this size, scratch grows by doubling. Beyond it, to exactly what a call needs.
const DOUBLES_UP_TO: usize = 1 << 20;

/// That of the widest access that a kernel makes.
const ALIGNMENT: u64 = 16;

/// Scratch that a call has borrowed mutably from its caller, if any.
pub(crate) type Given<'a> = Option<Slice<'a, u8>>;

/// The address of a caller's scratch, if it will do for a call that needs `bytes`.
pub(crate) fn check(stream: &Stream, given: Slice<'_, u8>, bytes: usize) -> Result<u64> {
    let address = given.address_on(stream)?;
    if given.len() < bytes {
        Err(Error::ScratchTooSmall { needed: bytes, found: given.len() })
    } else if bytes > 0 && !address.is_multiple_of(ALIGNMENT) {
        Err(Error::InvalidOptions { reason: format!("the scratch must start at a multiple of {ALIGNMENT} bytes") })
    } else {
        Ok(address)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Scratch(Mutex<Buffers>);

#[derive(Debug, Default)]
struct Buffers {
    current: Option<Buffer<u8>>,
    /// Freeing a buffer waits for the device, so these are kept until the host waits anyway.
    outgrown: Vec<Buffer<u8>>,
}

impl Scratch {
    /// Calls `enqueue` with the address of at least `bytes`, which hold anything.
    ///
    /// The memory belongs to the work that `enqueue` puts on `stream`: other threads wait their turn.
    pub(crate) fn with(&self, stream: &Stream, bytes: usize, enqueue: impl FnOnce(u64) -> Result<()>) -> Result<()> {
        let mut buffers = self.lock();
        if buffers.current.as_ref().map_or(0, Buffer::len) < bytes {
            let size = if bytes < DOUBLES_UP_TO { bytes.next_power_of_two() } else { bytes };
            let Buffers { current, outgrown } = &mut *buffers;
            outgrown.extend(current.take());
            *current = Some(match Buffer::uninit(stream.device(), size) {
                Err(Error::OutOfMemory { .. }) if !outgrown.is_empty() => {
                    outgrown.clear();
                    Buffer::uninit(stream.device(), size)?
                }
                result => result?,
            });
        }
        enqueue(buffers.current.as_ref().map_or(Ok(0), |buffer| buffer.as_slice().address_on(stream))?)
    }

    pub(crate) fn free_outgrown(&self) {
        let outgrown = mem::take(&mut self.lock().outgrown);
        drop(outgrown);
    }

    fn lock(&self) -> MutexGuard<'_, Buffers> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
