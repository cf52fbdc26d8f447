//! Group-limited routing: where each group's experts are among a team's threads, and which groups stay.
//!
//! Each group is padded to a whole number of vectors, so that no vector spans two groups. A *seat* is a place among the
//! experts and that padding. For example, groups of 6 experts take 8 seats each, so expert 6 is in seat 8.

use core::array;

use wavekit_shared::tuning::route::Seating;

use crate::block::io::row::{self, Row};
use crate::block::ordinal::Entry;
use crate::block::team::{ITEMS, PLACES, Team, VECTOR, VECTORS, repeat};
use crate::grid::route::merit::BestTwo;

/// A slot of shared memory is skipped after this many vectors, which spreads the groups over the banks.
const RUN: u32 = 8;

/// A thread's view of a token's groups. Threads take the vectors in turn, so that they read memory together.
#[derive(Clone, Copy)]
pub(super) struct Groups {
    pub(super) team: Team,
    pub(super) seating: Seating,
    pub(super) kept: u32,
}

/// The ordinals of neighbouring groups, for one read.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Neighbours([u32; PLACES]);

impl Groups {
    pub(super) fn are_all_kept(self) -> bool {
        self.kept == self.seating.groups
    }

    pub(super) fn kept_vectors(self) -> u32 {
        self.kept * self.seating.group_vectors()
    }

    /// Where this thread's vectors of `logits` start, and a bit for each of their items that is an expert of that
    /// group.
    pub(super) fn vectors(self, logits: Row) -> ([u32; VECTORS], u32) {
        if !self.is_padded() {
            let starts = row::striped(0, self.team.thread, self.team.size.0);
            return (starts, logits.present(starts));
        }
        let starts = array::from_fn(|vector| self.expert(self.seat(vector as u32)));
        let bits = |vector: usize| {
            let end = (self.seating.group_of(self.number(vector as u32)) + 1) * self.seating.group_len;
            (1 << end.min(logits.len).saturating_sub(starts[vector]).min(VECTOR as u32)) - 1
        };
        (starts, (0..VECTORS).fold(0, |present, vector| present | bits(vector) << (vector * VECTOR)))
    }

    /// The first seat of one of this thread's vectors. Seats go through the experts and any padding, in order.
    pub(super) fn seat(self, vector: u32) -> u32 {
        self.number(vector) * VECTOR as u32
    }

    /// The expert in a seat.
    pub(super) fn expert(self, seat: u32) -> u32 {
        let padding = if self.is_padded() { self.seating.group_len.wrapping_neg() % VECTOR as u32 } else { 0 };
        seat - self.seating.group_of(seat / VECTOR as u32) * padding
    }

    /// Takes the experts of the groups that are not kept out of `present`, and gives the best ordinal left in each
    /// vector.
    ///
    /// `worth` gives a group's ordinal from those of its best two experts. The counters and the tile may be used again
    /// after the next sync.
    pub(super) fn drop_worst(
        self,
        ordinals: &[u32; ITEMS],
        present: &mut u32,
        worth: impl Fn(u32, u32) -> u32,
    ) -> [u32; VECTORS] {
        let Self { team, seating, kept } = self;
        let twos: [_; VECTORS] = array::from_fn(|vector| BestTwo::of(ordinals.as_chunks().0[vector]));
        let two_of = |number: u32| team.tile().cast::<BestTwo<u32>>().wrapping_add((number + number / RUN) as usize);
        let (worths, verdicts) = (team.counter(0), team.list(0));
        let rounded = seating.groups.next_multiple_of(PLACES as u32);

        // SAFETY: the tile has room for two ordinals a vector, and later for a verdict a group. There is a counter for
        // each group, too. Each has one writer, and syncs come between that and its readers.
        let dropped: [u32; VECTORS] = unsafe {
            for (vector, &two) in twos.iter().enumerate() {
                two_of(self.number(vector as u32)).write(two);
            }
            team.sync();
            team.share(rounded, |group| {
                let (first, mut two) = (group * seating.group_vectors(), BestTwo(u32::MAX, u32::MAX));
                let end = if group < seating.groups { first + seating.group_vectors() } else { 0 };
                if seating.group_vectors().is_multiple_of(RUN) {
                    let merge = |two: BestTwo<u32>, run: *mut BestTwo<u32>| {
                        (0..RUN).fold(two, |two, at| two.merge(run.add(at as usize).read()))
                    };
                    repeat(first, end, RUN, |number| two = merge(two, two_of(number)));
                } else {
                    repeat(first, end, 1, |number| two = two.merge(two_of(number).read()));
                }
                worths.add(group as usize).write(if end == 0 { u32::MAX } else { worth(two.0, two.1) });
            });
            team.sync();
            team.share(seating.groups, |group| {
                let (own, mut place) = (Entry { index: group, ordinal: worths.add(group as usize).read() }, 0);
                repeat(0, rounded, PLACES as u32, |first| {
                    let Neighbours(ordinals) = worths.add(first as usize).cast::<Neighbours>().read();
                    for (index, ordinal) in (first..).zip(ordinals) {
                        place = own.place_with(Entry { index, ordinal }, place);
                    }
                });
                verdicts.add(group as usize).write(if place < kept { 0 } else { u32::MAX });
            });
            team.sync();
            let group = |vector: usize| seating.group_of(self.number(vector as u32)).min(seating.groups - 1);
            array::from_fn(|vector| verdicts.add(group(vector) as usize).read())
        };
        *present &=
            !(0..VECTORS).fold(0, |bits, vector| bits | dropped[vector] & ((1 << VECTOR) - 1) << (vector * VECTOR));
        array::from_fn(|vector| twos[vector].0 | dropped[vector])
    }

    /// Whether groups end in part of a vector, with another group to follow.
    fn is_padded(self) -> bool {
        self.seating.groups > 1 && !self.seating.group_len.is_multiple_of(VECTOR as u32)
    }

    /// The number of one of this thread's vectors, among all the vectors of the team.
    fn number(self, vector: u32) -> u32 {
        vector * self.team.size.0 + self.team.thread
    }
}
