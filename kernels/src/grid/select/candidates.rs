//! What comes before and after the sort, where `k` is more than a team can put in order.
//!
//! The *candidates* of a row are the keys of its listed chunks, or all its keys. The list ascends, so a stable sort of
//! their ranks breaks ties by index and leaves any padding last.

use core::array;

use wavekit_shared::codec::Format;
use wavekit_shared::selection::THREADS;

use super::row::{Results, Row};
use super::{NONE, PLACES, Rank};
use crate::{Key, block};

macro_rules! entry_points {
    ($feature:literal, $word:ty) => {
        #[cfg(feature = $feature)]
        const _: () = {
            crate::kernel! {
                /// Writes the ranks of the `count` candidates of each row. `chunks` may be null.
                #[threads(THREADS)]
                unsafe fn rank_candidates(
                    keys: *const u8,
                    stride: u64,
                    lengths: *const u32,
                    len: u32,
                    format: u32,
                    chunks: *const u32,
                    chunks_stride: u32,
                    chunk_bits: u32,
                    ranks: *mut u8,
                    count: u32,
                ) {
                    let ((row, positions), format) = (share(count), Format(format));
                    // SAFETY: the host has checked the keys against the rows, listed the chunks and laid out the ranks.
                    unsafe {
                        let keys = Row::among(keys, stride, lengths, row, len, format);
                        let first_chunk = u64::from(row) * u64::from(chunks_stride);
                        let indices = locate(keys, chunks, first_chunk, chunk_bits, positions);
                        let ranks = Row::new(ranks, u64::from(row) * u64::from(count), count, format);
                        ranks.scatter(positions, rank::<$word>(keys, indices));
                    }
                }
            }
        };

        #[cfg(feature = $feature)]
        const _: () = {
            crate::kernel! {
                /// Writes the first `k` candidates of each row, given the `order` of all `count`.
                #[threads(THREADS)]
                unsafe fn take_candidates(
                    keys: *const u8,
                    stride: u64,
                    lengths: *const u32,
                    len: u32,
                    format: u32,
                    chunks: *const u32,
                    chunks_stride: u32,
                    chunk_bits: u32,
                    order: *const u8,
                    count: u32,
                    values: *mut u8,
                    indices: *mut u32,
                    output_stride: u64,
                    k: u32,
                ) {
                    let ((row, places), format) = (share(k), Format(format));
                    let results = Results { values, indices, stride: output_stride, format };
                    // SAFETY: the host has checked the operands against the rows, listed the chunks and sorted the ranks.
                    unsafe {
                        let keys = Row::among(keys, stride, lengths, row, len, format);
                        let order = Row::new(order, u64::from(row) * u64::from(count), k, u32::FORMAT);
                        let positions = order.gather(places);
                        let first_chunk = u64::from(row) * u64::from(chunks_stride);
                        let indices = locate(keys, chunks, first_chunk, chunk_bits, positions);
                        results.put(row, k, places, indices, keys.gather::<$word, _>(indices));
                    }
                }
            }
        };
    };
}
entry_points!("top-k-long", u32);
entry_points!("top-k-wide", u64);

/// This block's row, and this thread's share of the numbers below `count`. [`NONE`] fills it up.
fn share(count: u32) -> (u32, [u32; PLACES]) {
    let row_blocks = count.div_ceil(THREADS * PLACES as u32);
    let first = block::index() % row_blocks * THREADS * PLACES as u32 + block::thread();
    let numbers = array::from_fn(|item| first + item as u32 * THREADS);
    (block::index() / row_blocks, numbers.map(|number| if number < count { number } else { NONE }))
}

/// The indices of the candidates at `positions`, or [`NONE`] where there is no key.
///
/// # Safety
///
/// `chunks` must be null, or from `offset` on have a chunk for each position that is not [`NONE`].
unsafe fn locate(
    keys: Row,
    chunks: *const u32,
    offset: u64,
    chunk_bits: u32,
    positions: [u32; PLACES],
) -> [u32; PLACES] {
    positions.map(|position| {
        let index = if chunks.is_null() || position == NONE {
            position
        } else {
            // SAFETY: the caller vouches for the chunk.
            let chunk = unsafe { chunks.add(offset as usize + (position >> chunk_bits) as usize).read() };
            chunk << chunk_bits | position & !(u32::MAX << chunk_bits)
        };
        if index < keys.len { index } else { NONE }
    })
}

fn rank<W: Rank>(keys: Row, indices: [u32; PLACES]) -> [W; PLACES] {
    let ranks = keys.rank(keys.gather(indices));
    array::from_fn(|item| if indices[item] == NONE { W::MAX } else { ranks[item] })
}
