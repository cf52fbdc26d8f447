//! Criterion on the device's clock.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use wavekit::{Result, Stream};

/// One operation on one shape. Its benchmark is named `OPERATION/ROWSxROW_LEN`, which compare.py reads.
#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    /// The name that the peers also report it under.
    pub operation: &'a str,
    /// The number of rows.
    pub rows: usize,
    /// The number of elements in a row.
    pub row_len: usize,
    /// The least that the operation must read and write.
    pub bytes_moved: usize,
}

/// Times calls between events on a stream.
pub struct Timer {
    criterion: Criterion,
}

impl Timer {
    /// Brief measurements, as device times are steady. Criterion's command line can lengthen them.
    pub fn from_args() -> Self {
        let criterion = Criterion::default()
            .warm_up_time(Duration::from_millis(20))
            .measurement_time(Duration::from_millis(100))
            .sample_size(15)
            .nresamples(5000);
        Self { criterion: criterion.configure_from_args() }
    }

    /// Measures `call`, which queues its work on `stream`. A sample is a batch of calls queued back to back.
    ///
    /// # Panics
    ///
    /// If `call` or the device fails: criterion has no way to pass on an error.
    pub fn measure(&mut self, stream: &Stream, case: Case<'_>, mut call: impl FnMut() -> Result<()>) {
        let mut time_batch = |calls| {
            let start = stream.record()?;
            (0..calls).try_for_each(|_| call())?;
            stream.record()?.duration_since(&start)
        };

        let shape = BenchmarkId::from_parameter(format_args!("{}x{}", case.rows, case.row_len));
        self.criterion
            .benchmark_group(case.operation)
            .sampling_mode(SamplingMode::Flat)
            .throughput(Throughput::Bytes(case.bytes_moved as u64))
            .bench_function(shape, |bencher| {
                bencher.iter_custom(|calls| time_batch(calls).expect("a call that passed its check failed"));
            });
    }
}
