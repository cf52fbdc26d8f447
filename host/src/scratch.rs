//! Device memory that a stream's operations use between their launches.

use std::sync::{Mutex, PoisonError};

use crate::{Buffer, Result, Stream};

/// A stream's scratch memory: every buffer that it has needed, the largest last.
///
/// Freeing one would wait for the device, so all are kept. Each is at least twice the size of the one before.
#[derive(Debug, Default)]
pub(crate) struct Scratch(Mutex<Vec<Buffer<u8>>>);

impl Scratch {
    /// Calls `enqueue` with the address of at least `bytes`, which hold zeros or what earlier work left.
    ///
    /// The memory belongs to the work that `enqueue` puts on `stream`: other threads wait their turn.
    pub(crate) fn with(&self, stream: &Stream, bytes: usize, enqueue: impl FnOnce(u64) -> Result<()>) -> Result<()> {
        let mut buffers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let size = buffers.last().map_or(0, Buffer::len);
        if size < bytes {
            buffers.push(stream.zeros(bytes.max(2 * size))?);
        }
        enqueue(buffers.last().map_or(Ok(0), |buffer| buffer.as_slice().address_on(stream.device()))?)
    }
}
