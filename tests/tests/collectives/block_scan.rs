//! Reducing and scanning a block. The emulator also reports any race on shared memory.

use fastrand::Rng;
use wavekit::{DeviceSpec, Error, Launch};
use wavekit_tests::{Rig, on_each_device};

use crate::operators::{self, Bits};
use crate::oracle::{Place, segments};

const GROUP: &str = "block-scan";

fn check(rig: &Rig, kernel: &str, operator: &str, threads: usize, items: usize, shared_bytes: u32) {
    let (operator, tile, mut rng) = (operators::named(operator), threads * items, Rng::with_seed(threads as u64));
    let shape = Launch::new(1, threads as u32).shared_bytes(shared_bytes);
    for (rough, len) in [(false, 0), (true, tile - 1), (false, tile / 3), (true, tile + 1)] {
        let mut places = operator.places(tile, rough, &mut rng);
        // A tile without heads has a segment that crosses every wave.
        places.iter_mut().for_each(|place| (place.counts, place.head) = (true, place.head && len != 0));
        let input: Vec<_> = places.iter().map(Place::encode).collect();
        // SAFETY: every item has an element of each, and the shape has the shared memory.
        let output: Vec<[Bits; 9]> = unsafe { rig.map(kernel, shape, &input, tile, len as u32) };

        let (whole, first) = (operator.expect(&places, |_| true), operator.expect(&places, |index| index < len));
        let runs = segments(&places);
        let by_segment = runs.chunk_by(|a, b| a == b).scan(&places[..], |rest, run| rest.split_off(..run.len()));
        for (index, segment) in by_segment.flat_map(|run| operator.expect(run, |_| true)).enumerate() {
            let (total, exact) = (whole[index].total, |prefix| (!(rough && operator.rounds())).then_some(prefix));
            let for_leader = if index < items { total } else { places[0].initial };
            let totals = [total, for_leader, first[0].total, total, total].map(Some);
            let prefixes = [whole[index].inclusive, whole[index].exclusive, segment.inclusive, segment.exclusive];
            let context = || format!("{rig}, {threads} x {items}, first {len}, item {index}");
            operator.check(&output[index], &[&totals[..], &prefixes.map(exact)].concat(), context);
        }
    }
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn blocks_of_each_shape_work() {
    let shapes: [(_, &[_]); 6] = [
        ("sum_u32", &[(256, 1), (640, 1)]),
        ("sum_f32", &[(64, 8), (192, 2), (1024, 1)]),
        ("sum_u64", &[(256, 3)]),
        ("sum_f16", &[(128, 1)]),
        ("arg_max_f32", &[(128, 1)]),
        ("product", &[(192, 3), (576, 1)]),
    ];
    on_each_device(GROUP, |rig| {
        for (operator, shapes) in shapes {
            for &(threads, items) in shapes {
                check(rig, &format!("{operator}_{threads}x{items}"), operator, threads, items, 0);
            }
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn the_size_of_a_block_can_wait_for_the_launch() {
    on_each_device(GROUP, |rig| {
        for waves in [1, 2, 3, 8, 9, 15] {
            check(rig, "sum_f32_any", "sum_f32", (waves * rig.wave_size()) as usize, 1, 8192);
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn storage_can_be_claimed_in_a_loop() {
    let input: Vec<u32> = (0..256).map(|thread| thread * thread).collect();
    let round = |items: Vec<u32>, _| {
        let sum = items.iter().copied().fold(0, u32::wrapping_add);
        items.iter().map(|item| item ^ sum).collect()
    };
    on_each_device(GROUP, |rig| {
        // SAFETY: every thread has an element of each.
        let output: Vec<u32> = unsafe { rig.map("sum_rounds", Launch::new(1, 256), &input, 256, 5) };
        assert_eq!(output, (0..5).fold(input.clone(), round), "{rig}");
    });
}

/// On an emulator only, because a trap would end the work of the other tests on a GPU.
#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn storage_traps_in_a_block_of_another_size() {
    let rig = Rig::open(GROUP, DeviceSpec::Emulator(wavekit::Target::Gfx942));
    let (input, mut output) = (rig.stream().zeros::<u32>(256).unwrap(), rig.stream().zeros::<u32>(256).unwrap());
    // SAFETY: every thread has an element of each.
    let result = unsafe { rig.launch("sum_rounds", Launch::new(1, 128), (&input, &mut output, 1u32)) };
    assert!(matches!(result, Err(Error::Emulator { message, .. }) if message.contains("trap")));
}
