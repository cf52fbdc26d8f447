//! A module to load, for tests of the runtime that do not care what is in it.

use std::fs;
use std::io::Read;
use std::path::Path;

use ruzstd::decoding::StreamingDecoder;
use wavekit::Target;

/// The smallest of the built-in modules for `target`, unpacked.
pub fn any_image(target: Target) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../host/prebuilt").join(target.name());
    let files = fs::read_dir(folder).unwrap().map(|entry| fs::read(entry.unwrap().path()).unwrap());
    let mut image = Vec::new();
    StreamingDecoder::new(&*files.min_by_key(Vec::len).unwrap()).unwrap().read_to_end(&mut image).unwrap();
    image
}
