//! Ordinals: keys as unsigned words that compare as the keys do.
//!
//! The [codec](wavekit_shared::codec) folds a key's type and the direction of the order into its ordinal, so the least
//! ordinal is always the best, and one kernel serves every type. For example, in a descending order of `u32`, the keys
//! 0 and 5 have the ordinals `0xffff_ffff` and `0xffff_fffa`. An ordinal *meets* a bound if it is no greater than the
//! bound.

use wavekit_shared::word::Word;

use crate::{Item, Min, Operator, Order, arch};

/// The index of no key.
pub(crate) const NONE: u32 = u32::MAX;

/// A word that holds a key or its ordinal, in its top bits.
pub(crate) trait Ordinal: Word + Item {
    /// The operator that picks the better ordinal.
    fn better() -> impl Operator<Self>;
}

impl<W: Word + Item> Ordinal for W
where
    Min: Operator<W>,
{
    fn better() -> impl Operator<Self> {
        Min
    }
}

/// A key's ordinal and its index in the row. No two entries are equal, so any sort of entries is stable.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(crate) struct Entry<W> {
    pub(crate) index: u32,
    pub(crate) ordinal: W,
}

impl<W: Ordinal> Entry<W> {
    /// The entry that comes after those of all keys.
    pub(crate) const PADDING: Self = Self { index: NONE, ordinal: W::MAX };

    /// Gives an entry with no index the last ordinal.
    pub(crate) fn or_padding(self) -> Self {
        if self.index == NONE { Self::PADDING } else { self }
    }

    pub(crate) fn precedes(self, other: Self) -> bool {
        if W::BITS == 32 {
            let packed = |entry: Self| entry.ordinal.to_top() | u64::from(entry.index);
            packed(self) < packed(other)
        } else {
            (self.ordinal < other.ordinal) | ((self.ordinal == other.ordinal) & (self.index < other.index))
        }
    }

    /// Adds one to `place` if `other` precedes this entry. Doing so for every entry of a list counts out its place
    /// there.
    pub(crate) fn place_with(self, other: Self, place: u32) -> u32 {
        // Hiding the sum from the optimiser keeps it one predicated instruction.
        if other.precedes(self) { arch::hide(place + 1) } else { place }
    }

    pub(crate) fn order() -> impl Order<Self> {
        crate::By(Self::precedes)
    }
}

impl<W: Ordinal> Item for Entry<W> {
    fn zip_words(self, other: Self, f: &mut impl FnMut(u32, u32) -> u32) -> Self {
        Self { index: f(self.index, other.index), ordinal: self.ordinal.zip_words(other.ordinal, f) }
    }
}
