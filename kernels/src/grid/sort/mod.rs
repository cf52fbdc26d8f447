//! Sorting rows.

mod keys;
#[cfg(feature = "merge")]
mod merge;
#[cfg(any(feature = "radix", feature = "radix-wide"))]
mod onesweep;
mod stable;
