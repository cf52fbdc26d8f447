//! Vector shuffles. That they stay in registers is checked as their module is built.

use fastrand::Rng;
use wavekit::Launch;
use wavekit_builder::Target;
use wavekit_emulator::CodeObject;
use wavekit_tests::{group_image, listing, on_each_device};

const GROUP: &str = "arrays";
const THREADS: usize = 128;
const SHAPE: Launch = Launch::new(1, THREADS as u32);

/// The size of the elements in each kernel, by the length of its vectors and then of its mask.
const BITS: [[u32; 4]; 4] = [[64, 8, 32, 16], [8, 32, 16, 64], [64, 16, 32, 8], [64, 8, 16, 32]];

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn run_time_masks_choose_the_right_elements() {
    let mut rng = Rng::with_seed(0);
    let input: Vec<u64> = (0..THREADS * 48).map(|_| rng.u64(..)).collect();
    on_each_device(GROUP, |rig| {
        for (from, row) in [2, 4, 8, 16].into_iter().zip(BITS) {
            for (to, bits) in [2, 4, 8, 16].into_iter().zip(row) {
                let kernel = format!("shuffle_{from}_{to}");
                // SAFETY: every thread has three rows of 16 to read, and two rows of `to` to write.
                let output: Vec<u64> = unsafe { rig.map(&kernel, SHAPE, &input, THREADS * 2 * to, 0) };
                for (rows, output) in input.chunks(48).zip(output.chunks(2 * to)) {
                    let (both, mask) = ([&rows[..from], &rows[16..][..from]].concat(), &rows[32..][..to]);
                    let pick = |len| mask.iter().map(move |&index| index as usize % len);
                    let expected = pick(from).chain(pick(2 * from)).map(|at| both[at] & u64::MAX >> (64 - bits));
                    assert_eq!(output, expected.collect::<Vec<_>>(), "`{kernel}`");
                }
            }
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn a_mask_can_come_from_a_sequence() {
    let input: Vec<u32> = (0..8).cycle().take(8 * THREADS).collect();
    on_each_device(GROUP, |rig| {
        // SAFETY: every thread reads and writes eight words.
        let output: Vec<u32> = unsafe { rig.map("transpose", SHAPE, &input, input.len(), 0) };
        assert_eq!(output, [0, 4, 1, 5, 2, 6, 3, 7].repeat(THREADS));
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn a_constant_mask_leaves_no_selection_on_the_emulator() {
    let module = CodeObject::load(&group_image(GROUP, Target::Gfx942)).unwrap();
    let selects = |kernel| listing(&module.kernel(kernel).unwrap()).iter().any(|text| text.starts_with("v_cndmask"));
    assert!(!selects("transpose") && selects("shuffle_8_8"));
}
