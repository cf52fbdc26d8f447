//! Odd-even transposition sort, which finishes rows that are nearly sorted.
//!
//! Each round compares the neighbours that start at even slots, and then those that start at odd slots. Only neighbours
//! change places, so the sort is stable. For example, in `[1, 3, 2, 5, 4]` the even pairs are in order, and swapping
//! the odd pairs `3, 2` and `5, 4` finishes the row in one round.

use wavekit_shared::word::Word;

use super::mailbox::Mailbox;
use super::rows::TileRows;
use crate::{Item, block};

/// Sorts the blocked positions in `order` by their `ordinals`, and returns true. If a few rounds are not enough, it
/// returns false and leaves them partly sorted.
pub(crate) fn odd_even_fixup<W: Word + Item, const N: usize>(
    mut ordinals: [W; N],
    order: &mut [u32; N],
    rows: TileRows,
    mailbox: Mailbox,
) -> bool {
    rows.replace_padding(&mut ordinals, |_| W::MAX);
    let first_slot = block::thread() * N as u32;
    let starts_row = |slot| rows.locate(slot).1 == 0;
    let inverted = |index: usize, ordinal: W, next: W| !rows.starts_at::<N>(index + 1) & (next < ordinal);

    // A round costs about as much as a level of the sorting network, and moves a key by two places.
    for _ in 0..rows.levels() {
        for parity in 0..2 {
            for index in (0..N / 2 - parity).map(|pair| 2 * pair + parity) {
                let swap = inverted(index, ordinals[index], ordinals[index + 1]);
                swap_if(swap, &mut ordinals, index);
                swap_if(swap, order, index);
            }
        }
        let (previous, next) = mailbox.neighbours((ordinals[0], order[0]), (ordinals[N - 1], order[N - 1]));
        if !starts_row(first_slot) & (ordinals[0] < previous.0) {
            (ordinals[0], order[0]) = previous;
        }
        if !starts_row(first_slot + N as u32) & (next.0 < ordinals[N - 1]) {
            (ordinals[N - 1], order[N - 1]) = next;
        }

        // The odd pairs were just put in order.
        let unsorted = |pair| inverted(2 * pair, ordinals[2 * pair], ordinals[2 * pair + 1]);
        if !mailbox.any((0..N / 2).map(unsorted).fold(false, |a, b| a | b)) {
            return true;
        }
    }
    false
}

fn swap_if<T: Copy>(swap: bool, items: &mut [T], index: usize) {
    let (a, b) = (items[index], items[index + 1]);
    (items[index], items[index + 1]) = if swap { (b, a) } else { (a, b) };
}
