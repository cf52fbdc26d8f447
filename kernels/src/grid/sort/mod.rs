//! Sorting rows.

mod keys;
mod merge;
mod onesweep;
mod stable;
