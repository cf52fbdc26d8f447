//! The cheapest instruction for each way of exchanging words between lanes.
//!
//! DPP and `v_permlane*` run on the vector unit. `ds_swizzle` takes a trip through the LDS crossbar, and `ds_bpermute`
//! an address register as well. A *row* is 16 lanes.

use core::arch::amdgpu;
use core::intrinsics::is_val_statically_known;

use super::lane;
use super::target::{FAMILY, Family, WAVE_SIZE};

const ROW_ROR_8: u32 = 0x128;
const ROW_MIRROR: u32 = 0x140;
const ROW_HALF_MIRROR: u32 = 0x141;
const ROW_XMASK: u32 = 0x160;

unsafe extern "unadjusted" {
    #[link_name = "llvm.amdgcn.ds.swizzle"]
    safe fn ds_swizzle(word: u32, pattern: u32) -> u32;
}

/// The word of lane `source`, modulo the wave's size.
pub(crate) fn shuffle(word: u32, source: u32) -> u32 {
    // GFX7 has no `ds_bpermute`, and RDNA's does not cross the middle of a wave of 64.
    if FAMILY == Family::Gfx7 || (FAMILY == Family::Rdna && WAVE_SIZE == 64) {
        // SAFETY: every lane reads the same lane, which is in the wave.
        let read = |lane| unsafe { amdgpu::readlane_u32(word, lane) };
        return (0..WAVE_SIZE).map(|lane| (lane, read(lane))).fold(0, |found, (lane, word)| {
            if lane == source % WAVE_SIZE { word } else { found } //
        });
    }
    // SAFETY: the instruction reads registers only, and wraps its address.
    unsafe { amdgpu::ds_bpermute(source.wrapping_mul(4), word) }
}

/// The word of the lane whose number differs from this one's by the bits of `mask`.
pub(crate) fn shuffle_xor(word: u32, mask: u32) -> u32 {
    macro_rules! with_immediate {
        ($($immediate:literal)*) => {
            match mask {
                $($immediate => return within_32::<$immediate>(word),)*
                _ => {}
            }
        };
    }
    if is_val_statically_known(mask) {
        with_immediate!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
    }
    shuffle(word, lane() ^ mask)
}

fn within_32<const MASK: u32>(word: u32) -> u32 {
    /// Stands in for `ROW_XMASK + MASK`, which is not allowed as a const argument.
    macro_rules! row_xmask {
        ($($mask:literal)*) => {
            match MASK {
                $($mask => dpp::<{ ROW_XMASK + $mask }>(word),)*
                _ => across_rows(word, MASK % 16),
            }
        };
    }
    match (FAMILY, MASK) {
        (Family::Rdna, _) => row_xmask!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15),
        (Family::Gfx9 | Family::Gfx950, 1) => dpp::<{ quad_perm([1, 0, 3, 2]) }>(word),
        (Family::Gfx9 | Family::Gfx950, 2) => dpp::<{ quad_perm([2, 3, 0, 1]) }>(word),
        (Family::Gfx9 | Family::Gfx950, 3) => dpp::<{ quad_perm([3, 2, 1, 0]) }>(word),
        (Family::Gfx9 | Family::Gfx950, 7) => dpp::<ROW_HALF_MIRROR>(word),
        (Family::Gfx9 | Family::Gfx950, 8) => dpp::<ROW_ROR_8>(word),
        (Family::Gfx9 | Family::Gfx950, 15) => dpp::<ROW_MIRROR>(word),
        // The pattern's three fields are an xor, an or and an and of the lane's number.
        _ => ds_swizzle(word, const { MASK << 10 | 0x1f }),
    }
}

const fn quad_perm([a, b, c, d]: [u32; 4]) -> u32 {
    a | b << 2 | c << 4 | d << 6
}

fn dpp<const CONTROL: u32>(word: u32) -> u32 {
    // SAFETY: callers choose a control that the target has.
    unsafe { amdgpu::update_dpp::<CONTROL, 0xf, 0xf, true>(0, word) }
}

/// Reads the other row of a pair, with `mask` applied to the place in the row.
fn across_rows(word: u32, mask: u32) -> u32 {
    let mask = 0x1111_1111 * mask;
    // SAFETY: only RDNA gets here, and the selectors are the same in every lane.
    unsafe { amdgpu::permlanex16_u32::<false, true>(word, word, 0x7654_3210 ^ mask, 0xfedc_ba98 ^ mask) }
}

/// Whether [`swap_lanes`] exists for this distance.
pub(crate) fn has_lane_swap(distance: u32) -> bool {
    FAMILY == Family::Gfx950 && matches!(distance, 16 | 32)
}

/// Of each two lanes that are `distance` apart, gives the lower both their `a`, and the upper both their `b`.
pub(crate) fn swap_lanes(a: u32, b: u32, distance: u32) -> (u32, u32) {
    assert!(has_lane_swap(distance));
    // SAFETY: the target has the instructions.
    unsafe {
        match distance {
            16 => amdgpu::permlane16_swap::<false, false>(a, b),
            _ => amdgpu::permlane32_swap::<false, false>(a, b),
        }
    }
}
