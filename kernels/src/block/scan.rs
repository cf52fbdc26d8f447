//! Reducing and scanning across a block: first within each thread, then between them.

use core::array;

use wavekit_shared as serial;

use super::{Totals, rake, thread};
use crate::wave::Sweep;
use crate::{Accumulate, Item, Operator, Segmented, arch};

/// Combines the block's blocked items, and gives every thread the result.
///
/// If `N` is a power of two they are combined in [tree order](wavekit_shared::reduce), so a float sum has the same bits
/// on every device and in a block of any shape. For any other `N`, it has the same bits on every device.
///
/// ```no_run
/// use wavekit_kernels::block::{self, Totals};
/// use wavekit_kernels::{Max, Sum};
///
/// let mut totals = block::storage!(Totals<f32>, 256);
/// # let row = [0.0f32; 4];
/// let largest = block::reduce(row, &mut totals, Max);
/// let squares = block::reduce(row.map(|x| x * x), &mut totals, Sum);
/// ```
pub fn reduce<T, O: Accumulate<T, Partial: Item>, const N: usize>(
    items: [T; N],
    totals: &mut Totals<T>,
    operator: O,
) -> T {
    O::narrow(rake::reduce(serial::reduce(items.map(O::widen), operator), totals, operator, true))
}

/// [`reduce`] for thread 0 alone, which saves a barrier.
pub fn reduce_to_leader<T, O: Accumulate<T, Partial: Item>, const N: usize>(
    items: [T; N],
    totals: &mut Totals<T>,
    operator: O,
) -> Option<T> {
    let total = rake::reduce(serial::reduce(items.map(O::widen), operator), totals, operator, false);
    (thread() == 0).then(|| O::narrow(total))
}

/// [`reduce`] for the block's first `len` items. With none, it gives the identity.
pub fn reduce_first<T: Copy, O: Accumulate<T, Partial: Item>, const N: usize>(
    items: [T; N],
    len: u32,
    totals: &mut Totals<T>,
    operator: O,
) -> T {
    let own = len.saturating_sub(thread() * N as u32) as usize;
    let partial = |index| if index < own { O::widen(items[index]) } else { operator.identity() };
    O::narrow(rake::reduce(serial::reduce(array::from_fn::<_, N, _>(partial), operator), totals, operator, true))
}

/// Replaces each of the block's blocked items by those up to it combined. Returns their total, as [`reduce`] gives it.
pub fn inclusive_scan<T: Copy, O: Accumulate<T, Partial: Item>, const N: usize>(
    items: &mut [T; N],
    totals: &mut Totals<T>,
    operator: O,
) -> T {
    let (prefixes, total) = inclusive_partials(items.map(O::widen), totals, operator);
    *items = prefixes.map(O::narrow);
    O::narrow(total)
}

/// Replaces each of the block's blocked items by `initial` combined with those before it. Returns their total, without
/// `initial`.
///
/// ```no_run
/// use wavekit_kernels::Sum;
/// use wavekit_kernels::block::{self, Totals};
///
/// let mut totals = block::storage!(Totals<u32>, 256);
/// # let tiles = [[0u32; 4]];
/// let mut carry = 0;
/// for mut counts in tiles {
///     carry += block::exclusive_scan(&mut counts, carry, &mut totals, Sum);
/// }
/// ```
pub fn exclusive_scan<T: Copy, O: Accumulate<T, Partial: Item>, const N: usize>(
    items: &mut [T; N],
    initial: T,
    totals: &mut Totals<T>,
    operator: O,
) -> T {
    let mut partials = items.map(O::widen);
    let Sweep { before, total, .. } = prefix(&mut partials, totals, operator);
    serial::exclusive_scan(&mut partials, operator.combine(O::widen(initial), before), operator);
    *items = partials.map(O::narrow);
    O::narrow(total)
}

/// An [`inclusive_scan`] that starts afresh at each item that is a head. A segment's last item becomes its total.
pub fn segmented_inclusive_scan<T: Copy, O: Accumulate<T, Partial: Item>, const N: usize>(
    items: &mut [T; N],
    heads: [bool; N],
    totals: &mut Totals<T>,
    operator: O,
) {
    let flagged: [_; N] = array::from_fn(|index| (O::widen(items[index]), heads[index]));
    *items = inclusive_partials(flagged, totals, Segmented(operator)).0.map(|(prefix, _)| O::narrow(prefix));
}

/// An [`exclusive_scan`] that starts afresh, from `initial`, at each item that is a head.
pub fn segmented_exclusive_scan<T: Copy, O: Accumulate<T, Partial: Item>, const N: usize>(
    items: &mut [T; N],
    heads: [bool; N],
    initial: T,
    totals: &mut Totals<T>,
    operator: O,
) {
    let mut flagged: [_; N] = array::from_fn(|index| (O::widen(items[index]), heads[index]));
    let before = prefix(&mut flagged, totals, Segmented(operator)).before;
    serial::exclusive_scan(&mut flagged, before, Segmented(operator));
    *items = array::from_fn(|index| {
        if heads[index] { initial } else { O::narrow(operator.combine(O::widen(initial), flagged[index].0)) }
    });
}

fn inclusive_partials<T, P: Item, const N: usize>(
    mut items: [P; N],
    totals: &mut Totals<T>,
    operator: impl Operator<P>,
) -> ([P; N], P) {
    let Sweep { before, inclusive, total } = prefix(&mut items, totals, operator);
    if N == 1 {
        return ([inclusive; N], total);
    }
    serial::inclusive_scan(&mut items, before, operator);
    (items, total)
}

/// Scans the threads' totals.
fn prefix<T, P: Item, const N: usize>(
    items: &mut [P; N],
    totals: &mut Totals<T>,
    operator: impl Operator<P>,
) -> Sweep<P> {
    let sweep = rake::sweep(serial::reduce(*items, operator), totals, operator);
    if N > 2 && operator.undo(operator.identity(), operator.identity()).is_some() {
        // The optimiser would reuse the partial sums of integers, and hold them in registers across the barriers.
        *items = items.map_words(arch::hide);
    }
    sweep
}
