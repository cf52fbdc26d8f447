//! Building a level of a [`Pyramid`]: the best rank in each chunk of the level below.

use wavekit_shared::codec::Format;
use wavekit_shared::selection::{Pyramid, THREADS};

use super::row::{self, Row};
use super::team::fold_lanes;
use super::{ITEMS, Rank, VECTOR, VECTORS, vector_bests};
use crate::{block, wave};

macro_rules! entry_point {
    ($feature:literal, $word:ty) => {
        #[cfg(feature = $feature)]
        crate::kernel! {
            /// Reads level `below`, whose rows have room for `len`, with `row_blocks` blocks for each.
            #[threads(THREADS)]
            unsafe fn bests(
                from: *const u8,
                stride: u64,
                len: u32,
                format: u32,
                to: *mut u8,
                to_stride: u64,
                lengths: *const u32,
                full_len: u32,
                chunk_bits: u32,
                below: u32,
                row_blocks: u32,
            ) {
                let (row, part) = (block::index() / row_blocks, block::index() % row_blocks);
                let (format, pyramid) = (Format(format), Pyramid { chunk_bits, top: below + 1 });
                // SAFETY: the host has checked the keys against the rows, and laid out the levels.
                unsafe {
                    let from = Row::new(from, u64::from(row) * stride, len, format);
                    let from = from.limited(pyramid.len(below, row::length(lengths, row, full_len)));
                    let to = Row::new(to, u64::from(row) * to_stride, pyramid.len(1, from.len), format);
                    summarise::<$word>(from, to, part * THREADS * ITEMS as u32, chunk_bits);
                }
            }
        }
    };
}
entry_point!("top-k", u32);
entry_point!("top-k-wide", u64);

/// Writes the bests of the block's keys, which begin at `first`.
///
/// # Safety
///
/// `to` must be writable, with an element for each chunk of `from`.
unsafe fn summarise<W: Rank>(from: Row, to: Row, first: u32, chunk_bits: u32) {
    if first >= from.len {
        return;
    }
    let starts: [_; VECTORS] = row::striped(first, block::thread(), THREADS);
    let (ranks, _) = from.ranks::<W, _, ITEMS>(starts);
    let bests = vector_bests(&ranks);
    let lanes = (1 << chunk_bits) / VECTOR as u32;
    let bests = fold_lanes(bests, lanes, |a, b| core::array::from_fn(|vector| a[vector].min(b[vector])));
    if wave::lane() & (lanes - 1) == 0 {
        // SAFETY: this is the first lane of each of these chunks.
        unsafe { to.scatter(starts.map(|start| start >> chunk_bits), bests) };
    }
}
