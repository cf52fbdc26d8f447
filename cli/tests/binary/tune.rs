//! `wavekit tune`, and `WAVEKIT_PROFILE`.

use std::process::Command;
use std::{env, fs};

use crate::sandbox::{Sandbox, array, wavekit};

/// The command `wavekit` with these words, and with these files in `WAVEKIT_PROFILE`.
fn with_profiles(words: &str, files: &[&str]) -> Command {
    let mut command = wavekit(words);
    command.env("WAVEKIT_PROFILE", env::join_paths(files).unwrap());
    command
}

/// A folder that holds an input, and profiles for two emulated GPUs.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with_input(&array("|u1", &[3], &[3, 1, 2]));
    sandbox.succeeds("tune -o mi300.toml");
    sandbox.succeeds("tune -o mi200.toml --device emu:gfx90a");
    sandbox
}

#[test]
fn a_device_takes_the_profile_in_the_list_that_is_for_it() {
    let sandbox = sandbox();
    let printed = sandbox.expect(0, &mut with_profiles("sort in.npy -o out.npy", &["mi200.toml", "", "mi300.toml"]));
    assert!(printed.err.contains("with the profile mi300.toml"), "{}", printed.err);
    sandbox.assert_holds("out.npy", "|u1", &[3], &[1, 2, 3]);

    assert!(!sandbox.expect(0, &mut with_profiles("sort in.npy", &[])).err.contains("profile"));
}

#[test]
fn a_list_with_a_bad_file_or_with_none_for_the_device_is_an_error() {
    let sandbox = sandbox();
    let fails = |files: &[&str], cause| sandbox.command_fails(&mut with_profiles("sort in.npy", files), cause);
    fails(&["mi200.toml"], r#"mi200.toml: it is for "emulated AMD gfx90a" (gfx90a), but emu:gfx942 is"#);
    fails(&["mi300.toml", "in.npy"], "in.npy: it is not text in UTF-8 (WAVEKIT_PROFILE names it)");
    fails(&["missing.toml"], "cannot use the profile missing.toml");
}

#[test]
fn the_selftest_compares_with_other_devices_whatever_the_profile() {
    let mut command = with_profiles("selftest", &["mi300.toml"]);
    let printed = sandbox().expect(0, command.arg("--only=reduce f32 rows of 1"));
    assert!(printed.out.contains("with the profile mi300.toml"), "{}", printed.out);
}

#[test]
fn tune_starts_from_a_profile_and_replaces_it_whatever_the_environment_names() {
    let (sandbox, start) = (sandbox(), "version = 1\ngpu = 'emulated AMD gfx942'\nprocessor = 'gfx942'\n");
    let defaults = sandbox.succeeds("tune");
    assert!(defaults.err.contains("nothing is measured"), "{}", defaults.err);
    assert_eq!(defaults.out, fs::read_to_string(sandbox.path("mi300.toml")).unwrap());

    fs::write(sandbox.path("own.toml"), format!("{start}thresholds.fold_blocks = 77")).unwrap();
    sandbox.expect(0, &mut with_profiles("tune --from own.toml -o own.toml", &["missing.toml"]));
    let written = fs::read_to_string(sandbox.path("own.toml")).unwrap();
    let changed: Vec<_> = written.lines().filter(|line| !defaults.out.contains(line)).collect();
    assert_eq!((changed, written.lines().count()), (vec!["fold_blocks = 77"], defaults.out.lines().count()));
}

#[test]
fn tune_fails_before_it_writes_anything() {
    let sandbox = sandbox();
    let before = fs::read(sandbox.path("mi300.toml")).unwrap();
    sandbox.fails("tune --from mi200.toml -o mi300.toml", "it is for");
    sandbox.fails("tune -o missing/new.toml", "cannot write missing/new.toml");
    assert_eq!(fs::read(sandbox.path("mi300.toml")).unwrap(), before);
    assert_eq!(sandbox.files(), ["in.npy", "mi200.toml", "mi300.toml"]);
}
