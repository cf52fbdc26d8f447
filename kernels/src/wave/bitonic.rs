//! The build stage of a bitonic sort, for kernels that do something of their own before they combine.

use core::array;

use super::{SIZE, lane, shuffle_xor, sort_runs};
use crate::{Item, Order};

/// Makes each run of `len` blocked items bitonic: its first half sorted, and its second half sorted in reverse.
///
/// `len` is a power of two up to the wave's items, is the same in every lane, and is best a constant.
/// [`sort_bitonic_runs`](super::sort_bitonic_runs) finishes the sort. [`sort_runs`] does both in fewer instructions.
///
/// ```no_run
/// use wavekit_kernels::{Descending, Order, wave};
///
/// # let mut scores = [0.0f32];
/// // Of 16 lanes' scores, both halves get the best 8, unsorted.
/// wave::build_bitonic_runs(&mut scores, 16, Descending);
/// let (best, _) = Descending.sorted(scores[0], wave::shuffle_xor(scores[0], 8));
/// ```
pub fn build_bitonic_runs<T: Item, const N: usize>(items: &mut [T; N], len: u32, order: impl Order<T>) {
    assert!(len.is_power_of_two() && len <= N as u32 * SIZE);
    sort_runs(items, len / 2, order);
    // A branch for each length keeps the items in registers whatever `len` is.
    for level in 1..(N as u32 * SIZE).ilog2() {
        if len == 2 << level {
            reverse_odd_runs(items, 1 << level);
        }
    }
}

/// Reverses the second run of `len` items, the fourth, and so on.
fn reverse_odd_runs<T: Item, const N: usize>(items: &mut [T; N], len: usize) {
    let lanes = (len / N) as u32;
    *items = array::from_fn(|index| {
        let opposite = items[(index ^ (len - 1)) % N];
        let opposite = if lanes > 1 { shuffle_xor(opposite, lanes - 1) } else { opposite };
        if index & len != 0 || lane() & lanes != 0 { opposite } else { items[index] }
    });
}
