//! Narrowing a team's keys down to a *shortlist*, which is sure to hold the best `k`.
//!
//! If `k` vectors each have a key that meets a bound, then at least `k` keys meet it. So one histogram of the vectors'
//! best ordinals gives a bound, for a quarter of the work of counting every key. If too many keys meet that bound, a
//! radix select runs on all the ordinals. If too many still tie, it runs on the indices of those that do.
//!
//! For example, for the best 8 of 1,024 keys, a team counts 256 ordinals, and lists from 8 to 24 keys.

use core::array;

use super::Window;
use crate::arch;
use crate::block::io::row::Row;
use crate::block::ordinal::{NONE, Ordinal};
use crate::block::team::{ITEMS, Team, VECTOR, VECTORS, mask, pad};

/// What to select.
#[derive(Clone, Copy)]
pub(crate) struct Goal<W> {
    /// At least 1.
    pub(crate) k: u32,
    /// The longest that the list may be: at least `k`.
    pub(crate) capacity: u32,
    /// Indices are below this.
    pub(crate) len: u32,
    /// The low bits that are the same in all ordinals.
    pub(crate) idle_bits: u32,
    /// A hint: how many threads hold keys.
    pub(crate) holders: u32,
    /// A hint: an ordinal that `k` keys are likely to meet.
    pub(crate) bound: W,
}

/// What is on a list.
#[derive(Clone, Copy)]
pub(crate) struct Shortlist<W> {
    /// At least `k`, or else all the keys that there are.
    pub(crate) count: u32,
    pub(crate) best: W,
    /// No listed ordinal is above this.
    pub(crate) bound: W,
}

impl<W: Ordinal> Shortlist<W> {
    /// The same list, with a bound that holds whatever the idle bits of `keys` are. A level of chunk maxima does not
    /// store those bits.
    pub(crate) fn loosened(self, keys: Row) -> Self {
        Self { bound: !(!self.bound & W::MAX << keys.idle_bits::<W>()), ..self }
    }
}

impl<W: Ordinal> Goal<W> {
    /// Writes the indices of the chosen keys to `list`, in no particular order, and syncs.
    ///
    /// Only items whose bits in `present` are set count, and `minima` has the best of those in each vector, or else the
    /// last ordinal. `start_of` gives the index at which a vector starts.
    ///
    /// # Safety
    ///
    /// `list` must be one of the team's, and not in use.
    pub(crate) unsafe fn shortlist(
        self,
        team: Team,
        ordinals: [W; ITEMS],
        present: u32,
        minima: [W; VECTORS],
        start_of: impl Fn(u32) -> u32,
        list: *mut u32,
    ) -> Shortlist<W> {
        // SAFETY: the caller vouches for the list.
        unsafe { self.shortlist_within(team, ordinals, present, self.bound(team, minima), start_of, list) }
    }

    /// [`shortlist`](Self::shortlist), given the team's best ordinal and a bound that at least `k` ordinals meet.
    ///
    /// # Safety
    ///
    /// As [`shortlist`](Self::shortlist).
    pub(crate) unsafe fn shortlist_within(
        self,
        team: Team,
        mut ordinals: [W; ITEMS],
        present: u32,
        (best, mut bound): (W, W),
        start_of: impl Fn(u32) -> u32,
        list: *mut u32,
    ) -> Shortlist<W> {
        let Self { k, capacity, .. } = self;
        let mut chosen = present & mask(&ordinals, |ordinal| ordinal <= bound);
        let (mut slot, mut count) = team.scan(chosen.count_ones());

        if team.must(count > capacity) {
            pad(&mut ordinals, present, W::MAX);
            let window = Window { low: best, high: bound, before: 0, through: count };
            let window = window.refine(team, &ordinals, k, capacity, self.idle_bits);
            bound = window.high;
            chosen &= mask(&ordinals, |ordinal| ordinal <= bound);
            if team.must(window.through > capacity) {
                let tied = chosen & mask(&ordinals, |ordinal| ordinal >= window.low);
                // Hiding the vectors' numbers makes the compiler compute these starts here, and not hold them in
                // registers from the time when the keys were loaded.
                let starts: [_; VECTORS] = array::from_fn(|vector| start_of(arch::add_aside(0, vector as u32)));
                let mut indices: [_; ITEMS] =
                    array::from_fn(|item| starts[item / VECTOR].wrapping_add((item % VECTOR) as u32));
                pad(&mut indices, tied, NONE);
                let ties = Window { low: 0, high: self.len - 1, before: window.before, through: window.through };
                let last = ties.refine(team, &indices, k, capacity, 0).high;
                chosen &= !tied | mask(&indices, |index| index <= last);
            }
            (slot, count) = team.scan(chosen.count_ones());
        }

        // SAFETY: the scan gave this thread its own slots, and there are no more than the capacity in all.
        unsafe { append(list.add(slot as usize), chosen, in_vectors(start_of)) };
        team.sync();
        Shortlist { count, best, bound }
    }

    /// The team's best ordinal, and one that at least `k` of its `minima` meet, and seldom many more.
    pub(crate) fn bound(self, team: Team, minima: [W; VECTORS]) -> (W, W) {
        let (best, window) = self.window(team, minima);
        (best, window.high)
    }

    /// The team's best ordinal, and the bucket of one histogram that holds the `k`th of its `minima`.
    pub(crate) fn window(self, team: Team, minima: [W; VECTORS]) -> (W, Window<W>) {
        let (best, guess) = self.estimate(team, minima);
        (best, Window { low: best, high: guess, before: 0, through: 0 }.narrow(team, &minima, self.k))
    }

    /// The team's best ordinal, and a guess at one that `k` vectors meet.
    ///
    /// Each thread cuts its vectors into equal parts, as few as give the team `k` parts in all. Every part has a key
    /// that meets the worst of the parts' best ordinals, so that ordinal is the guess.
    fn estimate(self, team: Team, mut minima: [W; VECTORS]) -> (W, W) {
        let mut worst = W::ZERO;
        for level in (0..VECTORS.ilog2()).rev() {
            let (parts, mut worst_part) = (1 << level, W::ZERO);
            for part in 0..parts {
                minima[part] = minima[part].min(minima[part + parts]);
                // Adding one wraps the last ordinal around, so that padding and masked keys do not count.
                worst_part = worst_part.max(minima[part].wrapping_add(W::ONE));
            }
            if 2 * parts == VECTORS || self.k <= self.holders << level {
                worst = worst_part;
            }
        }
        let [best, not_worst] = team.fold([minima[0], !worst], W::better());
        (best, (!not_worst).wrapping_sub(W::ONE).min(self.bound).max(best))
    }
}

/// Writes the indices of a thread's `chosen` items from `next` on, the last first.
///
/// # Safety
///
/// There must be a slot for each, which no other thread uses.
pub(crate) unsafe fn append<I>(mut next: *mut I, mut chosen: u32, index_of: impl Fn(u32) -> I) {
    while chosen != 0 {
        let item = chosen.ilog2();
        // SAFETY: the caller vouches for the slot.
        unsafe { next.write(index_of(item)) };
        (next, chosen) = (next.wrapping_add(1), chosen ^ 1 << item);
    }
}

/// Turns a function that gives the start of a vector into one that gives the index of an item.
pub(crate) fn in_vectors(start_of: impl Fn(u32) -> u32) -> impl Fn(u32) -> u32 {
    move |item| start_of(item / VECTOR as u32) + item % VECTOR as u32
}
