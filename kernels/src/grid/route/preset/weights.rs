//! Handing the best `k` candidates over to be weighed and written.

use wavekit_shared::tuning::route::Preset;

use super::Router;
use super::memory::read_together;
use crate::Sum;
use crate::grid::route::score::Score;
use crate::grid::route::token::Choice;
use crate::wave::{self, Group};

impl<const LANES: u32, const N: usize, const V: usize> Router<LANES, N, V> {
    /// Moves the best candidates to the first lanes, so that no lane weighs the others.
    pub(super) fn weigh_in_order<const P: usize>(self, placed: [(u32, Choice); P], score: Score) {
        let Self { token, lane, memory, .. } = self;
        let lanes = Group::new(LANES.min(Preset::MAX_K));
        let (greatest, add) = (|number| Self::greatest(number, lanes), |share| lanes.reduce(share, Sum));
        // SAFETY: one candidate has each place below `k`, and is written there before the sync. One lane then has it.
        unsafe {
            for (place, choice) in placed {
                if place < token.k {
                    memory.choice(place).write(choice);
                }
            }
            wave::sync();
            let choice_at = |place| memory.choice(place).read();
            if LANES < Preset::MAX_K {
                token.finish([2 * lane, 2 * lane + 1], choice_at, score, greatest, add);
            } else {
                token.finish([lane], choice_at, score, greatest, add);
            }
        }
    }

    /// Weighs each candidate in the lane that has it. Only the terms of the sum are moved, which takes less time.
    pub(super) fn weigh_in_place(self, (place, choice): (u32, Choice), score: Score) {
        let term = |place: u32| self.memory.choice(0).cast::<f32>().wrapping_add(place as usize);
        // SAFETY: one slot has each of the first places, as padding is numbered. Its term is written before the sync.
        unsafe {
            let add = |share| {
                if place < Preset::MAX_K {
                    term(place).write(share);
                }
                wave::sync();
                crate::reduce(read_together::<_, { Preset::MAX_K as usize }>(term(0)), Sum)
            };
            self.token.finish([place], |_| choice, score, |number| Self::greatest(number, Self::TEAM), add);
        }
    }
}
