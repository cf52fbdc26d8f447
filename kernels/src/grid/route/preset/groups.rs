//! Dropping the worst of eight groups of eight vectors. Lane `g` judges group `g`, as does every eighth lane after it.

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
    /// The greatest merit that stays in each of this lane's vectors, and a bit for each item that stays. It syncs.
    pub(super) fn drop_groups(self, merits: &[f32; N], kept: u32) -> ([f32; V], u32) {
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
        wave::sync();
        let BestTwo(best, second) = a.merge(b).merge(c.merge(d)).merge(e.merge(f).merge(g.merge(h)));

        let own = Entry { index: self.lane, ordinal: merit::of_group(best, second) };
        let rival = |mask: u32| Entry { index: self.lane ^ mask, ordinal: wave::shuffle_xor(own.ordinal, mask) };
        let rivals: [_; GROUPS as usize - 1] = array::from_fn(|number| rival(number as u32 + 1));
        let place = rivals.into_iter().fold(0, |place, rival| place_with(own, rival, place));
        let staying = Self::TEAM.ballot(place < kept) as u32;

        let stays: [_; V] = array::from_fn(|vector| staying >> group_of(vector) & 1 != 0);
        let bits = |vector: usize| if stays[vector] { ((1 << VECTOR) - 1) << (vector * VECTOR) } else { 0 };
        (array::from_fn(|vector| if stays[vector] { pairs[vector].0 } else { MASKED }), (0..V).map(bits).sum())
    }
}
