//! The less usual things that NumPy writes: archives, bfloat16, odd booleans and old headers.

use std::fs;

use bytemuck::cast_slice;
use half::bf16;

use crate::sandbox::{Sandbox, array, file, from_numpy};

#[test]
fn an_archive_of_one_array_needs_no_name() {
    for archive in ["one.npz", "piped.npz"] {
        let sandbox = Sandbox::with_input(&from_numpy(archive));
        sandbox.succeeds("sort in.npy -o out.npy");
        sandbox.assert_holds("out.npy", "<i2", &[2, 3], cast_slice(&[1i16, 2, 3, -1, 4, 5]));
    }
}

#[test]
fn every_command_takes_an_array_from_an_archive() {
    for archive in ["stored.npz", "deflated.npz"] {
        let sandbox = Sandbox::with_input(&from_numpy(archive));
        for (command, shape, expected) in [
            ("sort --array keys", &[2, 3][..], &[1i16, 2, 3, -1, 4, 5][..]),
            ("topk -k 1 --array keys.npy", &[2, 1], &[3, 5]),
            ("scan --op max --array keys", &[2, 3], &[3, 3, 3, -1, 5, 5]),
            ("reduce --op min --array keys", &[2], &[1, -1]),
        ] {
            sandbox.succeeds(&format!("{command} in.npy -o out.npy"));
            sandbox.assert_holds("out.npy", "<i2", shape, cast_slice(expected));
        }
        sandbox.succeeds("route in.npy --array logits -k 2 --bias in.npy --bias-array bias --bf16 --indices ids.npy");
        sandbox.assert_holds("ids.npy", "<u4", &[1, 2], cast_slice(&[0u32, 3]));
    }
}

#[test]
fn a_refusal_lists_the_arrays_and_names_the_option() {
    let sandbox = Sandbox::with_input(&from_numpy("stored.npz"));
    sandbox.fails("sort in.npy", r#"choose one with --array NAME: "keys", "logits", "bias""#);
    sandbox.fails("sort in.npy --array key", r#"no array named "key", only "keys", "logits", "bias""#);
    sandbox.fails("route in.npy --array logits -k 1 --bias in.npy", "--bias-array NAME");
    Sandbox::with_input(&from_numpy("bool.npy")).fails("sort in.npy --array keys", "--array does not apply");
}

#[test]
fn any_byte_but_zero_is_true() {
    let sandbox = Sandbox::with_input(&from_numpy("bool.npy"));
    sandbox.succeeds("sort in.npy -o out.npy --indices indices.npy");
    sandbox.assert_holds("out.npy", "|b1", &[4], &[0, 1, 1, 1]);
    sandbox.assert_holds("indices.npy", "<u4", &[4], cast_slice(&[1, 0, 2, 3]));
    sandbox.succeeds("reduce in.npy -o out.npy");
    sandbox.assert_holds("out.npy", "<i8", &[], cast_slice(&[3i64]));
    sandbox.succeeds("scan in.npy --op xor -o out.npy");
    sandbox.assert_holds("out.npy", "|b1", &[4], &[1, 1, 0, 1]);
}

#[test]
fn bfloat16_is_read_when_the_flag_says_so() {
    let floats = |floats: &[f32]| floats.iter().flat_map(|&x| bf16::from_f32(x).to_le_bytes()).collect::<Vec<_>>();
    let sandbox = Sandbox::with_input(&from_numpy("bf16.npy"));
    sandbox.fails("sort in.npy", "pass --bf16");
    sandbox.succeeds("sort in.npy --bf16 -o out.npy");
    sandbox.assert_holds("out.npy", "<V2", &[4], &floats(&[-2.0, 0.25, 1.5, f32::NAN]));
    assert!(sandbox.succeeds("topk in.npy -k 1 --smallest --bf16").out.contains("-2.0"));

    // NumPy says `|V2` when it saves what it loaded, and PyTorch's users save a view as integers.
    for descr in ["|V2", ">V2", "<u2", "<i2"] {
        let in_order = |mut bytes: Vec<u8>| {
            bytes.chunks_mut(if descr.starts_with('>') { 2 } else { 1 }).for_each(<[u8]>::reverse);
            bytes
        };
        fs::write(sandbox.path("in.npy"), array(descr, &[3], &in_order(floats(&[-1.0, 4.5, -2.0])))).unwrap();
        sandbox.succeeds("sort in.npy --bf16 -o out.npy");
        sandbox.assert_holds("out.npy", descr, &[3], &in_order(floats(&[-2.0, -1.0, 4.5])));
        sandbox.succeeds("scan in.npy --bf16 -o out.npy");
        sandbox.assert_holds("out.npy", "<V2", &[3], &floats(&[-1.0, 3.5, 1.5]));
    }
}

#[test]
fn the_long_integers_of_python_2_are_read() {
    for (text, shape) in [("(2L,)", &[2][..]), ("(1L, 2L)", &[1, 2])] {
        let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': {text}, }}");
        let sandbox = Sandbox::with_input(&file(&header, cast_slice(&[2.0f64, 1.0])));
        sandbox.succeeds("sort in.npy -o out.npy");
        sandbox.assert_holds("out.npy", "<f8", shape, cast_slice(&[1.0f64, 2.0]));
    }
}
