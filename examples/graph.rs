//! Capturing a sort, a top-k and a scan of `cudarc`'s slices in a CUDA graph, and replaying it on new keys.

use cudarc::driver::CudaContext;
use cudarc::driver::sys::{CUgraphInstantiate_flags, CUstreamCaptureMode};
use wavekit::{CudarcStream, Op};

const LEN: usize = 1 << 20;
const K: usize = 3000;

fn main() -> anyhow::Result<()> {
    let context = CudaContext::new(0)?;
    // SAFETY: there is only one stream. A graph cannot wait for the events by which `cudarc` orders several.
    unsafe { context.disable_event_tracking() };
    let cuda = context.new_stream()?;
    let stream = CudarcStream::new(&cuda)?;
    let zeros = |len| cuda.alloc_zeros::<u32>(len);
    let (mut keys, mut sorted, mut best, mut sums) = (zeros(LEN)?, zeros(LEN)?, zeros(K)?, zeros(LEN)?);

    let bytes = stream.scope(|lent| -> wavekit::Result<usize> {
        let keys = lent.slice(&keys)?;
        let sort = stream.sort_into(keys, lent.slice_mut(&mut sorted)?).scratch_bytes()?;
        let top_k = stream.top_k(keys, K).values(lent.slice_mut(&mut best)?).scratch_bytes()?;
        Ok(sort.max(top_k).max(stream.scan_into(keys, lent.slice_mut(&mut sums)?, Op::Sum).scratch_bytes()?))
    })?;
    let mut scratch = cuda.alloc_zeros::<u8>(bytes)?;

    cuda.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL)?;
    stream.scope(|lent| {
        let (keys, mut scratch) = (lent.slice(&keys)?, lent.slice_mut(&mut scratch)?);
        // SAFETY: no other stream has the scratch, and all this memory outlives the graph.
        unsafe {
            stream.sort_into(keys, lent.slice_mut(&mut sorted)?).scratch(&mut scratch).run()?;
            stream.top_k(keys, K).values(lent.slice_mut(&mut best)?).scratch(&mut scratch).run()?;
            stream.scan_into(keys, lent.slice_mut(&mut sums)?, Op::Sum).scratch(&mut scratch).run()
        }
    })?;
    let flags = CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;
    let graph = cuda.end_capture(flags)?.expect("the graph has work");

    for seed in 0..3 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut expected: Vec<u32> = (0..LEN).map(|_| rng.u32(..)).collect();
        cuda.memcpy_htod(&expected, &mut keys)?;
        graph.launch()?;

        let running = expected.iter().scan(0u32, |sum, &key| {
            *sum = sum.wrapping_add(key);
            Some(*sum)
        });
        assert!(running.eq(cuda.clone_dtoh(&sums)?));
        expected.sort_unstable();
        assert!(cuda.clone_dtoh(&sorted)? == expected);
        assert!(cuda.clone_dtoh(&best)?.iter().eq(expected.iter().rev().take(K)));
        println!("replay {seed} sorted, ranked and scanned {LEN} keys");
    }
    Ok(())
}
