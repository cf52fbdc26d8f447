//! The built-in kernels' loads and stores, which coalesce whatever the rows' lengths, strides and alignment.
//!
//! | Module | What it moves | Used by |
//! |---|---|---|
//! | [`column`](mod@column), [`stage`] | A block's whole rows, through its tile | The sorts of rows |
//! | [`operand`], [`extent`] | Elements of long rows, straight to registers | Merge sort and Onesweep |
//! | [`transfer`], [`slots`], [`packed`] | Each thread's [`run`], through a swizzled tile | Folds and compaction |
//! | [`row`] | Vectors and single keys of one row | Top-k and routing |

pub(crate) mod column;
pub(crate) mod extent;
pub(crate) mod operand;
mod packed;
pub(crate) mod row;
pub(crate) mod run;
pub(crate) mod slots;
pub(crate) mod stage;
pub(crate) mod transfer;
