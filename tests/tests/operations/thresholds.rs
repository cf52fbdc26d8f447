//! A profile changes how a call is made, and never what it gives.

use std::collections::BTreeSet;
use std::fs;

use anyhow::Result;
use wavekit::{Buffer, Device, Op, Profile, Stream};
use wavekit_check::data::Kind;
use wavekit_check::router::Router;
use wavekit_check::{oracle, top_k};
use wavekit_tests::on_each_spec;

/// A call that some threshold decides.
#[derive(Clone, Copy, Debug)]
enum Call {
    /// The running sums of one row of floats.
    Scan {
        len: usize,
    },
    /// The argsort of one row by its lowest bits.
    Argsort {
        len: usize,
        bits: u32,
    },
    /// The sort of one row of floats alone, many of which tie.
    FloatSort {
        len: usize,
    },
    /// The argsort of segments of one length.
    Segments {
        count: usize,
        len: usize,
    },
    TopK {
        len: usize,
        k: usize,
    },
    /// The routing of Qwen3.
    Route {
        tokens: usize,
    },
}

/// Each threshold, with a call that its least and its greatest value make differently.
fn decided_calls() -> Vec<(String, Call)> {
    let mut calls = [
        ("fold_blocks", Call::Scan { len: 150_001 }),
        ("scan_prefetch_bytes", Call::Scan { len: 150_001 }),
        ("histogram_blocks", Call::Argsort { len: 20_001, bits: 8 }),
        ("radix_blocks", Call::Segments { count: 2, len: 9001 }),
        ("segment_blocks", Call::Segments { count: 300, len: 41 }),
        ("top_k_sort_len", Call::TopK { len: 201, k: 3 }),
        ("top_k_sort_share", Call::TopK { len: 1001, k: 1001 }),
        ("top_k_two_pass_short_percent", Call::TopK { len: 255, k: 3 }),
        ("top_k_two_pass_percent", Call::TopK { len: 4095, k: 30 }),
        ("top_k_two_pass_len", Call::TopK { len: 130_001, k: 40 }),
        ("top_k_two_pass_large_k_len", Call::TopK { len: 130_001, k: 1500 }),
        ("top_k_sample_filter_k", Call::TopK { len: 100_001, k: 800 }),
        ("top_k_sample_filter_k", Call::TopK { len: 140_001, k: 1 }),
        ("route_wide_tokens", Call::Route { tokens: 41 }),
    ]
    .map(|(name, call)| (name.into(), call))
    .to_vec();
    let merges = |bits| (format!("merge_passes_{bits}_bits"), Call::Argsort { len: 13_001, bits });
    calls.extend((8..=64).step_by(8).map(merges));
    calls
}

/// The operands of every call. They stay in place, so that only a threshold can change a call's fingerprint.
struct Operands {
    integers: (Vec<u64>, Buffer<u64>),
    floats: (Vec<f32>, Buffer<f32>),
    offsets: Buffer<u32>,
    values: Buffer<f32>,
    indices: Buffer<u32>,
}

/// What a call launched, and the bits of the floats that it wrote.
struct Outcome {
    fingerprint: u64,
    values: Vec<u32>,
}

impl Operands {
    const LEN: usize = 150_001;

    fn new(stream: &Stream, floats: Kind) -> Result<Self> {
        let (integers, floats) = (Kind::Bits.generate(Self::LEN, 0), floats.generate(Self::LEN, 0));
        Ok(Self {
            integers: (integers.clone(), stream.upload(&integers)?),
            floats: (floats.clone(), stream.upload(&floats)?),
            offsets: stream.zeros(Self::LEN)?,
            values: stream.zeros(Self::LEN)?,
            indices: stream.zeros(Self::LEN)?,
        })
    }

    /// Makes the call, and checks its outputs against an oracle.
    fn run(&mut self, stream: &Stream, call: Call) -> Result<Outcome> {
        macro_rules! run {
            ($call:expr) => {{
                let call = $call;
                let fingerprint = call.fingerprint()?;
                call.run()?;
                fingerprint
            }};
        }
        let Self { integers, floats, offsets, values, indices } = self;
        stream.write(&vec![0.5; Self::LEN], &mut *values)?;
        stream.write(&vec![u32::MAX; Self::LEN], &mut *indices)?;
        let fingerprint = match call {
            Call::Scan { len } => run!(stream.scan_into(floats.1.slice(..len)?, values.slice_mut(..len)?, Op::Sum)),
            Call::FloatSort { len } => run!(stream.sort_into(floats.1.slice(..len)?, values.slice_mut(..len)?)),
            Call::Argsort { len, bits } => {
                run!(stream.argsort(integers.1.slice(..len)?, indices.slice_mut(..len)?).bits(0..bits))
            }
            Call::Segments { count, len } => {
                let starts: Vec<_> = (0..=count).map(|segment| (segment * len) as u32).collect();
                stream.write(&starts, offsets.slice_mut(..=count)?)?;
                let argsort = stream.argsort(floats.1.slice(..count * len)?, indices.slice_mut(..count * len)?);
                run!(argsort.segments(offsets.slice(..=count)?))
            }
            Call::TopK { len, k } => {
                let top_k = stream.top_k(floats.1.slice(..len)?, k).sample_seed(0);
                run!(top_k.values(values.slice_mut(..k)?).indices(indices.slice_mut(..k)?))
            }
            Call::Route { tokens } => {
                let Router { experts, k, .. } = Router::QWEN3;
                let (weights, ids) = (values.slice_mut(..tokens * k)?, indices.slice_mut(..tokens * k)?);
                run!(Router::QWEN3.configure(stream.route(floats.1.slice(..tokens * experts)?, k, weights, ids)))
            }
        };
        let (values, indices) = (stream.download(&*values)?, stream.download(&*indices)?);
        check(call, &integers.0, &floats.0, &values, &indices)?;
        Ok(Outcome { fingerprint, values: bytemuck::cast_vec(values) })
    }
}

fn check(call: Call, integers: &[u64], floats: &[f32], values: &[f32], indices: &[u32]) -> Result<()> {
    match call {
        Call::Scan { len } => {
            let mut sum = 0.0;
            for (&float, &found) in floats[..len].iter().zip(values) {
                sum += f64::from(float);
                anyhow::ensure!(approx::abs_diff_eq!(sum, f64::from(found), epsilon = 0.01), "{found} is not {sum}");
            }
            Ok(())
        }
        Call::FloatSort { len } => {
            oracle::check_equivalent(&values[..len], &oracle::gather(floats, &oracle::argsort(&floats[..len], false)))
        }
        Call::Argsort { len, bits } => {
            let keys: Vec<_> = integers[..len].iter().map(|key| key << (64 - bits)).collect();
            oracle::check_identical(&indices[..len], &oracle::argsort(&keys, false))
        }
        Call::Segments { count, len } => {
            let expected = floats.chunks(len).take(count).flat_map(|segment| oracle::argsort(segment, false));
            oracle::check_identical(&indices[..count * len], &expected.collect::<Vec<_>>())
        }
        Call::TopK { len, k } => top_k::check_row(&floats[..len], k, false, Some(&values[..k]), Some(&indices[..k])),
        Call::Route { tokens } => (0..tokens).try_for_each(|token| {
            let Router { experts, k, .. } = Router::QWEN3;
            let logits: Vec<_> = floats[token * experts..][..experts].iter().map(|&logit| logit.into()).collect();
            Router::QWEN3.check(&logits, &[], &values[token * k..][..k], &indices[token * k..][..k]).map(drop)
        }),
    }
}

/// Makes a call with the least and with the greatest value of a threshold, each of which a file gives to the device.
fn at_both_ends(device: &Device, operands: &mut Operands, threshold: &str, call: Call) -> [Outcome; 2] {
    let (_, range) = Profile::ranges().find(|(name, _)| *name == threshold).unwrap();
    let folder = tempfile::tempdir().unwrap();
    [*range.start(), *range.end()].map(|value| {
        let path = folder.path().join("profile.toml");
        fs::write(&path, Profile::of(device).with(threshold, value).to_string()).unwrap();
        let stream = device.with_profile(path).unwrap().stream().unwrap();
        operands.run(&stream, call).unwrap_or_else(|error| panic!("{call:?} with {threshold} = {value}: {error:#}"))
    })
}

#[test]
fn every_threshold_changes_the_launches_and_not_the_result() {
    let tested: BTreeSet<_> = decided_calls().into_iter().map(|(name, _)| name).collect();
    assert_eq!(tested, Profile::ranges().map(|(name, _)| name.into()).collect());
    on_each_spec(|spec| {
        let device = Device::open(spec).unwrap();
        let stream = device.stream().unwrap();
        let mut operands = Operands::new(&stream, Kind::Normal).unwrap();
        stream.synchronize().unwrap();
        for (threshold, call) in decided_calls() {
            let [least, greatest] = at_both_ends(&device, &mut operands, &threshold, call);
            assert!(least.values == greatest.values, "{threshold} changes the bits of {call:?}");
            // A GPU has so many multiprocessors that even one block for each is more than these calls need.
            let may_be_capped = threshold.ends_with("_blocks") && !spec.to_string().starts_with("emu");
            assert!(may_be_capped || least.fingerprint != greatest.fingerprint, "{threshold} does not decide {call:?}");
        }
    });
}

#[test]
fn a_profile_leaves_the_order_among_zeros_and_nans_alone() {
    on_each_spec(|spec| {
        let device = Device::open(spec).unwrap();
        let stream = device.stream().unwrap();
        for kind in [Kind::SignedZeros, Kind::Nans] {
            let mut operands = Operands::new(&stream, kind).unwrap();
            stream.synchronize().unwrap();
            let [least, greatest] =
                at_both_ends(&device, &mut operands, "merge_passes_32_bits", Call::FloatSort { len: 30_001 });
            assert!(least.values == greatest.values, "{kind:?}");
        }
    });
}
