//! A folder to run the binary in, and `.npy` files made and taken apart without the binary's own library.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_wavekit");

pub(crate) struct Sandbox(TempDir);

/// What a run printed.
pub(crate) struct Printed {
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder that holds `in.npy`.
    pub(crate) fn with_input(bytes: &[u8]) -> Self {
        let sandbox = Self::new();
        fs::write(sandbox.path("in.npy"), bytes).unwrap();
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The names in the folder, sorted.
    pub(crate) fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Runs `wavekit` with these words on the emulator, and expects success.
    #[track_caller]
    pub(crate) fn succeeds(&self, words: &str) -> Printed {
        self.expect(0, &mut wavekit(words))
    }

    /// Runs `wavekit` with these words on the emulator, and expects one line of error that names `cause`.
    #[track_caller]
    pub(crate) fn fails(&self, words: &str, cause: &str) {
        self.command_fails(&mut wavekit(words), cause);
    }

    #[track_caller]
    pub(crate) fn command_fails(&self, command: &mut Command, cause: &str) {
        let Printed { err, .. } = self.expect(1, command);
        let lines: Vec<_> = err.lines().skip_while(|line| !line.starts_with("error: ")).collect();
        assert!(matches!(lines[..], [line] if line.contains(cause)), "expected {cause:?} in one line: {err}");
    }

    #[track_caller]
    pub(crate) fn expect(&self, code: i32, command: &mut Command) -> Printed {
        let output = command.current_dir(&self.0).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{command:?}\n{out}{err}");
        Printed { out, err }
    }

    /// Checks a file that the binary wrote: in C order, with this type, shape and data.
    #[track_caller]
    pub(crate) fn assert_holds(&self, name: &str, descr: &str, shape: &[u64], data: &[u8]) {
        let bytes = fs::read(self.path(name)).unwrap();
        let rest = bytes.strip_prefix(b"\x93NUMPY\x01\x00").unwrap();
        let (header, found) = rest[2..].split_at(u16::from_le_bytes([rest[0], rest[1]]).into());

        let bare = |text: &str| text.replace(' ', "").replace(",)", ")").replace(",}", "}");
        assert_eq!(bare(str::from_utf8(header).unwrap().trim()), bare(&dictionary(descr, false, shape)));
        assert!(found == data, "{name}, of {descr} {shape:?}, has the wrong data");
    }
}

/// The command `wavekit` with these words, on the emulator unless they name a device.
pub(crate) fn wavekit(words: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(words.split(' '));
    if !words.contains("--device") {
        command.args(["--device", "emu"]);
    }
    command
}

/// A shell script in which `wavekit` is the binary, on the emulator.
#[cfg(unix)]
pub(crate) fn shell(script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-ec", &format!("wavekit() {{ \"$0\" \"$@\" --device emu; }}; {script}"), BINARY]);
    command
}

/// A file that NumPy wrote.
pub(crate) fn from_numpy(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)).unwrap()
}

/// A file's header, as NumPy spells it.
pub(crate) fn dictionary(descr: &str, fortran_order: bool, shape: &[u64]) -> String {
    let order = if fortran_order { "True" } else { "False" };
    let shape: String = shape.iter().map(|len| format!("{len}, ")).collect();
    format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': ({shape}), }}")
}

/// A file of format 1.0.
pub(crate) fn file(dictionary: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{dictionary:<117}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

/// A file of an array in C order.
pub(crate) fn array(descr: &str, shape: &[u64], data: &[u8]) -> Vec<u8> {
    file(&dictionary(descr, false, shape), data)
}
