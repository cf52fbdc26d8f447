//! Sorting rows and segments.
//!
//! | Rows | Method |
//! |---|---|
//! | That fit a block, with keys alone of up to 32 bits | [`keys`] |
//! | That fit a block, with indices, values or 64-bit keys | [`stable`] |
//! | A few times longer | One of those for each run, and then [`merge`] |
//! | Longer still | [`onesweep`] |
//! | Segments of up to 16 keys, among many such | [`tiny`] |

mod keys;
mod merge;
mod onesweep;
mod stable;
mod tiny;
