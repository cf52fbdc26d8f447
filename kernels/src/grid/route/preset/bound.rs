//! A bound that at least `k` merits reach, and seldom many more.
//!
//! The token's experts are cut into 32 *parts*, and the bound is the `k`th greatest of the parts' best merits. For the
//! best 8 of 128 random merits, about 9 reach it.

use core::array;

use wavekit_shared::tuning::route::Preset;

use super::Router;
use super::memory::read_together;
use crate::grid::route::merit::{self, MASKED};
use crate::{Ascending, Max, Sum, arch, wave};

const PARTS: usize = Preset::WIDE as usize;

impl<const LANES: u32, const N: usize, const V: usize> Router<LANES, N, V> {
    /// The bound, given the greatest merit of each of this lane's vectors that stay, and -inf for the others.
    pub(super) fn bound(self, bests: [f32; V]) -> f32 {
        merit::of_ordinal(match LANES {
            4 => Self::bound_by_network::<{ PARTS / 4 }>(bests),
            8 => Self::bound_by_network::<{ PARTS / 8 }>(bests),
            16 => Self::bound_by_network::<{ PARTS / 16 }>(bests),
            _ => self.bound_by_counting(crate::reduce(bests, Max).max(MASKED)),
        })
    }

    /// Finds the bound for the greatest `k` by a bitonic network, with `OWN` parts in each lane.
    fn bound_by_network<const OWN: usize>(bests: [f32; V]) -> u32 {
        const K: usize = Preset::MAX_K as usize;
        let best_of =
            |part: usize| (0..V).filter(|vector| vector % OWN == part).fold(MASKED, |best, at| best.max(bests[at]));
        let mut ordinals: [_; OWN] = array::from_fn(|part| merit::ordinal(best_of(part)));
        wave::top_k::<K, _, _>(&mut ordinals, LANES, Ascending);
        if OWN == K { ordinals[OWN - 1] } else { Self::TEAM.broadcast(ordinals[OWN - 1], (K / OWN - 1) as u32) }
    }

    /// Each lane has one part, and counts those that beat it. Unlike a network's steps, no comparison waits for another.
    fn bound_by_counting(self, best: f32) -> u32 {
        let ordinal = arch::pin(merit::ordinal(best));
        // SAFETY: a wide preset has an aligned word for each lane, and a sync comes between its writer and its readers.
        let rivals: [f32; PARTS] = unsafe {
            self.memory.word(self.lane).write(best.to_bits());
            wave::sync();
            read_together(self.memory.word(0).cast())
        };
        // NVIDIA adds floats in parallel with its comparisons, but adds integers on the unit that compares.
        let place = crate::reduce(rivals.map(|rival| f32::from(rival > best)), Sum);
        Self::TEAM.reduce(if place < self.token.k as f32 { ordinal } else { 0 }, Max)
    }
}
