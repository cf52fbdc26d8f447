//! Going through more of a row than a team can hold, once for each pass.

use core::array;

use super::radix::Words;
use super::row::Row;
use super::team::{Team, repeat};
use super::{Entry, NONE, Rank, VECTOR, mask};

/// Vectors of a row that are too many for a team to hold. It reads them for each pass, `V` a thread at a time.
#[derive(Clone, Copy)]
pub(super) struct Reading<F, const V: usize, const N: usize> {
    pub(super) team: Team,
    pub(super) keys: Row,
    pub(super) vectors: u32,
    /// Where each starts, given its number.
    pub(super) start_of: F,
}

impl<F: Fn(u32) -> u32, const V: usize, const N: usize> Reading<F, V, N> {
    /// Calls `visit` with each batch of this thread's vectors.
    pub(super) fn batches<W: Rank>(&self, mut visit: impl FnMut(Batch<W, V, N>)) {
        let Self { team, keys, vectors, ref start_of } = *self;
        repeat(team.thread, vectors, V as u32 * team.size.0, |first| {
            let numbers: [_; V] = array::from_fn(|vector| first + vector as u32 * team.size.0);
            visit(Batch::load(keys, numbers.map(|number| if number < vectors { start_of(number) } else { NONE })));
        });
    }
}

impl<W: Rank, F: Fn(u32) -> u32, const V: usize, const N: usize> Words<Entry<W>> for Reading<F, V, N> {
    fn each(&self, mut visit: impl FnMut(Entry<W>)) {
        self.batches(|batch| {
            let entries = batch.entries();
            for item in 0..N {
                if batch.present >> item & 1 != 0 {
                    visit(entries[item]);
                }
            }
        });
    }
}

/// The ranks of `V` vectors, which make `N` keys.
#[derive(Clone, Copy)]
pub(super) struct Batch<W, const V: usize, const N: usize> {
    pub(super) starts: [u32; V],
    ranks: [W; N],
    present: u32,
}

impl<W: Rank, const V: usize, const N: usize> Batch<W, V, N> {
    pub(super) fn load(keys: Row, starts: [u32; V]) -> Self {
        Self { starts, ranks: keys.rank(keys.load(starts)), present: keys.present(starts) }
    }

    /// A bit for each key of the row that does not follow `cutoff`.
    pub(super) fn meeting(self, cutoff: Entry<W>) -> u32 {
        self.present & mask(&self.entries(), |entry| !cutoff.precedes(entry))
    }

    fn entries(self) -> [Entry<W>; N] {
        let index = |item: usize| self.starts[item / VECTOR].wrapping_add((item % VECTOR) as u32);
        array::from_fn(|item| Entry { index: index(item), rank: self.ranks[item] })
    }
}
