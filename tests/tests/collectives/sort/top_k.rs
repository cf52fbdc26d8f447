//! The first items of a group, of a block, and of a stream.

use std::cmp::Ordering;

use wavekit::Launch;
use wavekit_test_kernels::packed::Packed;
use wavekit_tests::on_each_device;

use super::case::{by_key, case, numeric, powers};

const GROUP: &str = "top-k";

/// For a descending order, which reverses this: the lowest index comes first on a tie.
fn by_key_then_index(a: (f32, u32), b: (f32, u32)) -> Ordering {
    by_key(a, b).then(b.1.cmp(&a.1))
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn groups_of_every_size_find_their_first() {
    let cases = [
        (1, case::<u32, 1>("first_of_u32_x1", numeric)),
        (4, case::<_, 8>("four_of_indexed_f32_x8_descending", by_key_then_index)),
        (8, case::<i64, 1>("eight_of_i64_x1_descending", numeric)),
        (16, case::<(u16, u32), 4>("sixteen_of_pairs_x4", by_key)),
    ];
    on_each_device(GROUP, |rig| {
        for &(k, ref case) in &cases {
            for lanes in powers(usize::div_ceil(k, case.items), rig.wave_size() as usize) {
                let (input, len) = (case.input(64 * case.items, lanes as u64), lanes * case.items);
                for (input, output) in input.chunks(len).zip(case.run(rig, 64, &input, 1, lanes).chunks(len)) {
                    case.assert_first(input, &output[..k]);
                    assert!(k > case.items || output.chunks(case.items).all(|copy| copy[..k] == output[..k]));
                }
            }
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn blocks_find_their_first() {
    let cases = [
        (2, 1024, case::<i32, 4>("two_of_i32_1024x4_descending", numeric)),
        (64, 256, case::<_, 2>("sixty_four_of_indexed_f32_256x2_descending", by_key_then_index)),
        (256, 512, case::<(u16, u32), 2>("a_quarter_of_pairs_512x2", by_key)),
        (128, 128, case::<u32, 1>("all_of_u32_128x1", numeric)),
    ];
    on_each_device(GROUP, |rig| {
        for &(k, threads, ref case) in &cases {
            let len = threads * case.items;
            let input = case.input(len, 0);
            for (input, output) in input.chunks(len).zip(case.run(rig, threads, &input, 1, 0).chunks(len)) {
                case.assert_first(input, &output[..k]);
                assert!(k > case.items || output.chunks(case.items).all(|copy| copy[..k] == output[..k]));
            }
        }
    });
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn a_queue_finds_the_first_of_any_number_in_any_order() {
    let cases = [
        (case::<u32, 1>("queue_of_u32_x1", numeric), u32::MAX.pack()),
        (case::<_, 4>("queue_of_indexed_f32_x4_descending", by_key_then_index), (f32::NEG_INFINITY, u32::MAX).pack()),
    ];
    on_each_device(GROUP, |rig| {
        let (stream, lanes) = (rig.stream(), rig.wave_size());
        for (case, padding) in &cases {
            let places = lanes as usize * case.items;
            let mixed = case.input(700, 0);
            let mut worst_first = mixed.clone();
            case.sort(&mut worst_first);
            worst_first.reverse();
            for input in [&mixed[..], &mixed[..5], &mixed[..0], &mixed[1400..], &worst_first] {
                for k in [1, 6, places - 1, places] {
                    let (items, mut output) = (stream.upload(input).unwrap(), stream.zeros::<u128>(places).unwrap());
                    let arguments = (&items, &mut output, input.len() as u32, k as u32);
                    // SAFETY: these are the kernel's parameters, and each lane has room for its items.
                    unsafe { rig.launch(case.kernel, Launch::new(1, lanes), arguments) }.unwrap();

                    let output = stream.download(&output).unwrap();
                    let (first, rest) = output.split_at(k.min(input.len()));
                    case.assert_first(input, first);
                    assert!(rest.iter().all(|item| item == padding), "`{}`, {k} of {}", case.kernel, input.len());
                }
            }
        }
    });
}
