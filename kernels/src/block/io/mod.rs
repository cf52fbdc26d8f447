//! Loads and stores.

pub(crate) mod column;
pub(crate) mod extent;
pub(crate) mod operand;
mod packed;
pub(crate) mod row;
pub(crate) mod run;
pub(crate) mod slots;
pub(crate) mod stage;
pub(crate) mod transfer;
