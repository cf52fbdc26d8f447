//! Sorting a group into an array, and merging two arrays.

use wavekit::Launch;
use wavekit_tests::{Rig, on_each_device};

use super::case::{Case, by_key, case, numeric};

const GROUP: &str = "arrays";
const THREADS: usize = 128;

/// An input, and the array of each group of `lanes`, which all of them must agree on.
fn group_arrays(rig: &Rig, case: &Case, lanes: usize) -> (Vec<u128>, Vec<u128>) {
    let input = case.input(THREADS, lanes as u64);
    let output = case.run(rig, THREADS, &input, lanes, 0);
    let agreed = |group: &[u128]| {
        assert!(group.chunks(lanes).all(|array| *array == group[..lanes]), "`{}`: {group:x?}", case.kernel);
        group[..lanes].to_vec()
    };
    (input, output.chunks(lanes * lanes).flat_map(agreed).collect())
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn every_lane_gets_its_groups_sorted_array() {
    let cases = [
        (1, case::<u32, 1>("array_u32_1", numeric)),
        (2, case::<u32, 1>("array_u32_2", numeric)),
        (4, case::<i8, 1>("array_i8_4_descending", numeric)),
        (8, case::<f32, 1>("array_f32_8_descending", numeric)),
        (16, case::<u32, 1>("array_u32_16", numeric)),
        (32, case::<u32, 1>("array_u32_32", numeric)),
        (4, case::<u128, 1>("array_u128_4", numeric)),
        (2, case::<(u32, u32), 1>("array_u32_u32_2", by_key)),
        (16, case::<(i32, u32), 1>("array_i32_u32_16_descending", by_key)),
    ];
    on_each_device(GROUP, |rig| {
        for (lanes, case) in &cases {
            let (input, arrays) = group_arrays(rig, case, *lanes);
            case.assert_sorted(&input, &arrays, *lanes);
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn the_argsort_is_stable() {
    let cases = [
        (2, case::<u32, 1>("argsort_u32_2", numeric)),
        (4, case::<u64, 1>("argsort_u64_4", numeric)),
        (8, case::<f32, 1>("argsort_f32_8_descending", numeric)),
        (16, case::<u16, 1>("argsort_u16_16", numeric)),
    ];
    on_each_device(GROUP, |rig| {
        for (lanes, case) in &cases {
            let (input, arrays) = group_arrays(rig, case, *lanes);
            for (keys, array) in input.chunks(*lanes).zip(arrays.chunks(*lanes)) {
                let mut expected: Vec<_> =
                    keys.iter().zip(0..).map(|(key, lane)| key | lane << case.key_bits).collect();
                case.sort(&mut expected);
                assert_eq!(array, expected, "`{}`", case.kernel);
            }
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn another_wave_reads_the_arrays_from_shared_memory() {
    let cases = [
        (2, case::<u32, 1>("shared_u32_2", numeric)),
        (4, case::<(u32, u32), 1>("shared_u32_u32_4", by_key)),
        (8, case::<i8, 1>("shared_i8_8_descending", numeric)),
        (16, case::<u32, 1>("shared_u32_16", numeric)),
    ];
    on_each_device(GROUP, |rig| {
        for (lanes, case) in &cases {
            let (input, mut arrays) = group_arrays(rig, case, *lanes);
            arrays.chunks_mut(THREADS).for_each(|block| block.rotate_left(THREADS / 2));
            case.assert_sorted(&input, &arrays, *lanes);
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn two_sorted_arrays_are_merged() {
    let cases = [
        (1, 1, case::<u32, 1>("merge_u32_1_1", numeric)),
        (8, 8, case::<u32, 1>("merge_u32_8_8", numeric)),
        (0, 3, case::<u32, 1>("merge_u32_0_3", numeric)),
        (2, 2, case::<f32, 1>("merge_f32_2_2_descending", numeric)),
        (4, 4, case::<(u32, u32), 1>("merge_u32_u32_4_4", by_key)),
        (3, 10, case::<(i32, u32), 1>("merge_i32_u32_3_10_descending", by_key)),
    ];
    on_each_device(GROUP, |rig| {
        for (first, second, case) in &cases {
            let len = first + second;
            let mut input = case.input(THREADS * len, 0);
            for items in input.chunks_mut(len) {
                case.sort(&mut items[..*first]);
                case.sort(&mut items[*first..]);
            }
            // SAFETY: every thread has both its arrays, and room for their merge.
            let output = unsafe { rig.map(case.kernel, Launch::new(3, THREADS as u32), &input, input.len(), 0) };
            case.assert_sorted(&input, &output, len);
        }
    });
}
