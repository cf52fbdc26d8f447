//! Registers on which earlier instructions are still at work.

use crate::FaultKind;
use crate::isa::Registers;

#[derive(Clone, Copy)]
pub(super) struct Entry<C> {
    pub(super) registers: Registers,
    /// What the earlier instruction is doing to them.
    pub(super) cause: C,
    /// How far that has got, in the tracker's own unit.
    pub(super) age: u8,
    /// The earlier instruction's.
    pub(super) address: u32,
}

impl<C> Entry<C> {
    /// The fault of a later instruction that lacks `remedy` before it.
    pub(super) fn hazard(&self, remedy: &'static str) -> FaultKind {
        FaultKind::Hazard { earlier: self.address.into(), remedy }
    }
}

/// A set of entries. Of two with the same registers and cause it keeps the younger, so it stays small in a loop.
#[derive(Clone)]
pub(super) struct Pending<C>(Vec<Entry<C>>);

impl<C: Copy + PartialEq> Pending<C> {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    pub(super) fn add(&mut self, registers: Registers, cause: C, address: u32) {
        self.insert(Entry { registers, cause, age: 0, address });
    }

    /// The entries that share a register with these.
    pub(super) fn on(&self, registers: Registers) -> impl Iterator<Item = &Entry<C>> {
        self.0.iter().filter(move |entry| entry.registers.overlaps(registers))
    }

    /// Lets `keep` change each entry, and drops those for which it returns false.
    pub(super) fn update(&mut self, keep: impl FnMut(&mut Entry<C>) -> bool) {
        self.0.retain_mut(keep);
    }

    /// Returns whether anything changed.
    pub(super) fn merge(&mut self, other: &Self) -> bool {
        other.0.iter().fold(false, |changed, &entry| self.insert(entry) | changed)
    }

    fn insert(&mut self, new: Entry<C>) -> bool {
        match self.0.iter_mut().find(|old| old.registers == new.registers && old.cause == new.cause) {
            Some(old) if old.age <= new.age => return false,
            Some(old) => *old = new,
            None => self.0.push(new),
        }
        true
    }
}
