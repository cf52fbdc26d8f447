//! `wavekit sort` on good files.

use bytemuck::cast_slice;
use half::f16;
use wavekit_check::data::Kind;
use wavekit_check::{Element, oracle};

use crate::sandbox::{Sandbox, array, dictionary, file};

const SORT: &str = "sort in.npy -o out.npy --indices indices.npy";

fn check_dtype<T: Element>(descr: &str, descending: bool) {
    let encode = |keys: &[T]| {
        let mut bytes = cast_slice::<T, u8>(keys).to_vec();
        if descr.starts_with('>') {
            bytes.chunks_mut(size_of::<T>()).for_each(<[u8]>::reverse);
        }
        bytes
    };
    let (shape, keys) = ([2, 3, 37], Kind::Nans.generate::<T>(2 * 3 * 37, 1));
    let orders: Vec<_> = keys.chunks(37).map(|row| oracle::argsort(row, descending)).collect();
    let sorted: Vec<_> = keys.chunks(37).zip(&orders).flat_map(|(row, order)| oracle::gather(row, order)).collect();

    let sandbox = Sandbox::with_input(&array(descr, &shape, &encode(&keys)));
    sandbox.succeeds(&format!("{SORT}{}", if descending { " --descending" } else { "" }));
    sandbox.assert_holds("out.npy", descr, &shape, &encode(&sorted));
    sandbox.assert_holds("indices.npy", "<u4", &shape, cast_slice(&orders.concat()));
}

macro_rules! dtypes {
    ($($name:ident: $type:ty, $little:literal, $big:literal;)*) => {$(
        #[test]
        fn $name() {
            check_dtype::<$type>($little, false);
            check_dtype::<$type>($big, true);
        }
    )*};
}
dtypes! {
    uint8: u8, "|u1", "|u1";
    uint16: u16, "<u2", ">u2";
    uint32: u32, "<u4", ">u4";
    uint64: u64, "<u8", ">u8";
    int8: i8, "|i1", "|i1";
    int16: i16, "<i2", ">i2";
    int32: i32, "<i4", ">i4";
    int64: i64, "<i8", ">i8";
    float16: f16, "<f2", ">f2";
    float32: f32, "<f4", ">f4";
    float64: f64, "<f8", ">f8";
}

#[test]
fn booleans() {
    let sandbox = Sandbox::with_input(&array("|b1", &[5], &[1, 0, 1, 0, 0]));
    sandbox.succeeds(SORT);
    sandbox.assert_holds("out.npy", "|b1", &[5], &[0, 0, 0, 1, 1]);
    sandbox.assert_holds("indices.npy", "<u4", &[5], cast_slice(&[1, 3, 4, 0, 2]));
}

#[test]
fn fortran_order_is_sorted_along_the_last_axis() {
    // [[[3, 1, 2], [6, 5, 4]], [[7, 9, 8], [12, 10, 11]]], with the first axis varying fastest.
    let data = [3, 7, 6, 12, 1, 9, 5, 10, 2, 8, 4, 11];
    let sandbox = Sandbox::with_input(&file(&dictionary("|u1", true, &[2, 2, 3]), &data));
    sandbox.succeeds(SORT);
    sandbox.assert_holds("out.npy", "|u1", &[2, 2, 3], &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
    sandbox.assert_holds("indices.npy", "<u4", &[2, 2, 3], cast_slice(&[1, 2, 0, 2, 1, 0, 0, 2, 1, 1, 2, 0]));
}

#[test]
fn fortran_order_is_read_across_many_tiles() {
    // The elements count up in C order, so their running maxima are the elements themselves.
    let (planes, rows, len) = (7u32, 33, 41);
    let at = |at: u32| (at % planes * rows + at / planes % rows) * len + at / (planes * rows);
    let data: Vec<_> = (0..planes * rows * len).map(at).collect();
    let shape = [planes, 1, rows, len].map(u64::from);
    let sandbox = Sandbox::with_input(&file(&dictionary("<u4", true, &shape), cast_slice(&data)));
    sandbox.succeeds("scan in.npy --op max -o out.npy");
    sandbox.assert_holds("out.npy", "<u4", &shape, cast_slice(&(0..planes * rows * len).collect::<Vec<_>>()));
}

#[test]
fn empty_arrays_keep_their_shape() {
    for shape in [&[0][..], &[0, 5], &[5, 0], &[2, 0, 3], &[0, 1 << 40], &[1 << 40, 0]] {
        for fortran_order in [false, true] {
            let sandbox = Sandbox::with_input(&file(&dictionary("<f4", fortran_order, shape), &[]));
            sandbox.succeeds(SORT);
            sandbox.assert_holds("out.npy", "<f4", shape, &[]);
            sandbox.assert_holds("indices.npy", "<u4", shape, &[]);
            assert!(sandbox.succeeds("sort in.npy").out.contains(&format!("shape {shape:?}")));
        }
    }
}

#[test]
fn later_versions_of_the_format_are_read() {
    for version in [2, 3] {
        let header = dictionary("|i1", false, &[3]) + "\n";
        let len = (header.len() as u32).to_le_bytes();
        let sandbox =
            Sandbox::with_input(&[b"\x93NUMPY", &[version, 0][..], &len, header.as_bytes(), &[2, 255, 1]].concat());
        sandbox.succeeds(SORT);
        sandbox.assert_holds("out.npy", "|i1", &[3], &[255, 1, 2]);
    }
}

#[test]
fn only_the_files_asked_for_are_written() {
    let sandbox = Sandbox::with_input(&array("|u1", &[3], &[9, 7, 8]));
    let printed = sandbox.succeeds("sort in.npy --indices indices.npy");
    assert_eq!((&*printed.out, &*printed.err), ("", "device: emu:gfx942 (emulated AMD gfx942)\n"));
    sandbox.assert_holds("indices.npy", "<u4", &[3], cast_slice(&[1, 2, 0]));

    sandbox.succeeds("sort in.npy -o in.npy");
    sandbox.assert_holds("in.npy", "|u1", &[3], &[7, 8, 9]);
    assert_eq!(sandbox.files(), ["in.npy", "indices.npy"]);
}

#[test]
fn with_no_output_file_the_first_rows_are_previewed() {
    let sandbox = Sandbox::with_input(&array("|u1", &[6, 10], &(0..60).collect::<Vec<_>>()));
    let printed = sandbox.succeeds("sort in.npy --descending");
    let lines: Vec<_> = printed.out.lines().collect();
    assert_eq!(lines[..2], ["values: dtype '|u1', shape [6, 10]", "   9   8   7   6   5   4   3   2  ..."]);
    assert_eq!(
        lines[5..8],
        ["  ... and 2 more", "indices: dtype '<u4', shape [6, 10]", "  9  8  7  6  5  4  3  2  ..."]
    );
    assert_eq!(sandbox.files(), ["in.npy"]);
}
