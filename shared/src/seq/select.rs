//! Sequences as indices, masks and permutations of other sequences.

use super::{Seq, all, index, map};

impl Seq {
    /// The values at `indices`, which may repeat or leave some out.
    ///
    /// ```
    /// # use wavekit_shared::seq::Seq;
    /// assert_eq!(Seq::new(&[10, 20, 30]).pick(Seq::new(&[2, 2, 0])).as_slice(), [30, 30, 10]);
    /// ```
    ///
    /// ```compile_fail,E0080
    /// # use wavekit_shared::seq::Seq;
    /// const BEYOND: Seq = Seq::new(&[10, 20, 30]).pick(Seq::new(&[3]));
    /// ```
    pub const fn pick(self, indices: Self) -> Self {
        map!(indices, |at| self.at(index(at)))
    }

    /// The values where `mask`, of the same length, is not zero.
    pub const fn pick_by_mask(self, mask: Self) -> Self {
        assert!(self.len == mask.len, "the sequences' lengths differ");
        let (mut picked, mut at) = (Self::EMPTY, 0);
        while at < self.len {
            if mask.at(at) != 0 {
                picked = picked.push_back(self.at(at));
            }
            at += 1;
        }
        picked
    }

    /// With each of `values` at its one of `indices`. Where an index repeats, its last value stays.
    pub const fn set_each(mut self, indices: Self, values: Self) -> Self {
        assert!(indices.len == values.len, "the sequences' lengths differ");
        let mut at = 0;
        while at < indices.len {
            self = self.set(index(indices.at(at)), values.at(at));
            at += 1;
        }
        self
    }

    /// Whether the values are those from 0 up to the length, each once.
    pub const fn is_permutation(&self) -> bool {
        let len = self.len as i32;
        all!(*self, |value| 0 <= value && value < len)
            && all!(Self::uniform(self.len, 0).set_each(*self, Self::uniform(self.len, 1)), |seen| seen == 1)
    }

    /// The permutation that undoes this one.
    pub const fn inverse(self) -> Self {
        assert!(self.is_permutation(), "the sequence is not a permutation");
        self.set_each(self, Self::identity(self.len))
    }

    /// Reorders by a permutation that gives, for each new place, the old one.
    ///
    /// ```
    /// # use wavekit_shared::seq::Seq;
    /// let (values, cycle) = (Seq::new(&[10, 20, 30]), Seq::new(&[1, 2, 0]));
    /// assert_eq!(values.reorder_from(cycle).as_slice(), [20, 30, 10]);
    /// assert_eq!(values.reorder_to(cycle).as_slice(), [30, 10, 20]);
    /// ```
    pub const fn reorder_from(self, sources: Self) -> Self {
        assert!(self.len == sources.len, "the sequences' lengths differ");
        assert!(sources.is_permutation(), "the sequence is not a permutation");
        self.pick(sources)
    }

    /// Reorders by a permutation that gives, for each old place, the new one.
    pub const fn reorder_to(self, destinations: Self) -> Self {
        self.reorder_from(destinations.inverse())
    }
}
