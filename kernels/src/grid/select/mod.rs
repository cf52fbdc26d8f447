//! Top-k and routing.
//!
//! A [`team`] of threads holds a row's keys in registers, as ranks: the least rank is the best. It narrows them to a few
//! more than `k` ([`shortlist`]) and puts those in order ([`places`]). A row that is too long for that is [skimmed](skim), or
//! first summed up by the [`bests`] of its chunks, unless a `sieve` gets there first. One that is very short goes through
//! a sorting [`network`] instead. If `k` is more than a team can order, the host sorts the [`candidates`].

mod bests;
mod candidates;
mod cutoff;
mod groups;
mod network;
mod places;
mod radix;
mod reading;
mod route;
mod row;
mod sample;
mod shortlist;
#[cfg(feature = "top-k-long")]
mod sieve;
mod skim;
mod team;
mod top_k;

use wavekit_shared::selection;
use wavekit_shared::word::Word;

use crate::{Item, Min, Operator, Order, arch};

const ITEMS: usize = selection::ITEMS as usize;
const VECTOR: usize = selection::VECTOR as usize;
const VECTORS: usize = ITEMS / VECTOR;
const PLACES: usize = selection::PLACES as usize;

/// The threads that share a multiprocessor of an NVIDIA GPU, which leaves each 64 registers.
const RESIDENT_THREADS: u32 = 1024;

/// The index of no key.
const NONE: u32 = u32::MAX;

/// A word that holds a key or its rank, in its top bits.
trait Rank: Word + Item {
    /// The operator that picks the better rank.
    fn better() -> impl Operator<Self>;
}

impl<W: Word + Item> Rank for W
where
    Min: Operator<W>,
{
    fn better() -> impl Operator<Self> {
        Min
    }
}

/// A key's rank and where it is. No two are equal, so any sort of them is stable.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Entry<W> {
    index: u32,
    rank: W,
}

impl<W: Rank> Entry<W> {
    /// What comes after every key.
    const PADDING: Self = Self { index: NONE, rank: W::MAX };

    /// Gives an entry with no index the last rank.
    fn or_padding(self) -> Self {
        if self.index == NONE { Self::PADDING } else { self }
    }

    fn precedes(self, other: Self) -> bool {
        if W::BITS == 32 {
            let packed = |entry: Self| entry.rank.to_top() | u64::from(entry.index);
            packed(self) < packed(other)
        } else {
            (self.rank < other.rank) | ((self.rank == other.rank) & (self.index < other.index))
        }
    }

    /// The `place` of this entry among some, once `other` has joined them.
    fn place_with(self, other: Self, place: u32) -> u32 {
        // Hidden, it stays one instruction under a predicate.
        if other.precedes(self) { arch::hide(place + 1) } else { place }
    }

    fn order() -> impl Order<Self> {
        crate::By(Self::precedes)
    }
}

impl<W: Rank> Item for Entry<W> {
    fn zip_words(self, other: Self, f: &mut impl FnMut(u32, u32) -> u32) -> Self {
        Self { index: f(self.index, other.index), rank: self.rank.zip_words(other.rank, f) }
    }
}

/// The best rank of each of a thread's vectors.
fn vector_bests<W: Rank, const V: usize, const N: usize>(ranks: &[W; N]) -> [W; V] {
    const { assert!(N == V * VECTOR) };
    core::array::from_fn(|vector| {
        let [a, b, c, d] = ranks.as_chunks().0[vector];
        a.min(b).min(c).min(d)
    })
}

/// A bit for each of a thread's items, set if it passes the test.
fn mask<T: Copy, const N: usize>(items: &[T; N], test: impl Fn(T) -> bool) -> u32 {
    const { assert!(N <= 32) };
    let mut bits = 0;
    for (item, &value) in items.iter().enumerate() {
        if test(value) {
            // Hidden, it stays one instruction under a predicate.
            bits = arch::hide(bits + (1 << item));
        }
    }
    bits
}

/// Replaces the items whose bits in `present` are clear.
fn pad<T: Copy, const N: usize>(items: &mut [T; N], present: u32, padding: T) {
    if present != u32::MAX {
        // Or the tests of its bits would be moved out of the branch.
        let present = arch::pin(present);
        *items = core::array::from_fn(|item| if present >> item & 1 == 0 { padding } else { items[item] });
    }
}
