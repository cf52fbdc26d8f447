//! Sorts across a wave, at every length of run.

use fastrand::Rng;
use half::{bf16, f16};
use wavekit::{DeviceSpec, Launch};
use wavekit_tests::{Rig, on_each_device};

use super::case::{Case, by_key, case, numeric, powers};

const GROUP: &str = "wave-sort";
const THREADS: usize = 128;

/// Calls `check` with an input for each length of run from `least` up to a wave's items.
fn each_length(rig: &Rig, case: &Case, least: usize, check: impl Fn(Vec<u128>, usize)) {
    for len in powers(least, rig.wave_size() as usize * case.items) {
        check(case.input(THREADS * case.items, len as u64), len);
    }
}

fn sorts(rig: &Rig, cases: &[Case], least: impl Fn(&Case) -> usize) {
    for case in cases {
        each_length(rig, case, least(case), |input, len| {
            case.assert_sorted(&input, &case.run(rig, THREADS, &input, 1, len), len);
        });
    }
}

fn integers() -> [Case; 10] {
    [
        case::<u8, 4>("u8_x4", numeric),
        case::<i8, 1>("i8_x1_descending", numeric),
        case::<u16, 1>("u16_x1", numeric),
        case::<i16, 2>("i16_x2_descending", numeric),
        case::<u32, 1>("u32_x1", numeric),
        case::<u32, 2>("u32_x2_descending", numeric),
        case::<i32, 1>("i32_x1_descending", numeric),
        case::<i32, 16>("i32_x16", numeric),
        case::<u64, 1>("u64_x1", numeric),
        case::<i64, 2>("i64_x2_descending", numeric),
    ]
}

/// The two shapes that each stage is built in.
fn stages([keys, pairs]: [&'static str; 2]) -> [Case; 2] {
    [case::<u32, 1>(keys, numeric), case::<(i32, u32), 4>(pairs, by_key)]
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn integers_are_sorted() {
    on_each_device(GROUP, |rig| sorts(rig, &integers(), |_| 1));
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn floats_are_sorted_with_nan_greatest() {
    let cases = [
        case::<f16, 2>("f16_x2", numeric),
        case::<bf16, 1>("bf16_x1_descending", numeric),
        case::<f32, 1>("f32_x1_descending", numeric),
        case::<f32, 4>("f32_x4", numeric),
        case::<f64, 2>("f64_x2", numeric),
    ];
    on_each_device(GROUP, |rig| sorts(rig, &cases, |_| 1));
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn values_stay_with_their_keys() {
    let cases = [
        case::<(u8, u16), 2>("u8_u16_x2", by_key),
        case::<(u32, u32), 1>("u32_u32_x1", by_key),
        case::<(i32, u32), 4>("i32_u32_x4_descending", by_key),
        case::<(u64, u64), 2>("u64_u64_x2", by_key),
    ];
    on_each_device(GROUP, |rig| sorts(rig, &cases, |_| 1));
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn orders_can_be_the_users_own() {
    let cases = [
        case::<u128, 1>("u128_x1", numeric),
        case::<u32, 2>("by_ones_x2", |a, b| a.count_ones().cmp(&b.count_ones())),
        case::<u32, 4>("low_half_first_x4", |a, b| (a as u16, a).cmp(&(b as u16, b))),
    ];
    on_each_device(GROUP, |rig| sorts(rig, &cases, |_| 1));
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn each_group_can_have_its_own_direction() {
    let case = case::<u32, 1>("alternately_x1", numeric);
    on_each_device(GROUP, |rig| {
        each_length(rig, &case, 1, |input, len| {
            let mut output = case.run(rig, THREADS, &input, 1, len);
            output.chunks_mut(len).skip(1).step_by(2).for_each(<[_]>::reverse);
            case.assert_sorted(&input, &output, len);
        });
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn constant_widths_are_sorted() {
    let cases = [
        case::<u32, 1>("fixed_u32_x1", numeric),
        case::<i32, 2>("fixed_i32_x2_descending", numeric),
        case::<(u32, u32), 1>("fixed_u32_u32_x1", by_key),
    ];
    on_each_device(GROUP, |rig| sorts(rig, &cases, |case| case.items));
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn a_length_beyond_the_wave_sorts_the_wave() {
    let case = case::<u32, 2>("u32_x2_descending", numeric);
    let input = case.input(2 * THREADS, 0);
    on_each_device(GROUP, |rig| {
        case.assert_sorted(&input, &case.run(rig, THREADS, &input, 1, 1 << 31), 2 * rig.wave_size() as usize);
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn the_build_stage_leaves_runs_rising_then_falling() {
    on_each_device(GROUP, |rig| {
        for case in stages(["build_u32_x1", "build_i32_u32_x4_descending"]) {
            each_length(rig, &case, 1, |input, len| {
                let (mut output, half) = (case.run(rig, THREADS, &input, 1, len), len.div_ceil(2));
                output.chunks_mut(len).for_each(|run| run[half..].reverse());
                case.assert_sorted(&input, &output, half);
            });
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn the_combine_stage_sorts_any_bitonic_run() {
    on_each_device(GROUP, |rig| {
        for case in stages(["combine_u32_x1", "combine_i32_u32_x4_descending"]) {
            each_length(rig, &case, 1, |mut input, len| {
                let mut rng = Rng::with_seed(len as u64);
                for run in input.chunks_mut(len) {
                    let (rising, falling) = run.split_at_mut(rng.usize(..=len));
                    case.sort(rising);
                    case.sort(falling);
                    falling.reverse();
                    run.rotate_left(rng.usize(..len));
                }
                case.assert_sorted(&input, &case.run(rig, THREADS, &input, 1, len), len);
            });
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn sorted_halves_are_merged() {
    on_each_device(GROUP, |rig| {
        for case in stages(["merge_u32_x1", "merge_i32_u32_x4_descending"]) {
            each_length(rig, &case, 1, |mut input, len| {
                input.chunks_mut(len.div_ceil(2)).for_each(|half| case.sort(half));
                case.assert_sorted(&input, &case.run(rig, THREADS, &input, 1, len), len);
            });
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn an_impossible_width_traps_on_the_emulator() {
    let rig = Rig::open(GROUP, DeviceSpec::Emulator(wavekit::Target::Gfx942));
    let (input, mut output) = (rig.stream().zeros::<u128>(64).unwrap(), rig.stream().zeros::<u128>(64).unwrap());
    for kernel in ["alternately_x1", "build_u32_x1", "combine_u32_x1", "merge_u32_x1"] {
        for lanes in [0u32, 3, 128] {
            // SAFETY: every thread has one item.
            let result = unsafe { rig.launch(kernel, Launch::new(1, 64), (&input, &mut output, lanes)) };
            assert!(result.is_err_and(|error| error.to_string().contains("trap")), "`{kernel}` took {lanes} lanes");
        }
    }
}
