//! Finishing rows that are nearly sorted, by odd-even transposition. Only neighbours change places, so it is stable.

use wavekit_shared::word::Word;

use super::mailbox::Scratch;
use super::rows::Rows;
use crate::{Item, block};

/// Sorts the blocked `order` by its `ranks`, and returns true. Or it gives up after a few rounds.
pub(crate) fn polish<W: Word + Item, const N: usize>(
    mut ranks: [W; N],
    order: &mut [u32; N],
    rows: Rows,
    scratch: Scratch,
) -> bool {
    rows.replace_padding(&mut ranks, |_| W::MAX);
    let first_slot = block::thread() * N as u32;
    let starts_row = |slot| rows.locate(slot).1 == 0;
    let inverted = |index: usize, rank: W, next: W| !rows.starts_at::<N>(index + 1) & (next < rank);

    // A round costs about as much as a level of the sorting network, and moves a key by two places.
    for _ in 0..rows.levels() {
        for parity in 0..2 {
            for index in (0..N / 2 - parity).map(|pair| 2 * pair + parity) {
                let swap = inverted(index, ranks[index], ranks[index + 1]);
                swap_if(swap, &mut ranks, index);
                swap_if(swap, order, index);
            }
        }
        let (previous, next) = scratch.neighbours((ranks[0], order[0]), (ranks[N - 1], order[N - 1]));
        if !starts_row(first_slot) & (ranks[0] < previous.0) {
            (ranks[0], order[0]) = previous;
        }
        if !starts_row(first_slot + N as u32) & (next.0 < ranks[N - 1]) {
            (ranks[N - 1], order[N - 1]) = next;
        }

        // The odd pairs were just put in order.
        let unsorted = |pair| inverted(2 * pair, ranks[2 * pair], ranks[2 * pair + 1]);
        if !scratch.any((0..N / 2).map(unsorted).fold(false, |a, b| a | b)) {
            return true;
        }
    }
    false
}

fn swap_if<T: Copy>(swap: bool, items: &mut [T], index: usize) {
    let (a, b) = (items[index], items[index + 1]);
    (items[index], items[index + 1]) = if swap { (b, a) } else { (a, b) };
}
