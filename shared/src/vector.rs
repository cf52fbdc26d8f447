//! OpenCL's `shuffle` and `shuffle2`, on arrays.
//!
//! Indexing an array by a run-time number would move it from registers to memory. These choose each element by a tree of
//! selections instead, one for each bit of its index. With a constant mask the selections fold away.

use core::array;
use core::hint::select_unpredictable;

/// For each index in `mask`, that element of `vector`. `M` is a power of two, and indices are taken modulo `M`.
///
/// ```
/// use wavekit_shared::vector::shuffle;
///
/// assert_eq!(shuffle([1.0, 2.0, 3.0, 4.0], [3u32, 0]), [4.0, 1.0]);
/// assert_eq!(shuffle(['a', 'b'], [1u8, 1, 2, 255]), ['b', 'b', 'a', 'b']);
/// ```
///
/// ```compile_fail,E0080
/// wavekit_shared::vector::shuffle([1, 2, 3], [0u32, 1]);
/// ```
pub fn shuffle<T: Copy, const M: usize, const N: usize>(vector: [T; M], mask: [impl Into<u64>; N]) -> [T; N] {
    mask.map(|index| element(vector, index.into()))
}

/// [`shuffle`] of `low` followed by `high`. Indices are taken modulo `2 * M`.
///
/// ```
/// assert_eq!(wavekit_shared::vector::shuffle2([10, 11], [20, 21], [0u16, 2, 1, 7]), [10, 20, 11, 21]);
/// ```
pub fn shuffle2<T: Copy, const M: usize, const N: usize>(
    low: [T; M],
    high: [T; M],
    mask: [impl Into<u64>; N],
) -> [T; N] {
    mask.map(Into::into)
        .map(|index| select_unpredictable(index & M as u64 == 0, element(low, index), element(high, index)))
}

fn element<T: Copy, const M: usize>(mut candidates: [T; M], index: u64) -> T {
    const { assert!(M.is_power_of_two(), "a vector to shuffle has a power of two of elements") };
    // Each bit halves the candidates at the start of the array. Nothing reads the rest, so it costs nothing.
    for bit in 0..M.ilog2() {
        let odd = index >> bit & 1 != 0;
        candidates =
            array::from_fn(|at| select_unpredictable(odd, candidates[(2 * at + 1) % M], candidates[2 * at % M]));
    }
    candidates[0]
}
