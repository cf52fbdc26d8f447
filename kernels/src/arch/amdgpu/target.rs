//! Which AMD GPU this build is for. rustc has no `cfg` for that, so the builder names it in the environment.

use crate::arch::amd::Family;

const TARGET: (Family, u32) = match env!("WAVEKIT_TARGET", "build device code with wavekit-builder").as_bytes() {
    b"gfx700" => (Family::Gfx7, 64),
    b"gfx90a" | b"gfx942" => (Family::Gfx9, 64),
    b"gfx950" => (Family::Gfx950, 64),
    b"gfx10-3-generic" | b"gfx11-generic" | b"gfx12-generic" => (Family::Rdna, 32),
    b"gfx10-3-generic-wave64" => (Family::Rdna, 64),
    _ => panic!("wavekit-kernels does not know this target"),
};

pub(super) const FAMILY: Family = TARGET.0;
pub(crate) const WAVE_SIZE: u32 = TARGET.1;
