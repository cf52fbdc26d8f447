//! Putting a shortlist in order, by bucket sort.
//!
//! The listed ordinals lie in a known, narrow range, so buckets that divide it evenly hold only a few entries each. An
//! entry's place is the start of its bucket, plus the number of entries in that bucket that precede it. A list that
//! crowds into one bucket is sorted by a bitonic network instead.
//!
//! For example, buckets of 2, 0 and 3 entries start at places 0, 2 and 2. An entry of the third bucket that follows one
//! of the other two there gets place 3.

use core::array;
use core::ops::Range;

use wavekit_shared::tuning::top_k::TeamSize;

use super::shortlist::Shortlist;
use crate::arch;
use crate::block::io::row::Row;
use crate::block::ordinal::{Entry, NONE, Ordinal};
use crate::block::team::{PLACES, Team, repeat};
use crate::block::{self, Tile};

/// The bitonic network costs a thread about as much as this many comparisons within buckets.
const NETWORK_COST: u32 = 256;

impl<W: Ordinal> Shortlist<W> {
    /// This thread's share of the indices on the list. [`NONE`] fills it up.
    ///
    /// # Safety
    ///
    /// The list must still be at `list`.
    pub(crate) unsafe fn indices<const N: usize>(self, team: Team, list: *const u32) -> [u32; N] {
        // SAFETY: the slot was written before the last sync.
        team.slots().map(|slot| if slot < self.count { unsafe { list.add(slot as usize).read() } } else { NONE })
    }

    /// The place in order of each of this thread's entries. It overwrites the team's lists.
    ///
    /// The entries are those of [`indices`](Self::indices). If there are more than [`PLACES`], the threads may exchange
    /// them. Padding keeps its slots, which are the places left over.
    ///
    /// Only the `exact` places are sure to be right. The entries before them get the earlier places in any order, and
    /// those after them the later ones. So an empty range just parts the best from the rest, and orders one bucket.
    pub(crate) fn places<const N: usize>(
        self,
        team: Team,
        keys: Row,
        entries: &mut [Entry<W>; N],
        exact: Range<u32>,
    ) -> [u32; N] {
        let bucket_of = self.buckets(team, keys);
        team.clear_counters();
        let dealt = each(entries, [0; _], |_, entry| {
            let bucket = bucket_of(entry);
            pack(bucket, team.count(bucket))
        });
        let counts = team.counters();

        // Crowded buckets are counted in the upper half of the same sum.
        let (budget, len) = (NETWORK_COST * team.size.0, team.list_len());
        let crowded = counts.iter().any(|&count| count * self.count > budget);
        let (first, total) = team.scan(counts.iter().sum::<u32>() | u32::from(crowded) << 16);
        if len * len > budget && team.must(total >> 16 != 0) {
            return sorted_places(team, *entries);
        }
        team.set_counters(array::from_fn(|bucket| first + counts[..bucket].iter().sum::<u32>()), total);

        let table = team.tile().cast::<Entry<W>>();
        // SAFETY: the counters now hold where each bucket starts, and the list's end. Each entry has its own slot in
        // its bucket, and the table is read only after the sync.
        unsafe {
            let bounds = |bucket: u32| (team.counter(bucket).read(), team.counter(bucket + 1).read());
            // The slots that an entry is compared with. If its bucket's order does not matter, it keeps its own slot.
            let span = |(start, end): (u32, u32), slot: u32| {
                if start < exact.end && exact.start < end { pack(start, end) } else { pack(slot, 0) }
            };
            let mut spans = each(entries, [0; _], |item, entry| {
                let (bucket, slot) = unpack(dealt[item]);
                let (start, end) = bounds(bucket);
                table.add((start + slot) as usize).write(entry);
                span((start, end), start + slot)
            });
            team.sync();
            let slots = team.slots();
            // A long list is taken up again in the table's order. Neighbouring lanes then read the same buckets, loop
            // equally often, and get neighbouring places.
            if N > PLACES {
                for item in 0..N {
                    if entries[item].index != NONE {
                        entries[item] = table.add(slots[item] as usize).read();
                    }
                }
                spans = each(entries, [0; _], |item, entry| span(bounds(bucket_of(entry)), slots[item]));
            }
            each(entries, slots, |item, entry| {
                let (start, end) = unpack(spans[item]);
                let mut place = start;
                repeat(start, end, 1, |slot| place = entry.place_with(table.add(slot as usize).read(), place));
                place
            })
        }
    }

    /// Returns the function that gives an entry's bucket: the leading bits of its distance from the best ordinal. If
    /// the ordinals differ in too few bits, those of the index follow, which spreads ties over the buckets.
    fn buckets(self, team: Team, keys: Row) -> impl Fn(Entry<W>) -> u32 {
        let zeros = self.bound.wrapping_sub(self.best).leading_zeros();
        let (ordinal_shift, ordinal_bits) =
            (zeros.min(W::BITS - 1), (W::BITS - zeros).saturating_sub(keys.idle_bits::<W>()));
        let index_shift = (keys.len.wrapping_sub(1) | 1).leading_zeros();
        // A closure that held the whole team would be left in scratch memory.
        let (best, bucket_shift) = (self.best, 32 - team.counter_bits());
        move |entry| {
            let ordinal: u32 = (entry.ordinal.wrapping_sub(best) << ordinal_shift).align();
            (ordinal | (entry.index << index_shift) >> ordinal_bits.min(31)) >> bucket_shift
        }
    }
}

/// Two small numbers in one register.
fn pack(low: u32, high: u32) -> u32 {
    arch::hide(low + (high << 16))
}

fn unpack(word: u32) -> (u32, u32) {
    (word & 0xffff, word >> 16)
}

/// Calls `f` with the number and the value of each entry. An entry that is padding gets its element of `padding`
/// instead.
fn each<W: Ordinal, T: Copy, const N: usize>(
    entries: &[Entry<W>; N],
    padding: [T; N],
    f: impl Fn(usize, Entry<W>) -> T,
) -> [T; N] {
    array::from_fn(|item| if entries[item].index == NONE { padding[item] } else { f(item, entries[item]) })
}

/// Sorts the team's entries, and then looks up where each went.
fn sorted_places<W: Ordinal, const N: usize>(team: Team, entries: [Entry<W>; N]) -> [u32; N] {
    let (mut sorted, table) = (entries.map(Entry::or_padding), team.tile().cast::<Entry<W>>());
    // SAFETY: the sort uses the tile only if the team is the block. Between the syncs, each thread writes its own
    // slots.
    unsafe {
        let tile = Tile::new(team.tile());
        // Hiding the length keeps the network a loop.
        block::sort_runs::<{ TeamSize::MAX.0 }, _, _>(
            &mut sorted,
            arch::pin_uniform(team.list_len()),
            tile,
            Entry::order(),
        );
        team.sync();
        table.cast::<[Entry<W>; N]>().add(team.thread as usize).write(sorted);
        team.sync();
    }
    let (mut places, mut step) = ([0; N], team.list_len() / 2);
    while step > 0 {
        // SAFETY: the steps add up to less than the table's length.
        let passes =
            |item: usize| unsafe { table.add((places[item] + step - 1) as usize).read() }.precedes(entries[item]);
        places = array::from_fn(|item| places[item] + if passes(item) { step } else { 0 });
        step /= 2;
    }
    each(&entries, team.slots(), |item, _| places[item])
}
