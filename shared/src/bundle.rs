//! The form in which the built-in kernels are shipped.

use core::ops::Range;

/// One module, built for several similar targets. Their code has much in common, so the images are compressed together.
pub struct Bundle {
    /// The name of the module, one of [`abi::modules`](crate::abi::modules).
    pub module: &'static str,
    /// The images, in the order of the frame.
    pub images: &'static [Image],
    /// One Zstandard frame, which holds the images end to end.
    pub frame: &'static [u8],
}

/// A module as one driver loads it.
pub struct Image {
    /// The target or processor, such as `gfx942` or `sm_90`.
    pub target: &'static str,
    /// `hsaco`, `ptx` or `cubin`.
    pub format: &'static str,
    /// Its length in bytes, unpacked.
    pub len: usize,
    /// It identifies all that the image was built from.
    pub stamp: &'static str,
}

impl Bundle {
    /// Each image, and where it lies in the unpacked frame.
    pub fn contents(&self) -> impl Iterator<Item = (&'static Image, Range<usize>)> {
        self.images.iter().scan(0, |end, image| {
            *end += image.len;
            Some((image, *end - image.len..*end))
        })
    }
}
