//! The built-in sorts against `std`, on every target.

use std::collections::BTreeSet;

use half::f16;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use wavekit::{Device, DeviceSpec, Key, Sort, Stream, Target};
use wavekit_check::data::Kind;
use wavekit_check::sort::{Form, Place, SortCase};
use wavekit_check::{Case, Cut, Effort, Element, KeyType, Layout, Plan, oracle, suite};
use wavekit_shared::abi::{Family, Symbol, sort as abi};
use wavekit_tests::{is_exhaustive, on_each_spec, stream, thinned};

/// The families of the kernels that a sort launches, each named once.
fn families(sort: &Sort) -> Vec<&'static str> {
    let mut families: Vec<_> = sort.kernels().unwrap().iter().map(|kernel| kernel.family).collect();
    families.dedup();
    families
}

/// Sorts keys with indices and alone, which are different kernels, in one direction. It returns the last kernel of each sort.
#[track_caller]
pub(crate) fn check<K: Key + Element>(
    stream: &Stream,
    data: &[K],
    len: usize,
    descending: bool,
) -> [&'static Symbol; 2] {
    let order: Vec<_> = data.chunks(len).map(|row| oracle::argsort(row, descending)).collect();
    let expected: Vec<_> = data.chunks(len).zip(&order).map(|(row, order)| oracle::gather(row, order)).collect();
    let what = format!("{} rows of {len}, descending {descending}", std::any::type_name::<K>());
    let run = |sort: Sort| {
        let sort = if descending { sort.descending() } else { sort }.row_len(len);
        let last = sort.kernels().expect(&what).pop().expect(&what);
        sort.run().map(|()| last).expect(&what)
    };

    let mut keys = stream.upload(data).unwrap();
    let (mut sorted, mut indices) = (stream.zeros(data.len()).unwrap(), stream.zeros(data.len()).unwrap());
    let kernels = [run(stream.sort_into(&keys, &mut sorted).indices(&mut indices)), run(stream.sort(&mut keys))];
    oracle::check_rows(&stream.download(&indices).unwrap(), order, oracle::check_identical).expect(&what);
    oracle::check_rows(&stream.download(&sorted).unwrap(), expected.clone(), oracle::check_identical).expect(&what);
    oracle::check_rows(&stream.download(&keys).unwrap(), expected, oracle::check_equivalent).expect(&what);
    kernels
}

#[test]
fn the_selftest_passes() {
    on_each_spec(|spec| {
        let device = Device::open(spec).unwrap();
        let seed = Target::AMD.iter().position(|&target| target == device.target()).unwrap_or(0) as u64;
        // The cases go round the forms and the types, and a step of 7 falls on each of those in turn.
        let cases = Vec::from_iter(thinned(Plan::new(&device, Effort::Full, seed).cases(), 7));
        let report = suite::run(&device, &cases, 1, |_| ()).unwrap();
        assert!(report.passed(), "{report}");
    });
}

fn names<F: Family>() -> impl Iterator<Item = &'static str> {
    F::ENTRIES.iter().map(|entry| entry.symbol.name)
}

/// The selftest draws kinds at random. Here each meets each method: whole and partial tiles, a wave's rows and a block's.
#[test]
fn every_kind_of_data_sorts_by_every_method() {
    on_each_spec(|spec| {
        let stream = stream(spec);
        for (seed, kind) in (0..).zip(Kind::ALL) {
            let mut taken = Vec::<&Symbol>::new();
            for len in [9, 16, 28, 33, 100, 120, 256, 300, 512, 1023, 2049, 4096] {
                let count = 4096 / len * len + len;
                taken.extend(check(&stream, &kind.generate::<f32>(count, seed), len, seed % 2 == 0));
                check(&stream, &kind.generate::<i32>(count, seed), len, seed % 2 == 1);
            }
            check(&stream, &kind.generate::<f16>(2048, seed), 512, seed % 2 == 0);
            taken.extend(check(&stream, &kind.generate::<f64>(2048, seed), 1024, seed % 2 == 1));

            let declared = names::<abi::Keys>().chain(names::<abi::Stable>()).collect();
            assert_eq!(taken.iter().map(|kernel| kernel.name).collect::<BTreeSet<_>>(), declared);
        }
    });
}

/// The last wave of short rows may end within a vector, and rows that are apart or unaligned take other kernels.
#[test]
fn short_rows_of_every_length_sort_in_any_layout() {
    on_each_spec(|spec| {
        let (stream, mut rng) = (stream(spec), fastrand::Rng::with_seed(1));
        for len in 1..=260 {
            let [in_place, separate] = [Place::InPlace, Place::Separate].map(Some);
            let mut layout = || Layout { offset: usize::from(rng.u8(..12) == 0), gap: usize::from(rng.u8(..12) == 0) };
            let (input, output) = (layout(), layout());
            let case = SortCase {
                form: Form { keys: in_place, indices: false, values: None, wide_values: false },
                key_type: KeyType::BY_WIDTH[rng.usize(..4)][0],
                cut: Cut::Rows { rows: rng.usize(1..=3000 / len), len },
                descending: rng.bool(),
                bits: None,
                input,
                output,
                kind: Kind::ALL[rng.usize(..Kind::ALL.len())],
                seed: rng.u64(..),
            };
            let pairs = Form { keys: separate, indices: true, values: in_place, wide_values: rng.bool() };
            for case in [case, SortCase { form: pairs, ..case }] {
                case.run(&stream).unwrap_or_else(|error| panic!("{case}: {error:#}"));
            }
        }
    });
}

/// How long a row a block holds depends on the kernel and on the device's shared memory.
#[test]
fn the_longest_rows_of_a_block_sort() {
    let sort_long_rows = |spec| {
        let stream = stream(spec);
        for (seed, len) in (0..).zip([8193, 16_384, 16_385, 22_528, 24_576, 24_577, 32_769]) {
            let kind = [Kind::Normal, Kind::Clustered][seed as usize % 2];
            check(&stream, &kind.generate::<f32>(2 * len, seed), len, seed % 3 == 0);
        }
    };
    on_each_spec(sort_long_rows);
    // No other emulated target has the shared memory for the largest blocks.
    if !is_exhaustive() {
        sort_long_rows(DeviceSpec::Emulator(Target::Gfx950));
    }
}

/// Runs that tie throughout, that do not overlap and that interleave, with a last one that is short, whole or alone.
#[test]
fn every_kind_of_data_is_merged() {
    // A block of gfx950 holds most of these rows.
    let targets = Target::AMD.iter().filter(|&&target| target != Target::Gfx950);
    let assert_merged = |kernels: [&Symbol; 2]| assert_eq!(kernels.map(|kernel| kernel.family), ["Merge"; 2]);
    for ((seed, kind), &target) in (0..).zip(Kind::ALL).zip(targets.cycle()) {
        let stream = stream(DeviceSpec::Emulator(target));
        for len in [8193, 12_289, 16_385, 32_768] {
            assert_merged(check(&stream, &kind.generate::<f32>(2 * len, seed), len, seed % 2 == 0));
        }
        assert_merged(check(&stream, &kind.generate::<i64>(24_577, seed), 24_577, seed % 2 == 1));
        assert_merged(check(&stream, &kind.generate::<f16>(16_383, seed), 16_383, seed % 2 == 1));
    }
}

/// Each row is a little too long to be merged, which is less for narrower keys.
#[test]
fn every_kind_of_data_is_radix_sorted() {
    let assert_swept = |kernels: [&Symbol; 2]| assert_eq!(kernels.map(|kernel| kernel.family), ["Onesweep"; 2]);
    for ((seed, kind), &target) in (0..).zip(Kind::ALL).zip(Target::AMD.iter().cycle()) {
        let stream = stream(DeviceSpec::Emulator(target));
        assert_swept(match seed % 2 {
            0 => check(&stream, &kind.generate::<f32>(47_105, seed), 47_105, seed % 4 == 0),
            _ => check(&stream, &kind.generate::<f16>(30_721, seed), 30_721, seed % 4 == 1),
        });
    }
}

#[test]
fn each_method_takes_over_where_the_last_one_ends() -> wavekit::Result<()> {
    let stream = stream(DeviceSpec::Emulator(Target::Gfx942));
    let (mut keys, offsets) = (stream.zeros::<u32>(40_000)?, stream.zeros::<u32>(3)?);
    let swept = ["Histogram", "Onesweep"];
    for (len, expected) in
        [(8192, &["Keys"][..]), (8193, &["Keys", "Merge"]), (32_768, &["Keys", "Merge"]), (32_769, &swept)]
    {
        assert_eq!(families(&stream.sort(keys.slice_mut(..len)?)), expected, "{len}");
    }
    let binned = ["Count", "Bin", "SegmentedKeys"];
    assert_eq!(families(&stream.sort(keys.slice_mut(..8192)?).segments(&offsets)), binned);
    assert_eq!(families(&stream.sort(keys.slice_mut(..8193)?).segments(&offsets)), [&binned[..], &swept].concat());
    Ok(())
}

/// Evenly spread keys in a seeded order, of which those from `start` on differ only in their last bits.
fn with_cluster(len: usize, start: usize, size: usize) -> Vec<u32> {
    let step = u32::MAX / len as u32;
    let key = |at: usize| {
        if (start..start + size).contains(&at) { start as u32 * step + at as u32 % 64 } else { at as u32 * step }
    };
    let mut keys: Vec<_> = (0..len).map(key).collect();
    fastrand::Rng::with_seed((start * size) as u64).shuffle(&mut keys);
    keys
}

/// A cluster of 2 is a lone tie, and larger ones take the odd-even fix-up. From 17 or so they overflow a bucket, and then
/// outlast the fix-up. Each lies across every place in a thread, and across two threads, two waves and the end of the row.
#[test]
fn clusters_of_every_size_sort_wherever_they_lie() {
    on_each_spec(|spec| {
        let stream = stream(spec);
        for size in [2, 3, 15, 16, 17, 18, 33, 60] {
            let starts = |len: usize| (0..34).chain([len / 2 - size / 2, len - size]);
            for len in [100, 128, 150, 500] {
                let keys: Vec<_> = starts(len).flat_map(|start| with_cluster(len, start, size)).collect();
                check(&stream, &keys, len, false);
            }
            for start in [1023, 2047, 2048 - size / 2, 4096 - size] {
                check(&stream, &with_cluster(4096, start, size), 4096, false);
            }
        }
    });
}

/// The range of a row's values overflows, underflows, or is tiny beside the values themselves.
#[test]
fn rows_sort_at_every_scale() {
    on_each_spec(|spec| {
        let stream = stream(spec);
        let unit = Kind::Uniform.generate::<f32>(2048, 0);
        let ranges =
            [(f32::MIN, f32::MAX), (0.0, f32::MAX), (-1e-42, 1e-42), (0.0, 2e-29), (1e9, 1.0001e9), (-0.0, 0.0)];
        for (descending, (low, high)) in [false, true].into_iter().flat_map(|way| ranges.map(|range| (way, range))) {
            let keys: Vec<f32> = unit.iter().map(|at| low * (1.0 - at) + high * at).collect();
            check(&stream, &keys, 1024, descending);
        }
    });
}

#[test]
fn padding_never_displaces_the_greatest_or_the_least_key() {
    on_each_spec(|spec| {
        let stream = stream(spec);
        for (len, descending) in [3, 9, 33, 41, 61, 257, 3000].into_iter().flat_map(|len| [(len, false), (len, true)]) {
            check(&stream, &Kind::Extremes.generate::<u8>(2 * len, 1), len, descending);
            check(&stream, &Kind::Extremes.generate::<u32>(2 * len, 2), len, descending);
            check(&stream, &Kind::Extremes.generate::<i64>(2 * len, 3), len, descending);
            check(&stream, &vec![u32::MAX; len], len, descending);
        }
    });
}

/// So far apart that offsets within one block would not fit 32 bits.
#[test]
fn rows_may_be_gigabytes_apart() {
    let stream = stream(DeviceSpec::Emulator(Target::Gfx942));
    let stride = (1 << 31) + 5;
    let mut keys = stream.zeros::<u8>(2 * stride + 3).unwrap();
    for (row, data) in [[3, 1, 2], [6, 5, 4], [8, 9, 7]].iter().enumerate() {
        stream.write(data, keys.slice_mut(row * stride..row * stride + 3).unwrap()).unwrap();
    }
    let mut sorted = stream.zeros(9).unwrap();
    stream.sort_into(&keys, &mut sorted).row_len(3).stride(stride).run().unwrap();
    assert_eq!(stream.download(&sorted).unwrap(), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// Few significant bits at either end of the key make ties of every density.
    #[test]
    fn keys_with_any_bits_sort(
        target in prop::sample::select(Target::AMD),
        len in prop_oneof![1..64usize, 64..1100usize, 1100..=8192usize],
        rows in 1..4usize,
        (high, low) in (0..32u32, 0..32u32),
        (descending, seed) in any::<(bool, u64)>(),
    ) {
        let stream = stream(DeviceSpec::Emulator(target));
        let bits = Kind::Bits.generate::<u64>(rows * len, seed);
        let wide: Vec<_> = bits.iter().map(|bits| bits & !(u64::MAX >> high & u64::MAX << low)).collect();
        let narrow: Vec<_> = wide.iter().map(|bits| f32::from_bits((bits >> 32 | bits) as u32)).collect();
        check(&stream, &wide, len, descending);
        check(&stream, &narrow, len, descending);
    }
}
