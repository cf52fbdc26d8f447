//! The cheapest instruction for each way of exchanging words between lanes.
//!
//! DPP and `v_permlane*` run on the vector unit. `ds_swizzle` takes a trip through the LDS crossbar, and `ds_bpermute`
//! an address register as well. A *row* is 16 lanes.

use core::arch::amdgpu;
use core::intrinsics::is_val_statically_known;

use super::target::{FAMILY, WAVE_SIZE};
use super::{ballot, lane};
use crate::arch::amd::{self, Family, QuadPerm, RowHalfMirror, RowMirror, RowRor, RowXmask, WaveShl, WaveShr, dpp};

/// GFX7 has no `ds_bpermute`, and RDNA's does not cross the middle of a wave of 64.
const HAS_PERMUTE: bool = !matches!((FAMILY, WAVE_SIZE), (Family::Gfx7, _) | (Family::Rdna, 64));

/// The word of lane `source`, modulo the wave's size.
pub(crate) fn shuffle(word: u32, source: u32) -> u32 {
    // SAFETY: the instruction reads registers only, and wraps its address.
    let permute = || unsafe { amdgpu::ds_bpermute(source.wrapping_mul(4), word) };
    match FAMILY {
        _ if HAS_PERMUTE => permute(),
        Family::Gfx7 => read_each(word, source, true, 0),
        _ => read_each(word, source, (source ^ lane()) & 32 != 0, permute()),
    }
}

/// [`shuffle`] for when only `_callers` are active. They must read only each other.
pub(crate) fn shuffle_among(word: u32, source: u32, _callers: u64) -> u32 {
    shuffle(word, source)
}

/// Serves the lanes that are `waiting` through a scalar register, one source at a time. The others keep `found`.
fn read_each(word: u32, source: u32, waiting: bool, mut found: u32) -> u32 {
    let mut waiting = ballot(waiting);
    while waiting != 0 {
        let next = amd::readlane(source, waiting.trailing_zeros());
        let read = amd::readlane(word, next);
        found = if source == next { read } else { found };
        waiting &= !ballot(source == next);
    }
    found
}

/// The word of the lane `distance` lower, and whether that lane is at least `floor`. If not, the word is of no use.
pub(crate) fn shuffle_up(word: u32, distance: u32, floor: u32) -> (u32, bool) {
    let found = lane() - floor >= distance;
    (if is_wave_shift(distance) { dpp(word, WaveShr) } else { shuffle(word, lane().wrapping_sub(distance)) }, found)
}

/// The word of the lane `distance` higher, and whether that lane is at most `ceiling`. If not, the word is of no use.
pub(crate) fn shuffle_down(word: u32, distance: u32, ceiling: u32) -> (u32, bool) {
    let found = ceiling - lane() >= distance;
    (if is_wave_shift(distance) { dpp(word, WaveShl) } else { shuffle(word, lane().wrapping_add(distance)) }, found)
}

fn is_wave_shift(distance: u32) -> bool {
    matches!(FAMILY, Family::Gfx9 | Family::Gfx950) && is_val_statically_known(distance) && distance == 1
}

/// The word of the lane whose number differs from this one's by the bits of `mask`.
pub(crate) fn shuffle_xor(word: u32, mask: u32) -> u32 {
    macro_rules! with_immediate {
        ($($immediate:literal)*) => {
            match mask {
                $($immediate => return within_32::<$immediate>(word),)*
                32..64 if const { !HAS_PERMUTE } => return across_halves(word, mask),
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
    /// Stands in for `RowXmask::<MASK>`, which must not even be named with a mask beyond the row.
    macro_rules! row_xmask {
        ($($mask:literal)*) => {
            match MASK {
                $($mask => dpp(word, RowXmask::<$mask>),)*
                _ => amd::permlanex16(word, 0xfedc_ba98_7654_3210 ^ (0x1111_1111_1111_1111 * u64::from(MASK % 16))),
            }
        };
    }
    match (FAMILY, MASK) {
        (Family::Rdna, _) => row_xmask!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15),
        (Family::Gfx9 | Family::Gfx950, 1) => dpp(word, QuadPerm::<1, 0, 3, 2>),
        (Family::Gfx9 | Family::Gfx950, 2) => dpp(word, QuadPerm::<2, 3, 0, 1>),
        (Family::Gfx9 | Family::Gfx950, 3) => dpp(word, QuadPerm::<3, 2, 1, 0>),
        (Family::Gfx9 | Family::Gfx950, 7) => dpp(word, RowHalfMirror),
        (Family::Gfx9 | Family::Gfx950, 8) => dpp(word, RowRor::<8>),
        (Family::Gfx9 | Family::Gfx950, 15) => dpp(word, RowMirror),
        _ => amd::swizzle::<0x1f, 0, MASK, _>(word),
    }
}

/// With every source known, [`read_each`] needs no search.
fn across_halves(word: u32, mask: u32) -> u32 {
    (0..WAVE_SIZE).fold(word, |moved, lane| amd::writelane(moved, amd::readlane(word, lane ^ mask), lane))
}

/// Whether [`swap_lanes`] exists for this distance.
pub(crate) fn has_lane_swap(distance: u32) -> bool {
    FAMILY == Family::Gfx950 && matches!(distance, 16 | 32)
}

/// Of each two lanes that are `distance` apart, gives the lower both their `a`, and the upper both their `b`.
pub(crate) fn swap_lanes(a: u32, b: u32, distance: u32) -> (u32, u32) {
    assert!(has_lane_swap(distance));
    if distance == 16 { amd::permlane16_swap(a, b) } else { amd::permlane32_swap(a, b) }
}
