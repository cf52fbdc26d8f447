//! The built-in modules, as they are shipped.

use std::io::Read;
use std::ops::Range;

use ruzstd::decoding::StreamingDecoder;
use wavekit::Target;

/// The smallest of the built-in modules for `target`, unpacked: one for tests that do not care what is in it.
pub fn any_image(target: Target) -> Vec<u8> {
    let (_, frame, range) = packed(target).min_by_key(|(_, _, range)| range.len()).unwrap();
    unpack(frame, range)
}

/// The name of each built-in module for `target`, and the module unpacked.
pub fn prebuilt_images(target: Target) -> impl Iterator<Item = (String, Vec<u8>)> {
    packed(target).map(|(module, frame, range)| (module.into(), unpack(frame, range)))
}

/// The name of each module, its frame, and where the image for `target` lies in that.
fn packed(target: Target) -> impl Iterator<Item = (&'static str, &'static [u8], Range<usize>)> {
    wavekit_images_amd::BUNDLES.iter().chain(wavekit_images_nvidia::BUNDLES).filter_map(move |bundle| {
        let (_, range) =
            bundle.contents().find(|(image, _)| image.target == target.name() && image.format != "cubin")?;
        Some((bundle.module, bundle.frame, range))
    })
}

fn unpack(frame: &[u8], range: Range<usize>) -> Vec<u8> {
    let mut images = Vec::new();
    StreamingDecoder::new(frame).unwrap().read_to_end(&mut images).unwrap();
    images[range].to_vec()
}
