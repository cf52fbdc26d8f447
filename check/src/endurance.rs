//! A long run of random cases, which must give no wrong result and leave no device memory behind.

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wavekit::{Device, DeviceSpec, Error, Stream};

use super::suite::{self, Report};
use super::{Effort, Plan};

/// More than any planned case needs, so that no stream's scratch has a reason to grow.
const SCRATCH_BYTES: usize = 64 << 20;

/// What came of a run. It prints as a summary.
#[derive(Debug)]
#[must_use]
pub struct Endurance {
    report: Report,
    rounds: u64,
    /// Between the end of the warm-up and that of the last round.
    lost_bytes: i128,
}

/// Runs rounds of cases in random order until `duration` is over, and tells `progress` the time that has passed.
///
/// The threads keep their streams throughout. Each round starts by running out of memory.
pub fn run(
    device: &Device,
    duration: Duration,
    threads: usize,
    seed: u64,
    progress: impl Fn(Duration) + Sync,
) -> Result<Endurance> {
    let (streams, mut report) = (suite::streams(device, threads)?, Report::default());
    streams.iter().try_for_each(|stream| stream.reserve_scratch(SCRATCH_BYTES))?;
    // This loads every module, and a driver sets memory aside for some.
    suite::extend(&mut report, &streams, &Plan::new(device, Effort::Quick, seed).cases(), |_| progress(Duration::ZERO));
    let free_now = || device.trim().and_then(|()| device.memory()).map(|memory| memory.free);
    let (free, start, mut rng, mut rounds) = (free_now()?, Instant::now(), fastrand::Rng::with_seed(seed), 0);
    while report.passed() && (rounds == 0 || start.elapsed() < duration) {
        run_out_of_memory(&device.stream()?).context("running out of memory")?;
        let mut cases = Plan::new(device, Effort::Random, rng.u64(..)).cases();
        rng.shuffle(&mut cases);
        suite::extend(&mut report, &streams, &cases, |_| progress(start.elapsed()));
        rounds += 1;
    }
    Ok(Endurance { report, rounds, lost_bytes: free as i128 - free_now()? as i128 })
}

/// Checks that what does not fit is refused, that nothing is lost by it, and that the next call works.
fn run_out_of_memory(stream: &Stream) -> Result<()> {
    /// More than any block's shared memory holds, so that a sort needs a copy of its keys.
    const ROW_LEN: usize = 70_000;

    let is_refused = |result: wavekit::Result<()>| matches!(result, Err(Error::OutOfMemory { .. }));
    let (memory, row) = (stream.device().memory()?, (0..ROW_LEN as u32).rev().collect::<Vec<_>>());
    ensure!(is_refused(stream.zeros::<u8>(2 * memory.total).map(drop)), "a buffer of twice the memory was not refused");
    ensure!(is_refused(stream.reserve_scratch(2 * memory.total)), "scratch of twice the memory was not refused");

    // On a GPU, keys that leave no room for their copy. The emulator would take as much of the host's memory.
    let rows =
        if let DeviceSpec::Emulator(_) = stream.device().spec() { 1 } else { memory.free / 5 * 3 / size_of_val(&*row) };
    let mut keys = stream.zeros(rows * ROW_LEN)?;
    stream.write(&row, keys.slice_mut(..ROW_LEN)?)?;
    ensure!(
        rows == 1 || is_refused(stream.sort(&mut keys).row_len(ROW_LEN).run()),
        "a sort with no room was not refused"
    );
    ensure!(stream.download(keys.slice(..ROW_LEN)?)? == row, "a refused call changed its keys");
    stream.sort(keys.slice_mut(..ROW_LEN)?).run()?;
    ensure!(stream.download(keys.slice(..ROW_LEN)?)?.into_iter().eq(0..ROW_LEN as u32), "the next sort was wrong");
    Ok(())
}

impl Endurance {
    /// Whether every case passed, and as much memory is free as before.
    pub fn passed(&self) -> bool {
        self.report.passed() && self.lost_bytes <= 0
    }
}

impl fmt::Display for Endurance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}device memory in use grew by {} bytes in {} rounds", self.report, self.lost_bytes, self.rounds)
    }
}
