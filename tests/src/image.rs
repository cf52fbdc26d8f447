//! The built-in modules, as they are in `host/prebuilt`.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use ruzstd::decoding::StreamingDecoder;
use wavekit::Target;

use crate::root;

/// The smallest of the built-in modules for `target`, unpacked: one for tests that do not care what is in it.
pub fn any_image(target: Target) -> Vec<u8> {
    unpack(&prebuilt_files(target).min_by_key(|path| path.metadata().unwrap().len()).unwrap())
}

/// The name of each built-in module for `target`, and the module unpacked.
pub fn prebuilt_images(target: Target) -> impl Iterator<Item = (String, Vec<u8>)> {
    prebuilt_files(target).map(|path| (path.file_prefix().unwrap().display().to_string(), unpack(&path)))
}

fn prebuilt_files(target: Target) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(root().join("host/prebuilt").join(target.name())).unwrap().map(|entry| entry.unwrap().path())
}

fn unpack(path: &Path) -> Vec<u8> {
    let mut image = Vec::new();
    StreamingDecoder::new(&*fs::read(path).unwrap()).unwrap().read_to_end(&mut image).unwrap();
    image
}
