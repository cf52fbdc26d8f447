//! The built-in kernels' loads and stores, which coalesce whatever the rows' lengths, strides and alignment.
//!
//! | Module | What it moves | Used by |
//! |---|---|---|
//! | [`column`](mod@column) | A block's whole rows, through its tile | The sorts of rows |
//! | [`operand`], [`extent`] | Elements of long rows, straight to registers | Merge sort and Onesweep |
//! | [`slots`] | Each thread's [`run`], through a swizzled tile | Folds and compaction |
//! | [`row`] | Vectors and single keys of one row | Top-k and routing |

pub(crate) mod column;
pub(super) mod direct;
pub(crate) mod extent;
pub(crate) mod operand;
pub(crate) mod row;
pub(crate) mod run;
pub(crate) mod slots;
