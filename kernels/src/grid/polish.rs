//! Finishing rows that are nearly sorted, by odd-even transposition. Only neighbours change places, so it is stable.

use wavekit_shared::word::Word;

use super::rows::Rows;
use super::scratch::Scratch;
use crate::{Ascending, ByKey, Item, Order, block};

/// Sorts blocked `(rank, position)` pairs by rank, and returns true, unless that would take too many rounds.
pub(super) fn polish<W: Word + Item, const N: usize>(items: &mut [(W, u32); N], rows: Rows, scratch: Scratch) -> bool {
    // A slot is linked to the next if both hold keys of one row.
    let links = rows.slots_before::<N>(rows.len - 1);
    let linked = |index: usize| links >> index & 1 != 0;
    let linked_to_previous = (1..rows.len).contains(&rows.locate(block::thread() * N as u32).1);
    let inverted = |linked: bool, a, b| linked & ByKey(Ascending).precedes(b, a);
    let exchange = |linked, a, b| if inverted(linked, a, b) { (b, a) } else { (a, b) };

    // A round costs about as much as a level of the sorting network, and moves a key by two places.
    for _ in 0..rows.levels {
        for parity in 0..2 {
            for index in (parity..N - 1).step_by(2) {
                (items[index], items[index + 1]) = exchange(linked(index), items[index], items[index + 1]);
            }
        }
        let (previous, next) = scratch.neighbours(items[0], items[N - 1]);
        items[0] = exchange(linked_to_previous, previous, items[0]).1;
        items[N - 1] = exchange(linked(N - 1), items[N - 1], next).0;

        // The odd pairs were just put in order.
        let unsorted = |pair| inverted(linked(2 * pair), items[2 * pair], items[2 * pair + 1]);
        if !scratch.any((0..N / 2).map(unsorted).fold(false, |a, b| a | b)) {
            return true;
        }
    }
    false
}
