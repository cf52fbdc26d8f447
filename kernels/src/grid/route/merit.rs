//! Merits, the numbers by which experts are chosen.
//!
//! With a bias, an expert's merit is its score plus its bias. Without one, the merit is the logit itself. Scores would
//! give the same order if they were exact, but in `f32` the sigmoids of 18 and of 30 are both 1.

use wavekit_shared::word::Word;

use crate::arch;
use crate::block::team::{ITEMS, mask};

/// The merit of a *masked* expert: one whose logit is -inf or NaN. It is also what a merit of NaN counts as.
pub(super) const MASKED: f32 = f32::NEG_INFINITY;

/// A bit for each of a thread's values, set unless the value is -inf or NaN.
pub(super) fn unmasked(values: &[f32; ITEMS]) -> u32 {
    if are_finite(ITEMS / 2, |pair| (values[2 * pair], values[2 * pair + 1])) {
        return u32::MAX;
    }
    let floor = pinned_floor();
    mask(values, |value| value > floor)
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

/// [`MASKED`], pinned so that comparisons with it stay in the rare branch that needs them.
pub(super) fn pinned_floor() -> f32 {
    f32::from_bits(arch::pin(MASKED.to_bits()))
}

/// The ordinal of a merit that is neither NaN nor -0. A greater merit has a lesser ordinal.
pub(super) fn ordinal(merit: f32) -> u32 {
    flip_positive(merit.to_bits())
}

/// The ordinal of the sum of a group's two greatest merits, given theirs. A masked second expert adds nothing, so that
/// it does not cost the first its place.
pub(super) fn of_group(best: u32, second: u32) -> u32 {
    let [best, second] = [best, second].map(|ordinal| f32::from_bits(flip_positive(ordinal)));
    ordinal(if second > MASKED { best + second } else { best })
}

/// Inverts all but the sign of a positive float. It is its own inverse.
fn flip_positive(bits: u32) -> u32 {
    bits ^ (!arch::hide(bits.spread_sign()) & u32::MAX >> 1)
}
