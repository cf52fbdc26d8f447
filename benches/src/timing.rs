//! Criterion on the device's clock. peers/cub/timing.cuh and peers/harness.py time in the same way.

use std::fmt;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use wavekit::{Buffer, DeviceSpec, Result, Stream};

use crate::Input;

/// A device may finish a call that is shorter than this before the host has queued the next.
const SHORT_CALL: Duration = Duration::from_micros(100);
/// So short calls are timed this many at once, queued while the device is still busy with copies.
const SHORT_BATCH: u32 = 32;
/// Those copies take about 2 ms at 4 TB/s.
const DELAY_COPIES: u32 = 32;
const DELAY_BYTES: usize = 1 << 27;

/// One operation on one input. Its benchmark is named `OPERATION/INPUT/ROWSxROW_LEN`, which compare.py reads.
#[derive(Clone, Debug)]
pub struct Case {
    /// The name that the peers also report it under.
    pub operation: String,
    /// The type of the keys and the name of the data, as in `f32 zipf`, if the operation is run on several.
    pub input: Option<String>,
    /// The number of rows.
    pub rows: usize,
    /// The number of elements in a row.
    pub row_len: usize,
    /// The least that the operation must read and write.
    pub bytes_moved: usize,
}

impl Case {
    /// An operation on `input` that moves so many bytes for each key.
    pub fn on<K>(operation: &str, input: &Input<K>, bytes_a_key: usize) -> Self {
        Self {
            operation: operation.into(),
            input: Some(format!("{} {}", input.key_type(), input.data)),
            rows: input.rows,
            row_len: input.row_len,
            bytes_moved: input.elements() * bytes_a_key,
        }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} x {}", self.operation, self.rows, self.row_len)?;
        self.input.iter().try_for_each(|input| write!(f, " {input}"))
    }
}

/// Times calls between events on a stream.
pub struct Timer {
    criterion: Criterion,
    /// The source and destination of the copies that delay short calls, once there has been one.
    delay: Option<[Buffer<u8>; 2]>,
}

impl Timer {
    /// Spends `time` on a case, which can be brief as device times are steady. Criterion's command line can change it.
    pub fn from_args(time: Duration) -> Self {
        let criterion =
            Criterion::default().warm_up_time(time / 5).measurement_time(time).sample_size(10).nresamples(1001);
        Self { criterion: criterion.configure_from_args(), delay: None }
    }

    /// Measures `call`, which queues its work on `stream`. A sample is a batch of calls queued back to back.
    ///
    /// # Panics
    ///
    /// If `call` or the device fails: criterion has no way to pass on an error.
    pub fn measure(&mut self, stream: &Stream, case: &Case, mut call: impl FnMut() -> Result<()>) {
        const FAILED: &str = "a call that passed its check failed";
        let is_emulated = matches!(stream.device().spec(), DeviceSpec::Emulator(_));
        let is_short = !is_emulated && time_batch(stream, 4, &mut call).expect(FAILED) < 4 * SHORT_CALL;
        let mut time = |iterations| {
            if !is_short {
                return time_batch(stream, iterations, &mut call);
            }
            let [from, to] = match &mut self.delay {
                Some(buffers) => buffers,
                none => none.insert([stream.zeros(DELAY_BYTES)?, stream.zeros(DELAY_BYTES)?]),
            };
            let mean_of_batch = |_| {
                (0..DELAY_COPIES).try_for_each(|_| stream.copy(&*from, &mut *to))?;
                // This call brings the input back into the cache.
                call()?;
                Ok(time_batch(stream, SHORT_BATCH.into(), &mut call)? / SHORT_BATCH)
            };
            (0..iterations).map(mean_of_batch).sum()
        };

        let shape = format!("{}x{}", case.rows, case.row_len);
        let id =
            case.input.as_ref().map_or(BenchmarkId::from_parameter(&shape), |input| BenchmarkId::new(input, &shape));
        self.criterion
            .benchmark_group(&case.operation)
            .sampling_mode(SamplingMode::Flat)
            .throughput(Throughput::Bytes(case.bytes_moved as u64))
            .bench_function(id, |bencher| bencher.iter_custom(|iterations| time(iterations).expect(FAILED)));
    }
}

fn time_batch(stream: &Stream, calls: u64, call: &mut impl FnMut() -> Result<()>) -> Result<Duration> {
    let start = stream.record()?;
    (0..calls).try_for_each(|_| call())?;
    stream.record()?.duration_since(&start)
}
