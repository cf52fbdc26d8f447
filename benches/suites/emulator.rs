//! The emulator's own speed: wall time to sort a million keys in rows of 256 on an emulated gfx942.

use anyhow::{Context, Result};
use criterion::{Criterion, SamplingMode, Throughput};
use wavekit::{Buffer, Device, DeviceSpec, Target};
use wavekit_benches::{Data, Sorted};
use wavekit_check::Distribution;

const KEYS: usize = 1 << 20;
const ROW_LEN: usize = 256;

fn main() -> Result<()> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let stream = Device::open(DeviceSpec::Emulator(Target::Gfx942))?.stream()?;

    let keys = Data::Drawn(Distribution::Uniform).input::<f32>(KEYS / ROW_LEN, ROW_LEN).context("there are no keys")?;
    let (input, mut sorted) = (stream.upload(&keys.sample)?, stream.upload(&vec![f32::NAN; KEYS])?);
    let sort = |sorted: &mut Buffer<f32>| {
        stream.sort_into(&input, sorted).row_len(ROW_LEN).run()?;
        stream.synchronize()
    };
    sort(&mut sorted)?;
    Sorted::new(&keys).check_keys(&stream.download(&sorted)?)?;

    criterion
        .benchmark_group("emulator")
        .sampling_mode(SamplingMode::Flat)
        .throughput(Throughput::Elements(KEYS as u64))
        .bench_function("sort", |bencher| {
            bencher.iter(|| sort(&mut sorted).expect("a call that passed its check failed"));
        });
    Ok(())
}
