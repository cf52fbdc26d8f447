//! Orders, and compare-exchange under them.

use crate::Key;

/// A strict weak order on `T`.
///
/// ```
/// use wavekit_shared::{Ascending, By, ByKey, Descending, Order};
///
/// assert_eq!(Ascending.sorted(7, -2), (-2, 7));
/// assert_eq!(ByKey(Descending).sorted((1, 'a'), (2, 'b')), ((2, 'b'), (1, 'a')));
/// assert_eq!(By(|a: i32, b: i32| a.abs() < b.abs()).sorted(-7, 2), (2, -7));
/// ```
pub trait Order<T: Copy>: Copy {
    /// The first and the last of all values, for an order under which values that tie are identical.
    ///
    /// With them, a compare-exchange between lanes is a single median on AMD GPUs.
    const ENDS: Option<(T, T)> = None;

    /// Whether `a` comes strictly before `b`.
    fn precedes(self, a: T, b: T) -> bool;

    /// Compare-exchange: the two in order. A tie leaves them as they are.
    fn sorted(self, a: T, b: T) -> (T, T) {
        if self.precedes(b, a) { (b, a) } else { (a, b) }
    }
}

/// Least [`Key`] first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ascending;

/// Greatest [`Key`] first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Descending;

/// An order on `(key, value)` pairs that looks only at the keys.
#[derive(Clone, Copy, Debug, Default)]
pub struct ByKey<O>(pub O);

/// An order on `(key, index)` pairs in which the lowest index comes first among keys that tie. It makes any sort stable.
///
/// ```
/// use wavekit_shared::{ByKeyThenIndex, Descending, Order};
///
/// assert_eq!(ByKeyThenIndex(Descending).sorted((0.0, 7), (-0.0, 2)).0.1, 2);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ByKeyThenIndex<O>(pub O);

/// The order given by a function that says whether its first argument comes strictly before its second.
#[derive(Clone, Copy, Debug)]
pub struct By<F>(pub F);

impl<K: Key> Order<K> for Ascending {
    const ENDS: Option<(K, K)> = K::ENDS;

    fn precedes(self, a: K, b: K) -> bool {
        a.is_less(b)
    }
}

impl<K: Key> Order<K> for Descending {
    const ENDS: Option<(K, K)> = match K::ENDS {
        Some((least, greatest)) => Some((greatest, least)),
        None => None,
    };

    fn precedes(self, a: K, b: K) -> bool {
        b.is_less(a)
    }
}

impl<K: Copy, V: Copy, O: Order<K>> Order<(K, V)> for ByKey<O> {
    fn precedes(self, a: (K, V), b: (K, V)) -> bool {
        self.0.precedes(a.0, b.0)
    }
}

impl<K: Copy, O: Order<K>> Order<(K, u32)> for ByKeyThenIndex<O> {
    fn precedes(self, a: (K, u32), b: (K, u32)) -> bool {
        self.0.precedes(a.0, b.0) | (!self.0.precedes(b.0, a.0) & (a.1 < b.1))
    }
}

impl<T: Copy, F: Fn(T, T) -> bool + Copy> Order<T> for By<F> {
    fn precedes(self, a: T, b: T) -> bool {
        self.0(a, b)
    }
}
