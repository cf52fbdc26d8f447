//! Putting the candidates in order. They are so few that comparing every two is quickest.

use core::array;

use super::Router;
use super::memory::read_together;
use crate::arch;
use crate::block::ordinal::Entry;
use crate::grid::route::token::Choice;

/// The rivals that are read together.
const RUN: usize = 4;
/// Seldom are there more candidates than this, so no lane tests whether there are fewer.
const USUAL: u32 = 12;

impl<const LANES: u32, const N: usize, const V: usize> Router<LANES, N, V> {
    /// The place and the expert of each of this lane's slots, of which the token's first `count` hold candidates.
    pub(super) fn order<const P: usize>(self, count: u32) -> [(u32, Choice); P] {
        let memory = self.memory;
        let slots: [_; P] = array::from_fn(|turn| turn as u32 * LANES + self.lane);
        // SAFETY: all the slots were filled before the last sync, and a run of them is aligned.
        unsafe {
            let own = slots.map(|slot| (memory.entry(slot).read(), memory.logit(slot).read()));
            let mut places = [0; P];
            let mut compare = |first: u32| {
                let rivals: [Entry<u32>; RUN] = read_together(memory.entry(first));
                for turn in 0..P {
                    places[turn] =
                        rivals.iter().fold(places[turn], |place, &rival| place_with(own[turn].0, rival, place));
                }
            };
            // One slow token would hold up a whole small batch.
            let usual = if Self::IS_WIDE { USUAL + RUN as u32 } else { USUAL };
            (0..usual / RUN as u32).for_each(|run| compare(run * RUN as u32));
            if count > usual {
                core::hint::cold_path();
                (usual / RUN as u32..self.preset.candidates() / RUN as u32).for_each(|run| compare(run * RUN as u32));
            }
            array::from_fn(|turn| (places[turn], Choice(own[turn].0.index, own[turn].1)))
        }
    }
}

/// Adds one to `place` if `rival` precedes `own`.
pub(super) fn place_with(own: Entry<u32>, rival: Entry<u32>, place: u32) -> u32 {
    // Hiding the place keeps this one predicated sum. In a long chain, LLVM would carry both outcomes along.
    if rival.precedes(own) { arch::hide(place) + 1 } else { place }
}
