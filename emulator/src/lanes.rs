//! Vectors and masks with an element for each lane.

use std::{array, iter};

/// A vector register. A wave of 32 lanes uses the first half.
pub(crate) type Vector = [u32; 64];

pub(crate) static LANE_INDICES: Vector = {
    let mut indices = [0; 64];
    let mut lane = 0;
    while lane < 64 {
        indices[lane] = lane as u32;
        lane += 1;
    }
    indices
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WaveSize {
    Wave32,
    Wave64,
}

impl WaveSize {
    #[inline(always)]
    pub(crate) fn lanes(self) -> usize {
        32 << self as usize
    }

    /// The mask of all the lanes.
    #[inline(always)]
    pub(crate) fn all(self) -> u64 {
        u64::MAX >> (64 - self.lanes())
    }
}

pub(crate) fn is_set(mask: u64, lane: usize) -> bool {
    mask >> lane & 1 == 1
}

/// The lanes of a mask, in order.
#[inline]
pub(crate) fn active(mut mask: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize % 64);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Sets the lanes of `mask` to all ones, and the others to zero.
#[inline]
pub(crate) fn spread(size: WaveSize, mask: u64, to: &mut Vector) {
    for (half, words) in to[..size.lanes()].as_chunks_mut::<32>().0.iter_mut().enumerate() {
        let mask = (mask >> (32 * half)) as u32;
        *words = array::from_fn(|lane| u32::from(mask & 1 << lane != 0).wrapping_neg());
    }
}

/// The inverse of [`spread`].
#[inline]
pub(crate) fn ballot(size: WaveSize, flags: &Vector) -> u64 {
    let half = |flags: &[u32; 32]| (0..32).fold(0, |mask, lane| mask | flags[lane] & 1 << lane);
    flags[..size.lanes()].as_chunks().0.iter().rfold(0, |mask, flags| mask << 32 | u64::from(half(flags)))
}

/// Copies the lanes of `mask`.
#[inline(always)]
pub(crate) fn blend(size: WaveSize, mask: u64, from: &Vector, to: &mut Vector) {
    let halves = to[..size.lanes()].as_chunks_mut::<32>().0.iter_mut().zip(from.as_chunks::<32>().0);
    for (half, (to, from)) in halves.enumerate() {
        match (mask >> (32 * half)) as u32 {
            u32::MAX => *to = *from,
            0 => {}
            mask => blend_some(mask, from, to),
        }
    }
}

#[inline(never)]
fn blend_some(mask: u32, from: &[u32; 32], to: &mut [u32; 32]) {
    for lane in 0..32 {
        to[lane] ^= (to[lane] ^ from[lane]) & u32::from(mask & 1 << lane != 0).wrapping_neg();
    }
}
