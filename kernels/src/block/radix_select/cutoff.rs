//! Finding a *cutoff*: an entry that at least `k` of a team's entries meet, and not many more.
//!
//! No two entries tie, so a cutoff always exists. A radix select finds its ordinal. If too many entries have that
//! ordinal, a second radix select finds the cutoff's index among them. For example, if 1,000 keys are equal and exactly
//! 10 are wanted, the cutoff has their ordinal and the index 9.

use super::{Window, Words, from_low_word, low_word};
use crate::block::io::row::Row;
use crate::block::ordinal::{Entry, NONE, Ordinal};
use crate::block::team::Team;

impl<W: Ordinal> Window<W> {
    /// The window of all ordinals, which holds `count` entries.
    pub(crate) fn all(count: u32) -> Self {
        Self { low: W::ZERO, high: W::MAX, before: 0, through: count }
    }

    /// The last entry to keep, so that from `k` to `capacity` of these entries of `keys` are kept. Padding may be among
    /// them.
    pub(crate) fn cutoff(
        mut self,
        team: Team,
        keys: Row,
        entries: &impl Words<Entry<W>>,
        k: u32,
        capacity: u32,
    ) -> Entry<W> {
        let mut phase = Phase { entries, by_index: false, ordinal: W::MAX };
        // A loop, so that the passes of both phases share their code.
        loop {
            let was_tied = self.through > capacity;
            self = self.refine(team, &phase, k, capacity, if phase.by_index { 0 } else { keys.idle_bits::<W>() });
            if phase.by_index {
                return Entry { index: if was_tied { low_word(self.high) } else { NONE }, ordinal: phase.ordinal };
            }
            if !team.must(self.through > capacity) {
                return Entry { index: NONE, ordinal: self.high };
            }
            phase = Phase { by_index: true, ordinal: keys.ordinal_up_to(self.high), ..phase };
            (self.low, self.high) = (W::ZERO, from_low_word(keys.len.saturating_sub(1)));
        }
    }
}

/// The words that a phase selects from: first the ordinals of the entries, and then the indices of those with one
/// ordinal.
struct Phase<'a, E, W> {
    entries: &'a E,
    by_index: bool,
    ordinal: W,
}

impl<W: Ordinal, E: Words<Entry<W>>> Words<W> for Phase<'_, E, W> {
    fn each(&self, mut visit: impl FnMut(W)) {
        self.entries.each(|Entry { index, ordinal }| {
            let tie = from_low_word(if ordinal == self.ordinal { index } else { NONE });
            visit(if self.by_index { tie } else { ordinal });
        });
    }
}
