//! Putting a shortlist in order.
//!
//! Its ranks lie in a known, narrow range, so dealing them into buckets leaves only a few in each. An entry's place is its
//! bucket's start plus the entries there that precede it. Lists that crowd into a bucket are sorted by a network instead.

use core::array;

use wavekit_shared::selection::TeamSize;

use super::shortlist::{Goal, Shortlist};
use super::team::Team;
use super::{Entry, NONE, PLACES, Rank};
use crate::arch;
use crate::block::{self, Tile};

/// The most entries in a bucket for which counting beats the network.
const CROWD: u32 = 32;

impl<W: Rank> Shortlist<W> {
    /// This thread's share of the indices on the list. [`NONE`] fills it up.
    ///
    /// # Safety
    ///
    /// The list must still be at `list`.
    pub(super) unsafe fn indices(self, team: Team, list: *const u32) -> [u32; PLACES] {
        // SAFETY: the slot was written before the last sync.
        team.slots().map(|slot| if slot < self.count { unsafe { list.add(slot as usize).read() } } else { NONE })
    }

    /// The place in order of each of this thread's entries. It overwrites the team's lists.
    ///
    /// The entries are those of [`indices`](Self::indices). Padding keeps its slots, which are the places left over.
    ///
    /// A list that is always `SHORT` does without the network.
    pub(super) fn places<const SHORT: bool>(
        self,
        team: Team,
        goal: Goal<W>,
        entries: [Entry<W>; PLACES],
    ) -> [u32; PLACES] {
        team.clear_counters();
        let dealt = each(entries, [(0, 0); _], |_, entry| {
            let bucket = self.bucket(team, goal, entry);
            (bucket, team.count(bucket))
        });
        let counts = team.counters();

        // Crowded buckets are counted in the upper half of the same sum.
        let crowded = !SHORT && counts.iter().any(|&count| count > CROWD);
        let (first, total) = team.scan(counts.iter().sum::<u32>() | u32::from(crowded) << 16);
        if !SHORT && team.must(total >> 16 != 0) {
            return sorted_places(team, entries);
        }
        team.set_counters(array::from_fn(|bucket| first + counts[..bucket].iter().sum::<u32>()), total);

        let table = team.tile().cast::<Entry<W>>();
        // SAFETY: the counters now hold where each bucket starts, and the list's end. Each entry has its own slot in its
        // bucket, and the table is read only after the sync.
        unsafe {
            let spans = each(entries, [(0, 0); _], |item, entry| {
                let (bucket, slot) = dealt[item];
                let (start, end) = (team.counter(bucket).read(), team.counter(bucket + 1).read());
                table.add((start + slot) as usize).write(entry);
                (start, end)
            });
            team.sync();
            each(entries, team.slots(), |item, entry| {
                let (mut slot, end) = spans[item];
                let mut place = slot;
                while slot < end {
                    place += u32::from(table.add(slot as usize).read().precedes(entry));
                    // Buckets are too small for unrolling to pay, so the step is hidden from the compiler.
                    slot = arch::add_aside(slot, 1);
                }
                place
            })
        }
    }

    /// The leading bits of an entry's distance from the best. Those of the index follow if ranks have too few.
    fn bucket(self, team: Team, goal: Goal<W>, entry: Entry<W>) -> u32 {
        let zeros = self.bound.wrapping_sub(self.best).leading_zeros();
        let rank: u32 = (entry.rank.wrapping_sub(self.best) << zeros.min(W::BITS - 1)).align();
        let index = entry.index << (goal.len.wrapping_sub(1) | 1).leading_zeros();
        (rank | index.unbounded_shr((W::BITS - zeros).saturating_sub(goal.idle_bits))) >> (32 - team.counter_bits())
    }
}

/// Maps the entries that are not padding, given their numbers too.
fn each<W: Rank, T: Copy>(
    entries: [Entry<W>; PLACES],
    padding: [T; PLACES],
    f: impl Fn(usize, Entry<W>) -> T,
) -> [T; PLACES] {
    array::from_fn(|item| if entries[item].index == NONE { padding[item] } else { f(item, entries[item]) })
}

/// Sorts the team's entries, and then looks up where each went.
fn sorted_places<W: Rank>(team: Team, entries: [Entry<W>; PLACES]) -> [u32; PLACES] {
    let (mut sorted, table) = (entries.map(Entry::or_padding), team.tile().cast::<Entry<W>>());
    // SAFETY: the sort uses the tile only if the team is the block. Between the syncs, each thread writes its own slots.
    unsafe {
        let tile = Tile::new(team.tile());
        block::sort_runs::<{ TeamSize::MAX.0 }, _, _>(&mut sorted, team.size.places(), tile, Entry::order());
        team.sync();
        table.cast::<[Entry<W>; PLACES]>().add(team.thread as usize).write(sorted);
        team.sync();
    }
    let (mut places, mut step) = ([0; PLACES], team.size.places() / 2);
    while step > 0 {
        // SAFETY: the steps add up to less than the table's length.
        let passes =
            |item: usize| unsafe { table.add((places[item] + step - 1) as usize).read() }.precedes(entries[item]);
        places = array::from_fn(|item| places[item] + if passes(item) { step } else { 0 });
        step /= 2;
    }
    each(entries, team.slots(), |item, _| places[item])
}
