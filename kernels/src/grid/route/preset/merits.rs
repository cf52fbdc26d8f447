//! Loading a lane's logits and biases, and turning them into merits.

use core::array;

use wavekit_shared::tuning::route::Recipe;

use super::Router;
use crate::block::team::VECTOR;
use crate::grid::route::merit::{self, MASKED};
use crate::grid::route::score::{Score, Softmax};
use crate::{Sum, arch};

impl<const LANES: u32, const N: usize, const V: usize> Router<LANES, N, V> {
    /// The function that scores the token's logits, and this lane's logits and merits. Without a bias, a merit may
    /// be NaN or -0.
    ///
    /// Items beyond the last expert are masked. Their ids are the highest, so they are never among the best `k`.
    ///
    /// # Safety
    ///
    /// The logits and any bias must be whole, aligned vectors.
    pub(super) unsafe fn merits(self) -> (Score, [f32; N], [f32; N]) {
        let experts = self.token.logits.len;
        let starts: [_; V] = array::from_fn(|vector| self.id((vector * VECTOR) as u32));
        // A wide lane has so few vectors that it clamps them in less time than a branch takes.
        let is_full = self.preset.recipe == Recipe::Grouped || !Self::IS_WIDE && experts == self.preset.experts;
        // SAFETY: the caller vouches for the vectors, and each lies within the experts or is clamped to their last.
        let (mut logits, biases) = unsafe {
            if is_full {
                self.load(starts)
            } else {
                let (logits, biases) = self.load(starts.map(|start| start.min(experts - VECTOR as u32)));
                (array::from_fn(|item| if starts[item / VECTOR] < experts { logits[item] } else { MASKED }), biases)
            }
        };
        if !self.token.biased {
            let mut softmax = Softmax::UNIT;
            if self.token.needs_denominator() {
                logits = logits.map(|logit| logit.max(MASKED));
                let add = |sums: [f32; 2]| sums.map(|sum| Self::TEAM.reduce(sum, Sum));
                softmax = Softmax::of(&logits, |logit| Self::greatest(logit, Self::TEAM), add);
            }
            return (self.token.score(softmax), logits, logits);
        }

        let mut merits: [_; N] = array::from_fn(|item| Score::Sigmoid.of(logits[item]) + biases[item]);
        if Self::IS_WIDE {
            merits = array::from_fn(|item| merit::unless_masked(logits[item], merits[item]));
        } else if !merit::are_finite(N, |item| (logits[item], merits[item])) {
            merits = array::from_fn(|item| merit::unless_masked(merit::pinned(logits[item]), merits[item]));
        }
        (Score::Sigmoid, logits, merits)
    }

    /// The logits and any biases of the vectors that begin at `starts`.
    ///
    /// # Safety
    ///
    /// The vectors must be aligned, and lie within the experts.
    unsafe fn load(self, starts: [u32; V]) -> ([f32; N], [f32; N]) {
        let token = self.token;
        // SAFETY: the caller vouches for the vectors.
        unsafe {
            // Without the pin, these loads would be moved to after the wait for the logits.
            let biases = if token.biased { token.bias.load_aligned(starts).map(arch::pin) } else { [0; N] };
            (token.widen(token.logits.load_aligned(starts)), biases.map(f32::from_bits))
        }
    }
}
