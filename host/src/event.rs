//! Points in a stream's work.

use std::time::Duration;

use crate::Result;
use crate::backend::Scope;
use crate::context::Owned;

/// A point in a stream's work, made by [`Stream::record`](crate::Stream::record). It happens when all the work queued
/// before it is done.
///
/// ```
/// let stream = wavekit::Device::auto()?.stream()?;
/// let (from, mut to) = (stream.zeros::<u8>(1 << 20)?, stream.zeros(1 << 20)?);
///
/// let start = stream.record()?;
/// stream.copy(&from, &mut to)?;
/// println!("copied in {:?}", stream.record()?.duration_since(&start)?);
/// # Ok::<(), wavekit::Error>(())
/// ```
#[derive(Debug)]
pub struct Event(pub(crate) Owned);

impl Event {
    /// Blocks until the event has happened.
    pub fn synchronize(&self) -> Result<()> {
        // SAFETY: the handle is a live event of this back end.
        unsafe { self.0.context().backend.synchronize(Scope::Event(self.0.handle())) }
    }

    /// Blocks until both events have happened, and gives the device's time between them: zero if `earlier` was later.
    pub fn duration_since(&self, earlier: &Self) -> Result<Duration> {
        let context = self.0.context();
        earlier.0.context().check_use("event", context)?;
        earlier.synchronize()?;
        self.synchronize()?;
        // SAFETY: both handles are live events of this device.
        unsafe { context.backend.elapsed(earlier.0.handle(), self.0.handle()) }
    }
}
