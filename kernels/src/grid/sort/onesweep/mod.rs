//! Onesweep (Adinets and Merrill): a stable radix sort for long rows, which reads and writes the keys once for each
//! digit.
//!
//! One [`histogram`] of all the digits tells where the keys of each digit start in a row. Then a [`pass`] runs for each
//! digit, the least significant first. In it, each block [ranks](crate::block::radix_rank) one tile, and learns from
//! the [`status`] of earlier tiles how many keys of each digit go before its own.
//!
//! For example, 2²⁴ keys of 32 bits are 2,048 tiles of 8,192. With digits of 8 bits they take one histogram and four
//! passes, so they are read five times and written four times.

mod histogram;
mod pass;
mod status;
