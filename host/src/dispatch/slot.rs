//! Operands that a call may or may not be given.

use super::operand::Operand;
use crate::{Error, Result};

/// The place in a request for an optional operand.
///
/// A builder's methods cannot fail, so a slot remembers that it was filled twice, and reports that when it is read.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slot<'a, Access> {
    Empty,
    Filled(Operand<'a, Access>),
    /// It holds the operand's name.
    Repeated(&'static str),
}

impl<'a, Access> Slot<'a, Access> {
    pub(crate) fn fill(&mut self, operand: Operand<'a, Access>) {
        *self = if let Self::Empty = self { Self::Filled(operand) } else { Self::Repeated(operand.what) };
    }

    /// The operand, if there is one. It is an error if there were several, as all but one would be dropped.
    pub(crate) fn get(&self) -> Result<Option<&Operand<'a, Access>>> {
        match self {
            Self::Empty => Ok(None),
            Self::Filled(operand) => Ok(Some(operand)),
            &Self::Repeated(what) => Err(Error::RepeatedOperand { what }),
        }
    }
}
