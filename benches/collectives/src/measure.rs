//! Running both sides of a case on the same input.

use anyhow::{Result, ensure};
use bytemuck::Pod;
use fastrand::Rng;
use wavekit::{Launch, Module, Stream};

use crate::case::{Case, Element, Peer};

/// Enough to fill any GPU many times over.
const THREADS: u32 = 1 << 22;

/// Enough that loading and storing take a few hundredths of the time, and few enough that float sums are exact.
const ROUNDS: u32 = 512;

const SAMPLES: usize = 5;

pub(crate) struct Sides {
    pub(crate) stream: Stream,
    pub(crate) ours: Module,
    pub(crate) peers: Module,
}

impl Sides {
    /// The median microseconds of our kernel and of each peer. It fails unless all give the same output.
    pub(crate) fn measure(&self, case: Case) -> Result<(f64, Vec<(Peer, f64)>)> {
        match case.element {
            Element::U32 => self.measure_on::<u32>(case),
            Element::U64 => self.measure_on::<u64>(case),
            Element::F32 => self.measure_on::<f32>(case),
        }
    }

    fn measure_on<T: Pod + From<u8> + PartialEq>(&self, case: Case) -> Result<(f64, Vec<(Peer, f64)>)> {
        let (stream, mut rng) = (&self.stream, Rng::with_seed(0));
        let tile: Vec<_> = (0..3 * 1024 * case.items).map(|_| T::from(rng.u8(..))).collect();
        let input = stream.upload(&tile.repeat(THREADS.div_ceil(3 * 1024) as usize))?;

        let run = |module: &Module, name: &str| -> Result<_> {
            let (kernel, mut output) = (module.kernel(name)?, stream.zeros::<T>(input.len())?);
            let shape = Launch::new(THREADS / case.threads(), case.threads());
            let mut sample = || {
                let start = stream.record()?;
                // SAFETY: both buffers have every thread's items.
                unsafe { stream.launch(&kernel, shape, (&input, &mut output, ROUNDS)) }?;
                stream.record()?.duration_since(&start)
            };
            sample()?;
            let mut times = (0..SAMPLES).map(|_| sample()).collect::<Result<Vec<_>, _>>()?;
            times.sort();
            // The input repeats, and so must the output.
            Ok((times[SAMPLES / 2].as_secs_f64() * 1e6, stream.download(output.slice(..tile.len())?)?))
        };

        let (time, ours) = run(&self.ours, &case.to_string())?;
        ensure!(ours[0] != T::zeroed() || ours[1] != T::zeroed(), "the output was not written");
        let mut peers = Vec::new();
        for peer in case.peers() {
            let (time, theirs) = run(&self.peers, &case.peer_kernel(&peer))?;
            ensure!(ours == theirs, "the output differs from that of {}", peer.algorithm);
            peers.push((peer, time));
        }
        Ok((time, peers))
    }
}
