//! What the builder adds to rustc, seen in the modules that it makes.

use wavekit::{DeviceSpec, Error, Launch};
use wavekit_builder::Target;
use wavekit_emulator::{CodeObject, Kernel};
use wavekit_tests::{Rig, group_image, listing, on_each_device};

const GROUP: &str = "builder";

fn amd_kernel(name: &str) -> Kernel {
    CodeObject::load(&group_image(GROUP, Target::Gfx942)).unwrap().kernel(name).unwrap()
}

/// The text of one kernel.
fn ptx_kernel(name: &str) -> String {
    let ptx = String::from_utf8(group_image(GROUP, Target::Sm80)).unwrap();
    ptx.split(".entry ").find(|entry| entry.starts_with(&format!("{name}("))).unwrap().into()
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn a_barrier_between_branches_stays_one_barrier() {
    let name = "barrier_between_branches";
    assert_eq!(listing(&amd_kernel(name)).iter().filter(|text| *text == "s_barrier").count(), 1);
    assert_eq!(ptx_kernel(name).matches("bar.sync").count(), 1);
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn shared_memory_carries_a_word_between_waves() {
    let input: Vec<u32> = (1000..1128).collect();
    on_each_device(GROUP, |rig| {
        for leader in [0, 77, 127] {
            let shape = Launch::new(1, 128).shared_bytes(4);
            // SAFETY: each thread reads and writes one word, and the block shares one.
            let output: Vec<u32> = unsafe { rig.map("barrier_between_branches", shape, &input, 128, leader) };
            let expected: Vec<_> = (0..128).map(|thread| if thread == leader { 0 } else { 1000 + leader }).collect();
            assert_eq!(output, expected);
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn launch_bounds_reach_the_module() {
    for (name, threads) in [("barrier_between_branches", 128), ("divide", 192)] {
        assert_eq!(amd_kernel(name).max_block_size(), threads);
        assert!(ptx_kernel(name).lines().any(|line| line == format!(".maxntid {threads}")), "{}", ptx_kernel(name));
    }
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn the_low_bits_of_a_float_are_stored_as_they_are() {
    assert!(ptx_kernel("low_bits").contains("cvt.u16.u64 low"), "{}", ptx_kernel("low_bits"));
    let input: Vec<_> = (0..64).map(|thread| f64::from(thread) + 0.1).collect();
    let expected: Vec<_> =
        input.iter().map(|&x| [(x * 3.0).to_bits() as u16, (x as f32 * 3.0).to_bits() as u16]).collect();
    on_each_device(GROUP, |rig| {
        // SAFETY: every thread has an element of each.
        let output: Vec<[u16; 2]> = unsafe { rig.map("low_bits", Launch::new(1, 64), &input, 64, 0) };
        assert_eq!(output, expected, "{rig}");
    });
}

/// On emulators only, because a trap would end the work of the other tests on a GPU.
#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn a_panic_traps() {
    for &target in wavekit::Target::AMD {
        let rig = Rig::open(GROUP, DeviceSpec::Emulator(target));
        let (input, mut output) = (rig.stream().upload(&[21u32]).unwrap(), rig.stream().zeros::<u32>(1).unwrap());
        // SAFETY: the one thread reads and writes one word.
        let mut divide = |by: u32| unsafe { rig.launch("divide", Launch::new(1, 1), (&input, &mut output, by)) };
        divide(3).unwrap();
        assert!(matches!(divide(0), Err(Error::Emulator { message, .. }) if message.contains("trap")));
        assert_eq!(rig.stream().download(&output).unwrap(), [7]);
    }
    assert!(ptx_kernel("divide").contains("trap;"));
}
