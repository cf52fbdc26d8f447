//! Merits, the numbers by which experts are chosen.
//!
//! With a bias, an expert's merit is its score plus its bias. Without one, the merit is the logit itself. Scores would
//! give the same order if they were exact, but in `f32` the sigmoids of 18 and of 30 are both 1.

use wavekit_shared::word::Word;

use crate::arch;
use crate::block::team::VECTOR;

/// The merit of a *masked* expert: one whose logit is -inf or NaN. It is also what a merit of NaN counts as.
pub(super) const MASKED: f32 = f32::NEG_INFINITY;

/// An expert's merit, given its score plus its bias, or else its logit. It is never NaN.
pub(super) fn unless_masked(logit: f32, merit: f32) -> f32 {
    if logit > MASKED { merit.max(MASKED) } else { MASKED }
}

/// Whether `count` pairs of numbers are all finite, at one instruction for each pair. Huge numbers may also give false.
pub(super) fn are_finite(count: usize, pair: impl Fn(usize) -> (f32, f32)) -> bool {
    // Any infinity or NaN leaves a sum of products not finite. Two sums take half as long as one to wait for.
    let (mut sum, mut other) = (0.0, 0.0);
    for number in 0..count {
        let (a, b) = pair(number);
        (sum, other) = (other, arch::multiply_add(a, b, sum));
    }
    (sum + other).is_finite()
}

/// The same number, pinned so that what is computed from it stays in the rare branch that needs it.
pub(super) fn pinned(number: f32) -> f32 {
    f32::from_bits(arch::pin(number.to_bits()))
}

/// The ordinal of a merit that is not NaN. A greater merit has a lesser ordinal, and +0 counts as greater than -0.
pub(super) fn ordinal(merit: f32) -> u32 {
    flip_positive(merit.to_bits())
}

pub(super) fn of_ordinal(ordinal: u32) -> f32 {
    f32::from_bits(flip_positive(ordinal))
}

/// The ordinal of the sum of a group's two greatest merits. A masked second expert adds nothing, so that it does not
/// cost the first its place.
pub(super) fn of_group(best: f32, second: f32) -> u32 {
    ordinal(if second > MASKED { best + second } else { best })
}

/// Inverts all but the sign of a positive float. It is its own inverse.
fn flip_positive(bits: u32) -> u32 {
    bits ^ (!arch::hide(bits.spread_sign()) & u32::MAX >> 1)
}

/// A merit that is not NaN, or its ordinal.
pub(super) trait Merit: Copy {
    /// The better of the two, and the other.
    fn ranked(self, other: Self) -> BestTwo<Self>;
}

impl Merit for f32 {
    fn ranked(self, other: Self) -> BestTwo<Self> {
        BestTwo(self.max(other), self.min(other))
    }
}

impl Merit for u32 {
    fn ranked(self, other: Self) -> BestTwo<Self> {
        BestTwo(self.min(other), self.max(other))
    }
}

/// The best of some merits, and the next.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(super) struct BestTwo<M>(pub(super) M, pub(super) M);

impl<M: Merit> BestTwo<M> {
    pub(super) fn of([a, b, c, d]: [M; VECTOR]) -> Self {
        a.ranked(b).merge(c.ranked(d))
    }

    pub(super) fn merge(self, other: Self) -> Self {
        let Self(best, beaten) = self.0.ranked(other.0);
        Self(best, beaten.ranked(self.1.ranked(other.1).0).0)
    }
}
