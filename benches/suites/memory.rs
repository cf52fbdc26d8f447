//! What memory costs on an NVIDIA GPU, by the host's clock: transfers, allocations, and stalls beside a busy stream.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use cudarc::driver::CudaContext;
use wavekit::{Device, DeviceSpec, Op, Stream};

const GIB: usize = 1 << 30;

fn main() -> Result<()> {
    let device = Device::open(DeviceSpec::Cuda(0))?;
    println!("{device}");
    println!("loading every kernel: {:.1?}", time(|| Ok(device.load_kernels()?))?);
    stalls(&device)?;
    allocations(&device.stream()?)?;
    growing_scratch(&device)?;
    [GIB / 16, GIB].into_iter().try_for_each(|bytes| transfers(&device.stream()?, bytes))
}

fn time<T>(work: impl FnOnce() -> Result<T>) -> Result<Duration> {
    let start = Instant::now();
    let result = work()?;
    let elapsed = start.elapsed();
    drop(black_box(result));
    Ok(elapsed)
}

fn median<T>(mut work: impl FnMut() -> Result<T>) -> Result<Duration> {
    let mut times = (0..7).map(|_| time(&mut work)).collect::<Result<Vec<_>>>()?;
    times.sort();
    Ok(times[3])
}

/// Times each call while another stream has about 200 ms of copies to make.
fn stalls(device: &Device) -> Result<()> {
    let (stream, busy) = (device.stream()?, device.stream()?);
    let (from, mut to) = (busy.zeros::<u8>(4 * GIB)?, busy.zeros(4 * GIB)?);
    let mut beside = |name: &str, call: &mut dyn FnMut() -> wavekit::Result<()>| -> Result<()> {
        (0..70).try_for_each(|_| busy.copy(&from, &mut to))?;
        let (taken, left) = (time(|| Ok(call()?))?, time(|| Ok(busy.synchronize()?))?);
        println!("{name}: {taken:.1?}, and the other stream ran for {left:.0?} more");
        Ok(())
    };
    let (mut keys, mut best) = (stream.zeros::<f32>(1 << 24)?, stream.zeros(64)?);
    let mut buffer = Some(stream.zeros::<u8>(GIB)?);
    beside("dropping a buffer", &mut || {
        drop(buffer.take());
        Ok(())
    })?;
    beside("a first top-k", &mut || stream.top_k(&keys, 64).indices(&mut best).run())?;
    beside("a first scan", &mut || stream.scan(&mut keys, Op::Sum).run())?;
    beside("a first sort", &mut || stream.sort(&mut keys).run())?;
    beside("outgrowing scratch, and waiting for the stream", &mut || {
        stream.reserve_scratch(GIB).and_then(|()| stream.synchronize())
    })
}

fn allocations(stream: &Stream) -> Result<()> {
    let repeated = |call: &mut dyn FnMut() -> wavekit::Result<()>| {
        median(|| Ok((0..1000).try_for_each(|_| call()).and(stream.synchronize())?)).map(|all| all / 1000)
    };
    let mut keys = stream.zeros::<u32>(32)?;
    println!("allocating, zeroing and dropping 4 KiB: {:.2?}", repeated(&mut || stream.zeros::<u8>(4096).map(drop))?);
    println!("sorting 32 keys: {:.2?}", repeated(&mut || stream.sort(&mut keys).run())?);
    Ok(())
}

/// 2,000 sorts that each need slightly more scratch than the last, with the host waiting only for events.
fn growing_scratch(device: &Device) -> Result<()> {
    let (stream, len) = (device.stream()?, |call: usize| (1 << 24) + 1024 * call);
    let mut keys = stream.zeros::<u32>(len(2000))?;
    device.trim()?;
    let unallocated = || device.memory().map(|memory| memory.free - memory.pooled);
    let (before, mut worst) = (unallocated()?, 0f64);
    for call in 0..2000 {
        let sort = stream.sort(keys.slice_mut(..len(call))?);
        let need = sort.scratch_bytes()?;
        sort.run()?;
        stream.record()?.synchronize()?;
        worst = worst.max(before.saturating_sub(unallocated()?) as f64 / need as f64);
    }
    println!("memory allocated for growing scratch: at most {worst:.2} times the need");
    Ok(())
}

fn transfers(stream: &Stream, bytes: usize) -> Result<()> {
    let data: Vec<u64> = (0..bytes as u64 / 8).collect();
    let (mut buffer, mut back) = (stream.upload(&data)?, vec![1; data.len()]);

    let context = CudaContext::new(0)?;
    let cuda = context.new_stream()?;
    // SAFETY: the copies below treat it as plain bytes, whatever they are.
    let (mut pinned, mut theirs) = (unsafe { context.alloc_pinned::<u8>(bytes) }?, cuda.alloc_zeros::<u8>(bytes)?);
    let times = [
        ("pinned, to the device", median(|| Ok(cuda.memcpy_htod(&pinned, &mut theirs).and(cuda.synchronize())?))?),
        ("upload", median(|| Ok(stream.upload(&data)?))?),
        ("write", median(|| Ok(stream.write(&data, &mut buffer)?))?),
        ("pinned, to the host", median(|| Ok(cuda.memcpy_dtoh(&theirs, &mut pinned).and(cuda.synchronize())?))?),
        ("read", median(|| Ok(stream.read(&buffer, &mut back)?))?),
        ("download", median(|| Ok(stream.download(&buffer)?))?),
    ];
    for (name, time) in times {
        println!("{} MiB, {name}: {:.1} GB/s", bytes >> 20, bytes as f64 / time.as_secs_f64() / 1e9);
    }
    ensure!(back == data && stream.download(&buffer)? == data, "a transfer changed the data");
    Ok(())
}
