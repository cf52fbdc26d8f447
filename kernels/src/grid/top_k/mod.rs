//! Top-k and routing.
//!
//! A [`team`] of threads holds a row's keys in registers, as ordinals: the least ordinal is the best. It narrows them to a few
//! more than `k` ([`shortlist`]) and puts those in order ([`places`]). A row that is too long for that is [skimmed](skim), or
//! first summed up by the [`bests`] of its chunks, unless a `sieve` gets there first. One that is very short goes through
//! a sorting [`network`] instead. If `k` is more than a team can order, the host sorts the [`candidates`].

mod chunk_max;
mod in_registers;
mod network;
mod results;
mod sample_filter;
mod two_pass;

/// The threads that share a multiprocessor of an NVIDIA GPU, which leaves each 64 registers.
const RESIDENT_THREADS: u32 = 1024;
