//! Compare-exchange within a lane and between two lanes, in the form that the target runs fastest.

use core::array;

use super::{lane, shuffle_xor};
use crate::{Item, Network, Order, arch};

/// Runs a network on each lane's own items.
pub(crate) fn apply<T: Item, O: Order<T>, const N: usize>(network: &Network<N>, items: &mut [T; N], order: O) {
    let mut count = 0;
    network.apply(items, |a, b| {
        let (first, last) = order.sorted(a, b);
        count += 1;
        // The last is also `a + b - first`. Finding three in four that way keeps two units busy in place of one.
        if arch::HAS_IDLE_MULTIPLIER && O::ENDS.is_some() && size_of::<T>() == 4 && count % 4 != 0 {
            (first, a.zip_words(b, &mut arch::add_aside).zip_words(first, &mut arch::subtract_aside))
        } else {
            (first, last)
        }
    });
}

/// One side of a compare-exchange: the last of the two items in the `upper` thread, and the first in the other.
pub(crate) fn keep<T: Item, O: Order<T>>(own: T, other: T, upper: bool, order: O) -> T {
    let (first, last) = order.sorted(own, other);
    match O::ENDS {
        Some((start, end)) if arch::HAS_MEDIAN => {
            // The median of the two items and one end of the order.
            let bound = if upper { end } else { start }.map_words(|word| arch::hide(word));
            order.sorted(first, order.sorted(last, bound).0).1
        }
        Some(_) if upper => last,
        Some(_) => first,
        // On a tie both threads keep their own, so neither item is lost.
        None if (upper & order.precedes(own, other)) | (!upper & order.precedes(other, own)) => other,
        None => own,
    }
}

/// Compares each item with the same item of the lane `distance` away, a power of two.
pub(super) fn across<T: Item, const N: usize>(items: &mut [T; N], distance: u32, order: impl Order<T>) {
    if arch::has_lane_swap(distance) && N.is_multiple_of(2) {
        // Each of the two lanes takes half of the comparisons whole.
        for [a, b] in items.as_chunks_mut().0 {
            let (lower, upper) = swap_lanes(*a, *b, distance);
            let (first, last) = order.sorted(lower, upper);
            (*a, *b) = swap_lanes(first, last, distance);
        }
    } else {
        let upper = lane() & distance != 0;
        *items = items.map(|item| keep(item, shuffle_xor(item, distance), upper, order));
    }
}

/// In each group of `lanes`, compares the first item with the last, and so on inwards.
pub(super) fn mirrored<T: Item, const N: usize>(items: &mut [T; N], lanes: u32, order: impl Order<T>) {
    let upper = lane() & (lanes / 2) != 0;
    *items = array::from_fn(|index| keep(items[index], shuffle_xor(items[N - 1 - index], lanes - 1), upper, order));
}

/// Both halves come from one instruction a word, as the optimiser merges the two calls.
fn swap_lanes<T: Item>(a: T, b: T, distance: u32) -> (T, T) {
    let swap = |a, b| arch::swap_lanes(a, b, distance);
    (a.zip_words(b, &mut |a, b| swap(a, b).0), a.zip_words(b, &mut |a, b| swap(a, b).1))
}
