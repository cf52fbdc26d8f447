//! Reading a profile's file: what earlier releases wrote, what editors make of it, and what is refused.

use std::fs;

use anyhow::Result;
use wavekit::{Device, ErrorKind, Profile};

/// What `wavekit tune` wrote in the first release that had it. Every later release must open it, so it is never edited.
const VERSION_1: &str = include_str!("profile_version_1.toml");

const HEADER: &str = "version = 1\ngpu = \"emulated AMD gfx942\"\nprocessor = \"gfx942\"\n";

/// The thresholds that an emulated MI300 has with a file of these bytes.
fn open(bytes: impl AsRef<[u8]>) -> Result<Profile> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("gpu.toml");
    fs::write(&path, bytes)?;
    Ok(Profile::of(&Device::open("emu:gfx942".parse()?)?.with_profile(path)?))
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, cause: &str) {
    let error: wavekit::Error = open(bytes).unwrap_err().downcast().unwrap();
    let message = error.to_string();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
    assert!(message.contains("gpu.toml") && message.contains(cause) && message.lines().count() == 1, "{message}");
}

/// The file of version 1, as if it were for the emulator.
fn version_1() -> String {
    format!("{HEADER}{}", &VERSION_1[VERSION_1.find("[thresholds]").unwrap()..])
}

#[test]
fn a_file_of_version_1_sets_every_threshold_that_still_exists() -> Result<()> {
    // The GPU is compared last, when all else has been accepted.
    assert_refused(VERSION_1, "it is for \"");
    let profile = open(version_1())?;
    let lines = VERSION_1.lines().filter_map(|line| line.split_once(" = "));
    let kept: Vec<_> = lines.filter(|&(name, _)| Profile::ranges().any(|(known, _)| known == name)).collect();
    assert!(!kept.is_empty());
    for (name, value) in kept {
        assert_eq!(profile.get(name), value.parse::<u32>()?, "{name}");
    }
    Ok(())
}

#[test]
fn a_file_may_be_saved_and_typed_in_other_ways() -> Result<()> {
    let plain = version_1();
    let variants = [
        format!("\u{feff}{plain}"),
        plain.replace('\n', "\r\n"),
        plain.trim_end().into(),
        plain.replace(" = ", "\t=").replace('\n', "  # a remark\n\n  ").replace('"', "'"),
    ];
    for variant in variants {
        assert_eq!(open(&variant)?.to_string(), open(&plain)?.to_string(), "{variant:?}");
    }
    for number in ["1_024", "+1024", "0x400"] {
        assert_eq!(open(format!("{HEADER}[thresholds]\nfold_blocks = {number}"))?.get("fold_blocks"), 1024);
    }
    // Windows PowerShell's `>` writes this.
    let utf_16: Vec<_> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_refused(utf_16, "not text in UTF-8");
    Ok(())
}

#[test]
fn a_threshold_that_is_left_out_has_its_default_and_not_an_earlier_profiles_value() -> Result<()> {
    let (folder, device) = (tempfile::tempdir()?, Device::open("emu:gfx942".parse()?)?);
    let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
    fs::write(&first, format!("{HEADER}[thresholds]\nfold_blocks = 77"))?;
    fs::write(&second, HEADER)?;
    let (defaults, tuned) = (Profile::of(&device), device.with_profile(first)?);
    assert_eq!(Profile::of(&tuned).to_string(), defaults.with("fold_blocks", 77).to_string());
    assert_eq!(Profile::of(&tuned.with_profile(second)?).to_string(), defaults.to_string());
    assert_eq!(Profile::of(&device).to_string(), defaults.to_string());
    Ok(())
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    assert_refused("", "it has no `version`");
    assert_refused("version = '1'", "`version` should be a whole number");
    assert_refused("version = 1", "it has no `gpu`");
    assert_refused("version = 1\ngpu = 3", "`gpu` should be a string");
    assert_refused("version = 1\ngpu = \"cut sho", "line 2 is not valid TOML");
    assert_refused("{\"version\": 1}", "line 1 is not valid TOML");
    assert_refused(vec![b'\n'; 1 << 20], "it has over 65536 bytes");
    assert_refused(format!("{HEADER}fold_blocks = 2"), "\"fold_blocks\" is not one of");
    assert_refused(format!("{HEADER}thresholds = 2"), "should be a table");

    let with = |lines: &str| format!("{HEADER}[thresholds]\n{lines}");
    assert_refused(with("fold_blocks = 1\nfold_blocks = 2"), "line 6 is not valid TOML: duplicate key");
    assert_refused(with("fold_block = 1"), "no threshold named \"fold_block\"");
    for value in ["0", "1025", "-1", "2.5", "'2'", "[2]", "4294967298"] {
        assert_refused(
            with(&format!("fold_blocks = {value}")),
            "`fold_blocks` should be a whole number from 1 to 1024",
        );
    }
}

#[test]
fn a_file_from_a_later_release_or_for_another_gpu_is_refused() {
    assert_refused("version = 2\n[[gpus]]\nname = 'A'", "version 2, but this wavekit reads only up to 1");
    assert_refused(HEADER.replace("emulated AMD gfx942", "NVIDIA H200"), "it is for \"NVIDIA H200\" (gfx942), but");
    assert_refused(
        HEADER.replace("\"gfx942", "\"gfx950"),
        "(gfx950), but emu:gfx942 is \"emulated AMD gfx942\" (gfx942)",
    );
}
