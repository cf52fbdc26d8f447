//! Timing a call on the device's own clock.

use std::time::Duration;

use wavekit::{Result, Stream};

/// Long enough to hide the latency of a batch's first launch.
const BATCH_TIME: Duration = Duration::from_millis(3);
const TOTAL_TIME: Duration = Duration::from_millis(40);
const MIN_BATCHES: usize = 3;

/// The median time of one call, and the least that the call must read and write.
pub(super) struct Measurement {
    pub(super) seconds: f64,
    bytes: usize,
}

impl Measurement {
    /// Times batches of calls that are queued back to back on `stream`.
    pub(super) fn take(stream: &Stream, bytes: usize, mut call: impl FnMut() -> Result<()>) -> Result<Self> {
        // The first call loads the kernel.
        call()?;
        let mut batch = |calls: u32| {
            let start = stream.record()?;
            (0..calls).try_for_each(|_| call())?;
            stream.record()?.duration_since(&start)
        };
        // Growing the batch is also the warm-up.
        let mut calls = 1;
        while batch(calls)? < BATCH_TIME {
            calls *= 2;
        }
        let mut times = Vec::new();
        while times.len() < MIN_BATCHES || times.iter().sum::<Duration>() < TOTAL_TIME {
            times.push(batch(calls)?);
        }
        times.sort_unstable();
        Ok(Self { seconds: times[times.len() / 2].as_secs_f64() / f64::from(calls), bytes })
    }

    /// Bytes a second.
    pub(super) fn bandwidth(&self) -> f64 {
        self.bytes as f64 / self.seconds
    }
}
