//! Merits, the numbers by which experts are chosen.
//!
//! With a bias, an expert's merit is its score plus its bias. Without one, the merit is the logit itself. Scores would give
//! the same order if they were exact, but in `f32` the sigmoids of 18 and of 30 are both 1.

use wavekit_shared::word::Word;

use crate::arch;
use crate::block::team::{ITEMS, mask};

/// The merit of a *masked* expert: one whose logit is -inf or NaN. It is also what a merit of NaN counts as.
pub(super) const MASKED: f32 = f32::NEG_INFINITY;

/// A bit for each of a thread's values, set unless the value is -inf or NaN.
pub(super) fn unmasked(values: &[f32; ITEMS]) -> u32 {
    // Any infinity or NaN leaves this sum of products not finite. That takes a quarter of the instructions of the mask.
    let probe = values.as_chunks().0.iter().fold(0.0, |sum, &[a, b]| arch::multiply_add(a, b, sum));
    if probe.is_finite() {
        return u32::MAX;
    }
    // Pinned, or the comparisons would be moved out of the branch.
    let floor = f32::from_bits(arch::pin(MASKED.to_bits()));
    mask(values, |value| value > floor)
}

/// The ordinal of a merit that is neither NaN nor -0. A greater merit has a lesser ordinal.
pub(super) fn ordinal(merit: f32) -> u32 {
    flip_positive(merit.to_bits())
}

/// The ordinal of the sum of a group's two greatest merits, given theirs. A masked second expert adds nothing, so that it
/// does not cost the first its place.
pub(super) fn of_group(best: u32, second: u32) -> u32 {
    let [best, second] = [best, second].map(|ordinal| f32::from_bits(flip_positive(ordinal)));
    ordinal(if second > MASKED { best + second } else { best })
}

/// Inverts all but the sign of a positive float. It is its own inverse.
fn flip_positive(bits: u32) -> u32 {
    bits ^ (!arch::hide(bits.spread_sign()) & u32::MAX >> 1)
}
