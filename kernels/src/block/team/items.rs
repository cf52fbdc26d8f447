//! The keys that each thread of a team holds: [`ITEMS`] of them, as [`VECTORS`] *vectors* of [`VECTOR`] consecutive
//! keys.

use wavekit_shared::tuning::top_k;

use crate::arch;
use crate::block::ordinal::Ordinal;

pub(crate) const ITEMS: usize = top_k::ITEMS as usize;
pub(crate) const VECTOR: usize = top_k::VECTOR as usize;
pub(crate) const VECTORS: usize = ITEMS / VECTOR;
pub(crate) const PLACES: usize = top_k::PLACES as usize;

/// The best ordinal of each of a thread's vectors.
pub(crate) fn vector_minima<W: Ordinal, const V: usize, const N: usize>(ordinals: &[W; N]) -> [W; V] {
    const { assert!(N == V * VECTOR) };
    core::array::from_fn(|vector| {
        let [a, b, c, d] = ordinals.as_chunks().0[vector];
        a.min(b).min(c).min(d)
    })
}

/// A bit for each of a thread's items, set if it passes the test.
pub(crate) fn mask<T: Copy, const N: usize>(items: &[T; N], test: impl Fn(T) -> bool) -> u32 {
    const { assert!(N <= 32) };
    let mut bits = 0;
    for (item, &value) in items.iter().enumerate() {
        if test(value) {
            // Hiding the sum from the optimiser keeps it one predicated instruction.
            bits = arch::hide(bits + (1 << item));
        }
    }
    bits
}

/// Replaces the items whose bits in `present` are clear.
pub(crate) fn pad<T: Copy, const N: usize>(items: &mut [T; N], present: u32, padding: T) {
    if present != u32::MAX {
        // Without the pin, the optimiser would move the tests of the bits out of this branch.
        let present = arch::pin(present);
        *items = core::array::from_fn(|item| if present >> item & 1 == 0 { padding } else { items[item] });
    }
}
