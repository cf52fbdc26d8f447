//! Keeping the best four of eight groups of eight vectors.
//!
//! Lane `g` judges group `g`, as does every eighth lane after it.

use core::array;

use wavekit_shared::tuning::route::{Preset, Recipe};

use super::Router;
use super::memory::read_together;
use super::order::place_with;
use crate::block::ordinal::Entry;
use crate::block::team::VECTOR;
use crate::grid::route::merit::{self, BestTwo, MASKED};
use crate::{Max, wave};

const GROUPS: u32 = Preset::GROUPS;
const GROUP_VECTORS: u32 = Preset::GROUP_LEN / VECTOR as u32;

impl<const LANES: u32, const N: usize, const V: usize> Router<LANES, N, V> {
    /// The greatest merits of the vectors that stay, and a bit for each item that does. It syncs.
    pub(super) fn drop_groups(self, merits: &[f32; N]) -> ([f32; V], u32) {
        let vectors = merits.as_chunks::<VECTOR>().0;
        if self.preset.recipe != Recipe::Grouped {
            wave::sync();
            return (array::from_fn(|vector| crate::reduce(vectors[vector], Max)), u32::MAX);
        }
        let pairs: [_; V] = array::from_fn(|vector| BestTwo::of(vectors[vector]));
        let group_of = |vector: usize| vector as u32 * (LANES / GROUP_VECTORS) + self.lane / GROUP_VECTORS;
        for (vector, &pair) in pairs.iter().enumerate() {
            // SAFETY: nothing else is in the memory yet, and the vector is this lane's own.
            unsafe { self.memory.pair(group_of(vector), self.lane % GROUP_VECTORS).write(pair) };
        }
        wave::sync();
        // SAFETY: a group's pairs are aligned, and all were written before the sync.
        let [a, b, c, d, e, f, g, h] = unsafe { read_together(self.memory.pair(self.lane % GROUPS, 0)) };
        let BestTwo(best, second) = a.merge(b).merge(c.merge(d)).merge(e.merge(f).merge(g.merge(h)));

        let own = Entry { index: self.lane, ordinal: merit::of_group(best, second) };
        let rival = |mask: u32| Entry { index: self.lane ^ mask, ordinal: wave::shuffle_xor(own.ordinal, mask) };
        let rivals: [_; GROUPS as usize - 1] = array::from_fn(|number| rival(number as u32 + 1));
        let place = rivals.into_iter().fold(0, |place, rival| place_with(own, rival, place));
        let mut staying = Self::TEAM.ballot(place < Preset::KEPT) as u32;

        let bits = |vector: u32| ((1 << VECTOR) - 1) << (vector * VECTOR as u32);
        let (mut bests, mut present) = ([MASKED; V], 0);
        if Self::IS_WIDE {
            for vector in 0..V {
                let stays = staying >> group_of(vector) & 1 != 0;
                bests[vector] = if stays { pairs[vector].0 } else { MASKED };
                present |= if stays { bits(vector as u32) } else { 0 };
            }
        } else {
            // A lane has a vector of each group. Those that stay are packed, so that each is a part of its own.
            for best in &mut bests[..Preset::KEPT as usize] {
                let group = (u32::BITS - 1) - staying.leading_zeros();
                (staying, present) = (staying ^ 1 << group, present | bits(group));
                // SAFETY: the places of the groups all differ, so this is one that stays. The lane wrote its pair.
                *best = unsafe { (*self.memory.pair(group, self.lane)).0 };
            }
        }
        wave::sync();
        (bests, present)
    }
}
