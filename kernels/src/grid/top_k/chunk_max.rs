//! Building a level of a [`Pyramid`]: the best ordinal in each chunk of the level below.

use wavekit_shared::codec::Format;
use wavekit_shared::selection::{Pyramid, THREADS};

use super::RESIDENT_THREADS;
use super::results::is_done;
use crate::block::io::row::{self, Row};
use crate::block::ordinal::Ordinal;
use crate::block::team::{ITEMS, VECTOR, VECTORS, repeat, vector_bests};
use crate::{arch, block, wave};

macro_rules! entry_point {
    ($name:ident, $word:ty) => {
        crate::kernel! {
            /// Each row has `row_blocks` blocks, which take its keys by turns. A chunk that its entry in `lengths` cuts off gets the last ordinal.
            #[threads(THREADS, resident_blocks = RESIDENT_THREADS * 32 / <$word>::BITS / THREADS)]
            unsafe fn $name(
                from: *const u8,
                stride: u64,
                lengths: *const u32,
                len: u32,
                format: u32,
                to: *mut u8,
                to_stride: u64,
                chunk_bits: u32,
                row_blocks: u32,
                pending: *const u32,
            ) {
                let (row, part) = (block::index() / row_blocks, block::index() % row_blocks);
                let (format, chunks) = (Format(format), Pyramid { chunk_bits, top: 1 }.len(1, len));
                // SAFETY: the host has checked the keys against the rows, and laid out the levels.
                unsafe {
                    if is_done(pending, row) {
                        return;
                    }
                    let from = Row::among(from, stride, lengths, row, len, format);
                    let to = Row::new(to, u64::from(row) * to_stride, chunks, format);
                    repeat(part, len.div_ceil(THREADS * ITEMS as u32), row_blocks, |part| {
                        write_bests::<$word>(from, to, part * THREADS * ITEMS as u32, chunk_bits);
                    });
                }
            }
        }
    };
}
entry_point!(bests, u32);
entry_point!(bests_wide, u64);

/// Writes the bests of the block's keys, which begin at `first`.
///
/// # Safety
///
/// `to` must be writable, and no other block may have the same keys.
unsafe fn write_bests<W: Ordinal>(from: Row, to: Row, first: u32, chunk_bits: u32) {
    let starts: [_; VECTORS] = row::striped(first, arch::pin(block::thread()), THREADS);
    let (lanes, mut bests) = ((1 << chunk_bits) / VECTOR as u32, [W::MAX; VECTORS]);
    if first < from.len {
        bests = vector_bests(&from.ordinals::<W, _, ITEMS>(starts).0);
        // One branch a step serves all the vectors, where a reduction of each would take its own.
        for bit in 0..Pyramid::MAX_CHUNK_BITS - VECTOR.ilog2() {
            if 1 << bit >= lanes {
                break;
            }
            bests = bests.map(|best| best.min(wave::shuffle_xor(best, 1 << bit)));
        }
    }
    if wave::lane() & (lanes - 1) == 0 {
        // SAFETY: this is the first lane of each of these chunks.
        unsafe { to.scatter(starts.map(|start| start >> chunk_bits), bests) };
    }
}
