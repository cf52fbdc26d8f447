//! A stable radix sort for long rows, least significant digit first, in one sweep over memory for each digit.
//!
//! A [`histogram`] tells where each digit's keys start in a row. In a [`pass`], each block then orders a tile by digit and
//! learns from the [`status`] of earlier tiles how many keys of each digit go before its own.

mod histogram;
mod pass;
mod status;
