//! Which family of AMD GPUs this build is for. rustc has no `cfg` for that, so the builder names it in the environment.

use crate::arch::amd::Family;

const TARGET: (Family, u32) = match env!("WAVEKIT_FAMILY", "build device code with wavekit-builder").as_bytes() {
    b"gfx7" => (Family::Gfx7, 64),
    b"gfx9" => (Family::Gfx9, 64),
    b"gfx950" => (Family::Gfx950, 64),
    b"rdna" => (Family::Rdna, 32),
    b"rdna-wave64" => (Family::Rdna, 64),
    _ => panic!("wavekit-kernels does not know this family"),
};

pub(super) const FAMILY: Family = TARGET.0;
pub(crate) const WAVE_SIZE: u32 = TARGET.1;
