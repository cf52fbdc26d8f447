//! How a stream obtains, keeps and gives up its scratch memory.

use std::sync::Mutex;

use super::allocation::check_size;
use super::{Allocation, lock};
use crate::{Error, Result, Slice, Stream};

/// The alignment of the widest access that a kernel makes.
const ALIGNMENT: u64 = 16;

/// The scratch of one stream: a single allocation, which is replaced by a larger one when a call needs more.
#[derive(Debug, Default)]
pub(crate) struct Scratch(Mutex<Option<Allocation>>);

impl Scratch {
    /// The address of a caller's own scratch, if it will do in place of the stream's for a call that needs `bytes`.
    pub(crate) fn check_given(stream: &Stream, given: Slice<'_, u8>, bytes: usize) -> Result<u64> {
        let address = given.trusted_address_on(stream)?;
        if given.len() < bytes {
            Err(Error::ScratchTooSmall { needed: bytes, found: given.len() })
        } else if bytes > 0 && !address.is_multiple_of(ALIGNMENT) {
            Err(Error::InvalidOptions { reason: format!("the scratch must start at a multiple of {ALIGNMENT} bytes") })
        } else {
            Ok(address)
        }
    }

    /// Calls `enqueue` with the address of at least `bytes`, which hold anything.
    ///
    /// The memory belongs to the work that `enqueue` puts on `stream`: other threads wait their turn.
    pub(crate) fn with(&self, stream: &Stream, bytes: usize, enqueue: impl FnOnce(u64) -> Result<()>) -> Result<()> {
        if bytes == 0 {
            return enqueue(0);
        }
        check_size(stream.device().context(), bytes)?;
        let mut slot = lock(&self.0);
        let held = slot.as_ref().map_or(0, Allocation::len);
        let allocation = match &mut *slot {
            Some(allocation) if held >= bytes => allocation,
            slot => {
                // The old scratch goes first, so that it can be reclaimed if there is no room for both.
                if let Some(outgrown) = slot.take() {
                    outgrown.drop_on(stream);
                }
                // Outgrown scratch that goes to the pool stays allocated, and doubling keeps the sum of it below the
                // size of the new scratch. If the driver gets it back, smaller steps waste less.
                let growth = if Allocation::is_ordered(stream, bytes) { held / 4 } else { held };
                slot.insert(Allocation::scratch(stream, bytes, bytes.max(held + growth), held == 0)?)
            }
        };
        enqueue(allocation.address_on(stream))
    }

    /// Gives up the memory, without waiting for the work that uses it.
    pub(crate) fn release(&self, stream: &Stream) {
        if let Some(allocation) = lock(&self.0).take() {
            allocation.drop_on(stream);
        }
    }
}

#[cfg(all(test, feature = "emulator"))]
mod tests {
    use crate::runtime::backend::emulator::Emulator;
    use crate::{Device, DeviceSpec, Result, Target};

    /// The HIP library of the other tests cannot show this, as only the CUDA back end frees in a stream's order.
    #[test]
    fn large_scratch_goes_back_to_a_driver_that_frees_in_order() -> Result<()> {
        let backend = Emulator::open(Target::Gfx942, None, |launch| launch)?.freeing_in_order();
        let device = Device::new(DeviceSpec::Emulator(Target::Gfx942), backend);
        let allocated = || device.memory().map(|memory| memory.total - memory.free + memory.pooled);
        let stream = device.stream()?;
        for need in (0..40).map(|call| (17e6 * 1.1f64.powi(call)) as usize) {
            stream.reserve_scratch(need)?;
            assert!((need..need * 3 / 2).contains(&allocated()?), "{} for {need}", allocated()?);
        }
        drop(stream);
        assert_eq!(allocated()?, 0);
        Ok(())
    }
}
