//! `wavekit sort` on bad files and with outputs that cannot be written.

use std::fs;

#[cfg(unix)]
use crate::sandbox::shell;
use crate::sandbox::{Sandbox, array, file, from_numpy};

const SORT: &str = "sort in.npy -o out.npy --indices indices.npy";

#[track_caller]
fn refused(bytes: &[u8], cause: &str) {
    let sandbox = Sandbox::with_input(bytes);
    sandbox.fails(SORT, cause);
    assert_eq!(sandbox.files(), ["in.npy"]);
}

#[test]
fn what_is_not_an_npy_file_is_refused() {
    Sandbox::new().fails(SORT, "cannot read in.npy: ");
    Sandbox::new().fails("sort .", "cannot read .: ");
    refused(b"", "it is empty");
    refused(b"1.0, 2.0, 3.0\n", "magic");
    refused(b"PK\x03\x04 an .npz archive", "of a .npz file, but is damaged");
    refused(b"\x93NUMPY\x09\x00\x00\x00", "version");
}

#[test]
fn broken_headers_are_refused() {
    refused(&file("{'descr': '<f4', 'fortran_order': False, 'shape': (1,", &[0; 4]), "parse");
    refused(&file("{'descr': '<f4', 'fortran_order': False}", &[0; 4]), "shape");
    refused(&file("{'descr': '<f4', 'fortran_order': False, 'shape': (-1,)}", &[0; 4]), "negative");
    refused(&array("<f1", &[1], &[0]), "'<f1'");
    refused(&file(&" ".repeat(10_000), &[]), "its header has 10001 bytes");
    refused(&file("[1, 2]", &[]), "dict");
    refused(&file(&"[".repeat(100), &[]), "not that of an array of plain numbers");
}

#[test]
fn a_file_cut_off_anywhere_is_refused() {
    let whole = array("<u2", &[2, 2], &[0; 8]);
    for len in [9, 10, 60, 127, 128, 129, whole.len() - 1] {
        refused(&whole[..len], "it ends before");
    }
}

#[test]
fn lying_headers_are_refused() {
    refused(&array("<f8", &[1 << 30, 1 << 10], &[0; 64]), "it ends before the 1099511627776 elements");
    refused(&array("<f8", &[1 << 63], &[0; 64]), "it ends before");
    refused(&array("<f8", &[1 << 32, 1 << 32], &[]), "2^64 elements or more");
    refused(b"\x93NUMPY\x02\x00\xff\xff\xff\x7f{", "it ends before the end of its header");
}

#[cfg(target_os = "linux")]
#[test]
fn no_claim_of_a_header_exhausts_memory() {
    for (bytes, cause) in [
        (b"\x93NUMPY\x02\x00\xf0\xff\xff\xff{".to_vec(), "it ends before the end of its header"),
        ([&b"\x93NUMPY\x03\x00\xf0\xff\xff\xff{"[..], &[b' '; 10_000]].concat(), "its header has 4294967280 bytes"),
        (array("<f8", &[1 << 30], &[0; 64]), "1073741824 elements"),
        (array("<f8", &[1 << 62], &[0; 64]), "4611686018427387904 elements"),
    ] {
        for input in ["in.npy", "- <in.npy"] {
            let script = format!("ulimit -v 2000000; wavekit sort {input}");
            Sandbox::with_input(&bytes).command_fails(&mut shell(&script), cause);
        }
    }
}

#[test]
fn a_damaged_archive_is_refused() {
    let whole = from_numpy("one.npz");
    refused(&whole[..whole.len() / 2], "damaged");
    refused(&from_numpy("none.npz"), "it holds no arrays");

    let mut altered = whole;
    let first_element = altered.windows(5).position(|bytes| bytes == b"\n\x03\x00\x01\x00").unwrap() + 1;
    altered[first_element] = 4;
    refused(&altered, "checksum");
}

#[test]
fn what_cannot_be_sorted_is_refused() {
    for descr in ["<c8", "<f16", "<U2", "|S4", "|O", "<V1", "|V4", "<M8[s]"] {
        refused(&array(descr, &[1], &[0; 16]), "is not bool, an integer, or a float");
    }
    refused(&file("{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (1,)}", &[0; 4]), "is not bool");
    refused(&array("<f4", &[], &[0; 4]), "no axis");
}

#[test]
fn if_one_output_cannot_be_written_neither_is() {
    let sandbox = Sandbox::with_input(&array("|u1", &[2], &[2, 1]));
    fs::write(sandbox.path("out.npy"), "old").unwrap();
    sandbox.fails("sort in.npy -o out.npy --indices missing/indices.npy", "cannot write missing/indices.npy");
    sandbox.fails("sort in.npy -o out.npy --indices missing/", "not a file's name");
    sandbox.fails("sort in.npy -o out.npy --indices .", "not a regular file");
    sandbox.fails("sort in.npy -o out.npy --indices ./out.npy", "cannot both go to");
    assert_eq!(fs::read(sandbox.path("out.npy")).unwrap(), b"old");
    assert_eq!(sandbox.files(), ["in.npy", "out.npy"]);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_midway_leaves_nothing() {
    // The limit, of 512 or 1,024 bytes, has room for the values but not for the indices.
    let sandbox = Sandbox::with_input(&array("|u1", &[300], &[0; 300]));
    let limited = |words: &str| shell(&format!("trap '' XFSZ; ulimit -f 1; wavekit {words}"));
    sandbox.command_fails(&mut limited(SORT), "cannot write indices.npy");
    assert_eq!(sandbox.expect(1, &mut limited("sort in.npy -o - --indices indices.npy")).out, "");
    assert_eq!(sandbox.files(), ["in.npy"]);
}
