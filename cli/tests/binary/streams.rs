//! Standard input and output.

use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter, Write};

use bytemuck::cast_slice;

use crate::sandbox::{Sandbox, array, from_numpy, wavekit};

/// A pipe that holds these few bytes.
fn holding(bytes: &[u8]) -> PipeReader {
    let (reader, mut writer) = io::pipe().unwrap();
    writer.write_all(bytes).unwrap();
    reader
}

/// A pipe that nobody can read.
fn closed_pipe() -> PipeWriter {
    let mut writer = io::pipe().unwrap().1;
    // A process that another test is just starting has a copy of the reader, until it runs its program.
    while writer.write_all(&[0; 4096]).is_ok() {}
    writer
}

#[test]
fn every_input_and_output_can_be_a_pipe() {
    let input = array("<f4", &[4], cast_slice(&[0.5f32, -1.0, 2.0, 0.0]));
    let sandbox = Sandbox::with_input(&input);
    for words in [
        "sort IN -o OUT",
        "sort IN --indices OUT -o other.npy",
        "topk IN -k 2 -o OUT --indices other.npy",
        "topk IN -k 2 --indices OUT",
        "scan IN -o OUT",
        "reduce IN -o OUT",
        "route IN -k 2 -o OUT",
        "route in.npy -k 2 --bias IN --indices OUT",
    ] {
        sandbox.succeeds(&words.replace("IN", "in.npy").replace("OUT", "out.npy"));
        let mut piped = wavekit(&words.replace("IN", "-").replace("OUT", "-"));
        let printed = piped.current_dir(sandbox.path("")).stdin(holding(&input)).output().unwrap();
        assert!(printed.status.success(), "{words}: {}", String::from_utf8_lossy(&printed.stderr));
        assert_eq!(printed.stdout, fs::read(sandbox.path("out.npy")).unwrap(), "{words}");
    }
    assert_eq!(sandbox.files(), ["in.npy", "other.npy", "out.npy"]);
}

#[test]
fn an_archive_can_be_piped_in() {
    let sandbox = Sandbox::new();
    sandbox.expect(0, wavekit("reduce - --array keys -o out.npy").stdin(holding(&from_numpy("deflated.npz"))));
    sandbox.assert_holds("out.npy", "<i8", &[2], cast_slice(&[6i64, 8]));
}

#[test]
fn a_file_named_with_a_dash_is_reached_by_its_path() {
    let sandbox = Sandbox::with_input(&array("|u1", &[2], &[2, 1]));
    sandbox.succeeds("sort in.npy -o ./-");
    sandbox.succeeds("scan ./- --op max -o out.npy");
    sandbox.assert_holds("out.npy", "|u1", &[2], &[1, 2]);
}

#[test]
fn input_that_ends_early_is_refused() {
    let whole = array("<u2", &[2], &[0; 4]);
    for (len, cause) in [(0, "standard input: it is empty"), (60, "its header"), (whole.len() - 1, "the 2 elements")] {
        Sandbox::new().command_fails(wavekit("sort -").stdin(holding(&whole[..len])), cause);
    }
}

#[test]
fn a_stream_carries_only_one_array() {
    let sandbox = Sandbox::with_input(&array("<f4", &[2], &[0; 8]));
    sandbox.fails("sort in.npy -o - --indices -", "cannot both go to standard output");
    sandbox.fails("route - -k 1 --bias -", "cannot both come from standard input");
    #[cfg(unix)]
    {
        sandbox.fails("sort in.npy -o - --indices /dev/stdout", "cannot both go to standard output");
        let redirected = File::create(sandbox.path("out.npy")).unwrap();
        sandbox.command_fails(wavekit("sort in.npy -o - --indices out.npy").stdout(redirected), "cannot both go to");
    }
}

#[test]
fn a_reader_that_has_gone_gets_no_message_and_no_file_changes() {
    let sandbox = Sandbox::with_input(&array("|u1", &[2], &[2, 1]));
    for words in ["sort in.npy -o - --indices indices.npy", "sort in.npy"] {
        let printed = sandbox.expect(1, wavekit(words).stdout(closed_pipe()));
        assert_eq!(printed.err, "device: emu:gfx942 (emulated AMD gfx942)\n");
    }
    assert_eq!(sandbox.files(), ["in.npy"]);

    sandbox.expect(0, wavekit("sort in.npy -o out.npy").stderr(closed_pipe()));
    sandbox.expect(1, wavekit("sort missing.npy").stderr(closed_pipe()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_is_neither_read_nor_given_an_array() {
    // Opening this makes a new pseudoterminal.
    let terminal = || File::options().read(true).write(true).open("/dev/ptmx").unwrap();
    let sandbox = Sandbox::with_input(&array("|u1", &[2], &[2, 1]));
    sandbox.command_fails(wavekit("sort -").stdin(terminal()), "standard input: it is a terminal");
    for output in ["-", "/dev/stdout"] {
        sandbox.command_fails(wavekit(&format!("sort in.npy -o {output}")).stdout(terminal()), "it is a terminal");
    }
}
