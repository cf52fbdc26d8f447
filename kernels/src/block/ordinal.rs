//! Keys as unsigned words that compare as they do.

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

/// A key's ordinal and where it is. No two are equal, so any sort of them is stable.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(crate) struct Entry<W> {
    pub(crate) index: u32,
    pub(crate) ordinal: W,
}

impl<W: Ordinal> Entry<W> {
    /// What comes after every key.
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

    /// The `place` of this entry among some, once `other` has joined them.
    pub(crate) fn place_with(self, other: Self, place: u32) -> u32 {
        // Hidden, it stays one instruction under a predicate.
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
