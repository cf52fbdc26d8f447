//! What a program waits for its first result on an NVIDIA GPU, by the host's clock.
//!
//! Run it with `CUDA_CACHE_DISABLE=1`, as on a machine that has never run wavekit.

use std::time::Instant;

use anyhow::{Result, ensure};

fn main() -> Result<()> {
    let mut keys: Vec<u32> = (0..1000).rev().collect();

    let start = Instant::now();
    let _context = cudarc::driver::CudaContext::new(0)?;
    println!("starting the driver and its context: {:.1?}", start.elapsed());

    let start = Instant::now();
    let stream = wavekit::Device::auto()?.stream()?;
    let mut buffer = stream.upload(&keys)?;
    stream.sort(&mut buffer).run()?;
    stream.read(&buffer, &mut keys)?;
    println!("opening the device and sorting 1,000 keys from the host: {:.1?}", start.elapsed());
    ensure!(keys.into_iter().eq(0..1000), "the keys are not sorted");
    Ok(())
}
