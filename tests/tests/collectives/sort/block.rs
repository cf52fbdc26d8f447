//! Sorts across blocks of 64 to 1,024 threads.

use wavekit::{DeviceSpec, Launch, Target};
use wavekit_kernels::block::Tile;
use wavekit_tests::{Rig, on_each_device};

use super::case::{Case, by_key, case, numeric, powers};

const GROUP: &str = "block-sort";

/// Sorts runs of every length that divides a block, in the largest block, the smallest, and one of three times 128.
fn sorts_runs(cases: &[Case]) {
    on_each_device(GROUP, |rig| {
        for case in cases {
            for (threads, least, most) in [(64, 1, 64), (384, 64 * case.items, 128), (1024, 256 * case.items, 1024)] {
                for len in powers(least, most * case.items) {
                    let input = case.input(threads * case.items, len as u64);
                    case.assert_sorted(&input, &case.run(rig, threads, &input, 1, len), len);
                }
            }
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn whole_blocks_are_sorted() {
    let cases = [
        (64, case::<u32, 2>("u32_64x2", numeric)),
        (128, case::<(i32, u32), 1>("i32_u32_128x1_descending", by_key)),
        (256, case::<i32, 8>("i32_256x8_descending", numeric)),
        (256, case::<u32, 2>("twice_256x2", numeric)),
        (512, case::<u16, 2>("u16_512x2", numeric)),
        (1024, case::<u32, 1>("u32_1024x1", numeric)),
    ];
    on_each_device(GROUP, |rig| {
        for (threads, case) in &cases {
            let len = threads * case.items;
            let input = case.input(len, 0);
            case.assert_sorted(&input, &case.run(rig, *threads, &input, 1, 0), len);
        }
    });
}

/// On an emulator only, because a trap would end the work of the other tests on a GPU.
#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn a_whole_block_collective_traps_in_a_block_of_another_size() {
    let rig = Rig::open(GROUP, DeviceSpec::Emulator(Target::Gfx942));
    let (input, mut output) = (rig.stream().zeros::<u128>(256).unwrap(), rig.stream().zeros::<u128>(256).unwrap());
    for (top_k, threads) in [0u32, 1].into_iter().flat_map(|top_k| [64, 128, 192, 256].map(|threads| (top_k, threads)))
    {
        let launch = Launch::new(1, threads).shared_bytes(Tile::<u32, 1>::bytes(threads));
        // SAFETY: every thread has one item, and the block has a tile.
        let result = unsafe { rig.launch("for_128_of_256", launch, (&input, &mut output, top_k)) };
        match threads {
            128 => result.unwrap(),
            _ => assert!(result.is_err_and(|error| error.to_string().contains("trap")), "{top_k}, {threads} threads"),
        }
    }
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn runs_of_keys_are_sorted() {
    sorts_runs(&[
        case::<u8, 2>("u8_x2", numeric),
        case::<u32, 8>("u32_x8", numeric),
        case::<i64, 1>("i64_x1_descending", numeric),
        case::<u128, 1>("u128_x1", numeric),
    ]);
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn runs_of_pairs_are_sorted() {
    sorts_runs(&[
        case::<(f32, u32), 2>("f32_u32_x2_descending", by_key),
        case::<(u32, (u32, u32)), 2>("twelve_bytes_x2", by_key),
    ]);
}
