//! The simplest use: no device, stream or buffer in sight.

use std::sync::OnceLock;

use crate::{Device, Key, Result};

/// Sorts a slice of host memory, ascending, on the device that [`Device::auto`] picks.
///
/// The first call opens that device, which then stays open. Each call copies the keys there and back, which takes longer
/// than sorting them. So for more than one operation, keep them on a device and use a [`Stream`](crate::Stream).
///
/// ```
/// let mut keys = [2.5f32, -1.0, 0.5];
/// wavekit::sort(&mut keys)?;
/// assert_eq!(keys, [-1.0, 0.5, 2.5]);
/// # Ok::<(), wavekit::Error>(())
/// ```
pub fn sort<K: Key>(keys: &mut [K]) -> Result<()> {
    static DEVICE: OnceLock<Device> = OnceLock::new();

    // A failure is not remembered, so the next call tries again.
    let device = match DEVICE.get() {
        Some(device) => device,
        None => Device::auto().map(|device| DEVICE.get_or_init(|| device))?,
    };
    let stream = device.stream()?;
    let mut buffer = stream.upload(keys)?;
    stream.sort(&mut buffer).run()?;
    stream.read(&buffer, keys)
}
