//! Loading, storing and exchanging a block's items, and shared memory that a kernel declares.

use fastrand::Rng;
use wavekit::Launch;
use wavekit_builder::Target;
use wavekit_emulator::CodeObject;
use wavekit_tests::{Rig, group_image, listing, on_each_device};

const GROUP: &str = "block-memory";
const THREADS: usize = 192;

/// The place in the tile of each thread's items in turn, under the kernels' number for an arrangement.
fn places(rig: &Rig, arrangement: u32, threads: usize, items: usize) -> Vec<usize> {
    let lanes = match arrangement {
        0 | 1 => 1,
        2 => threads,
        _ => rig.wave_size() as usize,
    };
    let place = |thread: usize, item: usize| (thread / lanes * items + item) * lanes + thread % lanes;
    (0..threads * items).map(|index| place(index / items, index % items)).collect()
}

fn random_bytes(len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    Rng::with_seed(len as u64).fill(&mut bytes);
    bytes
}

fn pairs() -> impl Iterator<Item = (u32, u32)> {
    (0..16).map(|pair| (pair / 4, pair % 4))
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn loads_and_stores_keep_to_their_arrangement_and_length() {
    on_each_device(GROUP, |rig| {
        for ((bytes, items), (from, to)) in
            [(1, 8), (2, 3), (4, 4), (12, 2)].into_iter().flat_map(|shape| pairs().map(move |pair| (shape, pair)))
        {
            let tile = THREADS * items;
            for (loaded, stored) in [(tile, tile + 5), (tile - 1, tile), (tile / 3 + 1, tile - 7), (0, 1), (1, 0)] {
                let (input, mut expected) = (random_bytes(loaded * bytes), vec![0u8; (tile + 5) * bytes]);
                let (source, mut target) =
                    (rig.stream().upload(&input).unwrap(), rig.stream().upload(&expected).unwrap());
                let (kernel, shape) = (format!("transfer_{bytes}x{items}"), Launch::new(1, THREADS as u32));
                // SAFETY: the buffers have these lengths.
                unsafe { rig.launch(&kernel, shape, (&source, &mut target, loaded as u64, stored as u64, from, to)) }
                    .unwrap();

                let moves = places(rig, from, THREADS, items).into_iter().zip(places(rig, to, THREADS, items));
                for (from, to) in moves.filter(|&(_, to)| to < stored) {
                    let item = input.chunks(bytes).nth(from).unwrap_or(&[0xee; 12][..bytes]);
                    expected[to * bytes..][..bytes].copy_from_slice(item);
                }
                let same = rig.stream().download(&target).unwrap() == expected;
                assert!(same, "{rig}: `{kernel}`, {loaded} in arrangement {from} to {stored} in {to}");
            }
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn whole_tiles_are_vectorized() {
    let listing =
        listing(&CodeObject::load(&group_image(GROUP, Target::Gfx942)).unwrap().kernel("copy_vectorized").unwrap());
    for mnemonic in ["global_load_dwordx4", "global_store_dwordx4"] {
        assert_eq!(listing.iter().filter(|text| text.starts_with(mnemonic)).count(), 2, "{listing:#?}");
    }
    let ptx = String::from_utf8(group_image(GROUP, Target::Sm80)).unwrap();
    let ptx = ptx.split(".entry ").find(|entry| entry.starts_with("copy_vectorized(")).unwrap();
    for access in ["ld.global", "st.global"] {
        let is_wide = |line: &&str| line.contains(access) && (line.contains(".v4.b32") || line.contains(".v2.b64"));
        assert_eq!(ptx.lines().filter(is_wide).count(), 2, "{ptx}");
    }
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn exchanges_go_between_any_arrangements() {
    on_each_device(GROUP, |rig| {
        for (bytes, items) in [(1, 8), (4, 4), (12, 2)] {
            let tile = random_bytes(THREADS * items * bytes);
            let arranged = |number| -> Vec<u8> {
                places(rig, number, THREADS, items)
                    .iter()
                    .flat_map(|at| &tile[at * bytes..][..bytes])
                    .copied()
                    .collect()
            };
            for (from, to) in pairs() {
                let (kernel, by) = (format!("exchange_{bytes}x{items}"), (from + 2 * to + 1) % 4);
                let (shape, argument) = (Launch::new(1, THREADS as u32), from | by << 8 | to << 16);
                // SAFETY: every thread has its items in each.
                let output: Vec<u8> = unsafe { rig.map(&kernel, shape, &arranged(from), tile.len(), argument) };
                assert!(output == arranged(to), "{rig}: `{kernel}` from {from} by {by} to {to}");
            }
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn one_tile_serves_a_scatter_and_a_sort() {
    let mut permutation: Vec<u32> = (0..256).collect();
    Rng::with_seed(0).shuffle(&mut permutation);
    on_each_device(GROUP, |rig| {
        for to in 0..4 {
            let shape = Launch::new(1, 128);
            // SAFETY: every thread has an element of each.
            let output: Vec<[[u32; 2]; 2]> = unsafe { rig.map("scatter_then_sort", shape, &permutation, 128, to) };
            for (stage, arrangement) in [(0, to), (1, 0)] {
                let expected = places(rig, arrangement, 128, 2).into_iter().map(|place| 3 * place as u32);
                assert!(output.iter().flat_map(|stages| stages[stage]).eq(expected), "{rig}: stage {stage} to {to}");
            }
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn declared_memory_overlaps_nothing() {
    let input: Vec<u32> = (0..256).map(|thread| 10 * thread).collect();
    let expected: Vec<_> = (0..256).map(|thread| [0, 1, 2].map(|array| input[thread ^ 127] + array)).collect();
    on_each_device(GROUP, |rig| {
        let shape = Launch::new(2, 128).shared_bytes(512);
        // SAFETY: every thread has an element of each, and a word of the launch's shared memory.
        let output: Vec<[u32; 3]> = unsafe { rig.map("declared_arrays", shape, &input, 256, 0) };
        assert_eq!(output, expected, "{rig}");
    });
}
