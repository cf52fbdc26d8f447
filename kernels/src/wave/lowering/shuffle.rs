//! The portable lowerings.

use super::{Span, Sweep, extend};
use crate::wave::butterfly::{self, for_halves};
use crate::wave::lanes::shift;
use crate::wave::{Group, SIZE, lane, shuffle, shuffle_xor};
use crate::{Item, Operator, arch};

pub(super) fn butterfly<T: Item>(item: T, span: Span, operator: impl Operator<T>) -> Sweep<T> {
    // With segments, only the last lane of the lower half knows what the upper half needs.
    butterfly::sweep(item, span.lanes, operator, |total, half| {
        if span.segmented {
            (shuffle(total, (lane() ^ half) | (half - 1)), span.crosses(half))
        } else {
            (shuffle(total, lane() ^ half), true)
        }
    })
}

pub(super) fn reduce<T: Item, O: Operator<T>>(item: T, lanes: u32, operator: O) -> T {
    match O::ON_WORDS {
        Some(on_words) if arch::HAS_REDUCE && lanes == SIZE => item.map_words(|word| arch::reduce(word, on_words)),
        _ => butterfly::sweep(item, lanes, operator, |total, half| (shuffle_xor(total, half), true)).total,
    }
}

/// Kogge and Stone's scan.
pub(super) fn scan<T: Item>(item: T, span: Span, operator: impl Operator<T>) -> Sweep<T> {
    let lower = |item, distance| shift(item, |word| arch::shuffle_up(word, distance, span.first));
    let mut inclusive = item;
    for_halves(span.lanes, |distance| {
        let (left, found) = lower(inclusive, distance);
        // Then the result can overwrite what was fetched, with no copy.
        let kept = if arch::SHUFFLE_KEEPS_OWN { left } else { inclusive };
        inclusive = extend(left, inclusive, found, kept, operator);
    });
    let before = if let (before, true) = lower(inclusive, 1) { before } else { operator.identity() };
    Sweep { before, inclusive, total: Group::new(span.lanes).broadcast(inclusive, span.lanes - 1) }
}
