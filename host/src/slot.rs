//! Operands that a call may or may not be given.

use crate::{Error, Result};

/// The place in a request for an optional operand.
///
/// A builder's methods cannot fail, so a slot remembers that it was filled twice, and reports that when it is read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Slot<T> {
    #[default]
    Empty,
    Filled(T),
    /// It holds the operand's name.
    Repeated(&'static str),
}

impl<T> Slot<T> {
    /// Puts in the operand that errors call `what`.
    pub(crate) fn fill(&mut self, what: &'static str, operand: T) {
        *self = if let Self::Empty = self { Self::Filled(operand) } else { Self::Repeated(what) };
    }

    /// The operand, if there is one. It is an error if there were several, as all but one would be dropped.
    pub(crate) fn get(self) -> Result<Option<T>> {
        match self {
            Self::Empty => Ok(None),
            Self::Filled(operand) => Ok(Some(operand)),
            Self::Repeated(what) => Err(Error::RepeatedOperand { what }),
        }
    }
}
