//! Compare-exchange within a lane and between two lanes, in the form that the target runs fastest.

use core::array;

use super::{SIZE, lane, shuffle_xor};
use crate::{Item, Network, Order, arch};

/// Runs a network on each lane's own items.
pub(crate) fn apply<T: Item, O: Order<T>, const N: usize>(network: &Network<N>, items: &mut [T; N], order: O) {
    let mut count = 0;
    network.apply(items, |a, b| {
        let (first, last) = order.sorted(a, b);
        count += 1;
        // The last is also `a + b - first`. Finding every other one that way keeps two units busy in place of one.
        if arch::HAS_IDLE_MULTIPLIER && O::ENDS.is_some() && size_of::<T>() == 4 && count % 2 != 0 {
            (first, a.zip_words(b, &mut arch::add_aside).zip_words(first, &mut arch::subtract_aside))
        } else {
            (first, last)
        }
    });
}

/// One side of `N` compare-exchanges: the last of each two items in the `upper` thread, and the first in the other.
pub(crate) fn keep<T: Item, O: Order<T>, const N: usize>(items: &mut [T; N], others: [T; N], upper: bool, order: O) {
    fn each<T: Item, const N: usize>(items: &mut [T; N], others: [T; N], choose: impl Fn(T, T) -> T) {
        *items = array::from_fn(|index| choose(items[index], others[index]));
    }

    match O::ENDS {
        Some((start, end)) if arch::HAS_MEDIAN => {
            // The median of the two items and one end of the order.
            let bound = if upper { end } else { start }.map_words(arch::hide);
            each(items, others, |own, other| {
                let (first, last) = order.sorted(own, other);
                order.sorted(first, order.sorted(last, bound).0).1
            });
        }
        // Unlike a choice for each item, a branch lets every result overwrite its input.
        Some(_) if upper => each(items, others, |own, other| order.sorted(own, other).1),
        Some(_) => each(items, others, |own, other| order.sorted(own, other).0),
        None => each(items, others, |own, other| {
            // On a tie both threads keep their own, so neither item is lost.
            let take = (upper & order.precedes(own, other)) | (!upper & order.precedes(other, own));
            if take { other } else { own }
        }),
    }
}

/// Compares each item with the same item of the lane `distance` away, a power of two.
pub(super) fn across<T: Item, const N: usize>(items: &mut [T; N], distance: u32, order: impl Order<T>) {
    specialised(distance, |distance| {
        if arch::has_lane_swap(distance) && N.is_multiple_of(2) {
            // Each of the two lanes takes half of the comparisons whole.
            for [a, b] in items.as_chunks_mut().0 {
                let (lower, upper) = swap_lanes(*a, *b, distance);
                let (first, last) = order.sorted(lower, upper);
                (*a, *b) = swap_lanes(first, last, distance);
            }
        } else {
            keep(items, shuffle_xor(*items, distance), lane() & distance != 0, order);
        }
    });
}

/// In each group of `lanes`, compares the first item with the last, and so on inwards.
pub(super) fn mirrored<T: Item, const N: usize>(items: &mut [T; N], lanes: u32, order: impl Order<T>) {
    specialised(lanes / 2, |half| {
        keep(items, shuffle_xor(reversed(*items), 2 * half - 1), lane() & half != 0, order);
    });
}

pub(crate) fn reversed<T: Copy, const N: usize>(items: [T; N]) -> [T; N] {
    array::from_fn(|index| items[N - 1 - index])
}

/// Calls `step` with `distance`, a power of two below the wave's size: as a constant, if shuffles are cheaper so.
fn specialised(distance: u32, mut step: impl FnMut(u32)) {
    if !arch::HAS_FIXED_SHUFFLES {
        return step(distance);
    }
    for bit in 0..SIZE.ilog2() {
        if distance == 1 << bit {
            step(1 << bit);
        }
    }
}

/// Both halves come from one instruction a word, as the optimiser merges the two calls.
fn swap_lanes<T: Item>(a: T, b: T, distance: u32) -> (T, T) {
    let swap = |a, b| arch::swap_lanes(a, b, distance);
    (a.zip_words(b, &mut |a, b| swap(a, b).0), a.zip_words(b, &mut |a, b| swap(a, b).1))
}
