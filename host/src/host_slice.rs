//! The simplest use: no device, stream or buffer in sight.

use std::cmp::Ordering;
use std::sync::OnceLock;

use crate::tuning::apply_environment;
use crate::{Device, Error, Key, Result};

/// With fewer keys than this, copying them to a GPU and back takes longer than sorting them on the CPU.
const MIN_KEYS_FOR_GPU: usize = 10_000;

/// The most device memory that stays allocated between calls.
const MAX_POOLED_BYTES: usize = 64 << 20;

/// Sorts a slice of host memory, ascending, in the order of [`Key`].
///
/// It sorts 10,000 keys or more on the GPU that [`Device::auto`] picks. For fewer, and where there is no GPU, it calls the
/// standard library's sort, which is then faster.
///
/// The first call that needs the GPU opens it, and it stays open. Each such call copies the keys there and back, which takes
/// longer than sorting them. So for more than one operation, keep them on a device and use a [`Stream`](crate::Stream).
///
/// ```
/// let mut keys = [2.5f32, -1.0, 0.5];
/// wavekit::sort(&mut keys)?;
/// assert_eq!(keys, [-1.0, 0.5, 2.5]);
/// # Ok::<(), wavekit::Error>(())
/// ```
///
/// # Errors
///
/// Only a call that needs the GPU can fail: if there are GPUs and none is usable, if `WAVEKIT_PROFILE` is set and
/// has no valid [profile](Device::with_profile) for the GPU, or if the keys do not fit.
pub fn sort<K: Key>(keys: &mut [K]) -> Result<()> {
    if keys.len() >= MIN_KEYS_FOR_GPU
        && let Some(device) = gpu()?
    {
        let outcome = sort_on(device, keys);
        // Nobody else can trim this device.
        if device.context().pool.bytes() > MAX_POOLED_BYTES {
            return outcome.and(device.trim());
        }
        return outcome;
    }
    keys.sort_unstable_by(|&a, &b| compare(a, b));
    Ok(())
}

fn sort_on<K: Key>(device: &Device, keys: &mut [K]) -> Result<()> {
    let stream = device.stream()?;
    let mut buffer = stream.upload(keys)?;
    stream.sort(&mut buffer).run()?;
    // The driver gives up what was freed in a stream's order only at the next wait.
    stream.release_scratch();
    stream.read(&buffer, keys)
}

/// The machine's GPU, if it has one. A failure to open it is not remembered, so the next call tries again.
fn gpu() -> Result<Option<&'static Device>> {
    static GPU: OnceLock<Option<Device>> = OnceLock::new();

    if let Some(known) = GPU.get() {
        return Ok(known.as_ref());
    }
    let found = match Device::best_gpu() {
        Err(Error::NoGpu { .. }) => None,
        result => Some(apply_environment(result?)?),
    };
    Ok(GPU.get_or_init(|| found).as_ref())
}

fn compare<K: Key>(a: K, b: K) -> Ordering {
    if a.is_less(b) {
        Ordering::Less
    } else if b.is_less(a) {
        Ordering::Greater
    } else {
        Ordering::Equal
    }
}
