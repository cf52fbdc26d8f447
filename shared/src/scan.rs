//! Reducing and scanning one thread's items.

use crate::Accumulate;

/// Combines the items in *tree order*: each even one with the next, then those results likewise, until one is left.
///
/// The wave and block reductions continue the same tree. So if each thread has a power of two of items, a float sum has
/// the same bits however they are spread over lanes and waves, on every device.
///
/// ```
/// use wavekit_shared::{Sum, reduce};
///
/// let [a, b, c, d, e] = [0.1f32, 1e8, -1e8, 0.2, 0.3];
/// assert_eq!(reduce([a, b, c, d, e], Sum), ((a + b) + (c + d)) + e);
/// ```
pub fn reduce<T: Copy, O: Accumulate<T>, const N: usize>(items: [T; N], operator: O) -> T {
    let mut partials = items.map(O::widen);
    for level in 0..const { N.next_power_of_two().ilog2() } {
        for left in 0..N {
            let right = left + (1 << level);
            if left % (2 << level) == 0 && right < N {
                partials[left] = operator.combine(partials[left], partials[right]);
            }
        }
    }
    O::narrow(partials.first().copied().unwrap_or(operator.identity()))
}

/// Replaces each item by `initial` combined with the items up to it, from left to right. Returns the last such result.
///
/// ```
/// use wavekit_shared::{Sum, inclusive_scan};
///
/// let mut items = [1, 2, 3];
/// assert_eq!(inclusive_scan(&mut items, 10, Sum), 16);
/// assert_eq!(items, [11, 13, 16]);
/// ```
pub fn inclusive_scan<T: Copy, O: Accumulate<T>, const N: usize>(items: &mut [T; N], initial: T, operator: O) -> T {
    let mut running = O::widen(initial);
    *items = items.map(|item| {
        running = operator.combine(running, O::widen(item));
        O::narrow(running)
    });
    O::narrow(running)
}

/// Replaces each item by `initial` combined with the items before it. Returns what would come next.
///
/// ```
/// use wavekit_shared::{Sum, exclusive_scan};
///
/// let mut items = [1, 2, 3];
/// assert_eq!(exclusive_scan(&mut items, 10, Sum), 16);
/// assert_eq!(items, [10, 11, 13]);
/// ```
pub fn exclusive_scan<T: Copy, O: Accumulate<T>, const N: usize>(items: &mut [T; N], initial: T, operator: O) -> T {
    let mut running = O::widen(initial);
    *items = items.map(|item| {
        let before = running;
        running = operator.combine(running, O::widen(item));
        O::narrow(before)
    });
    O::narrow(running)
}
