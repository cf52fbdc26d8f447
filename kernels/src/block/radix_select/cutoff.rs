//! Finding an entry that at least `k` of a team's entries meet, and not many more.
//!
//! No two entries tie, so there always is one. A radix select finds its rank, and then, if too many have that, its index.

use super::{Window, Words, from_low_word, low_word};
use crate::block::io::row::Row;
use crate::block::ordinal::{Entry, NONE, Rank};
use crate::block::team::Team;

impl<W: Rank> Window<W> {
    /// Every rank, among so many entries.
    pub(crate) fn all(count: u32) -> Self {
        Self { low: W::ZERO, high: W::MAX, before: 0, through: count }
    }

    /// The last entry to keep, so that from `k` to `capacity` of these entries of `keys` are kept. Padding may be among them.
    pub(crate) fn cutoff(
        mut self,
        team: Team,
        keys: Row,
        entries: &impl Words<Entry<W>>,
        k: u32,
        capacity: u32,
    ) -> Entry<W> {
        let mut stage = Stage { entries, by_index: false, rank: W::MAX };
        // A loop, so that the passes of both stages share their code.
        loop {
            let was_tied = self.through > capacity;
            self = self.refine(team, &stage, k, capacity, if stage.by_index { 0 } else { keys.idle_bits::<W>() });
            if stage.by_index {
                return Entry { index: if was_tied { low_word(self.high) } else { NONE }, rank: stage.rank };
            }
            if !team.must(self.through > capacity) {
                return Entry { index: NONE, rank: self.high };
            }
            stage = Stage { by_index: true, rank: keys.rank_up_to(self.high), ..stage };
            (self.low, self.high) = (W::ZERO, from_low_word(keys.len.saturating_sub(1)));
        }
    }
}

/// The ranks of some entries, or the indices of those that have one rank.
struct Stage<'a, E, W> {
    entries: &'a E,
    by_index: bool,
    rank: W,
}

impl<W: Rank, E: Words<Entry<W>>> Words<W> for Stage<'_, E, W> {
    fn each(&self, mut visit: impl FnMut(W)) {
        self.entries.each(|Entry { index, rank }| {
            let tie = from_low_word(if rank == self.rank { index } else { NONE });
            visit(if self.by_index { tie } else { rank });
        });
    }
}
