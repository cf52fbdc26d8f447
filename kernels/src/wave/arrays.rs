//! Sorted arrays in one lane's registers, by Batcher's odd-even merge.

use core::array;

use super::{SIZE, apply, lane, merge_runs, shuffle_xor};
use crate::{By, Item, Network, Order};

/// Sorts one item from each lane of a group of `LANES`, a power of two, and gives all of them to every lane.
///
/// It is not stable, but the lanes of a group all get the same array. Sort pairs to carry values along.
///
/// ```no_run
/// use wavekit_kernels::{ByKey, Descending, wave};
///
/// # let (score, expert) = (0.0f32, 0u32);
/// let [best, second, ..]: [_; 8] = wave::sort_to_array((score, expert), ByKey(Descending));
/// ```
///
/// ```compile_fail,E0080
/// let sorted: [u32; 6] = wavekit_kernels::wave::sort_to_array(1, wavekit_kernels::Ascending);
/// ```
pub fn sort_to_array<const LANES: usize, T: Item, O: Order<T>>(item: T, order: O) -> [T; LANES] {
    const { assert!(LANES.is_power_of_two() && LANES <= SIZE as usize, "a group is a power of two of a wave's lanes") };
    // Each step doubles the sorted start of the array. Nothing reads the rest, so it costs nothing.
    let mut sorted = [item; LANES];
    for level in 0..LANES.ilog2() {
        let half = 1 << level;
        // Where items that tie can differ, both lanes must merge the halves the same way round.
        let upper = O::ENDS.is_none() && lane() & half != 0;
        sorted = array::from_fn(|index| {
            let own = sorted[index % half as usize];
            match index as u32 / half {
                side @ (0 | 1) => {
                    let other = shuffle_xor(own, half);
                    if upper == (side == 1) { own } else { other }
                }
                _ => own,
            }
        });
        merge_runs(&mut sorted, 2 * half, order);
    }
    sorted
}

/// [`sort_to_array`], where each key comes with its lane's place in the group. Keys that tie stay in lane order.
///
/// ```no_run
/// use wavekit_kernels::{Ascending, wave};
///
/// # let distance = 0.0f32;
/// let [(nearest, lane), ..]: [_; 16] = wave::argsort_to_array(distance, Ascending);
/// ```
pub fn argsort_to_array<const LANES: usize, T: Item>(key: T, order: impl Order<T>) -> [(T, u32); LANES] {
    let stable = move |(a, a_lane): (T, u32), (b, b_lane): (T, u32)| {
        order.precedes(a, b) | (!order.precedes(b, a) & (a_lane < b_lane))
    };
    sort_to_array((key, lane() % LANES as u32), By(stable))
}

/// [`sort_to_array`], with the array of the wave's group number `g` written to `arrays[g]`.
///
/// Other lanes may read it after [`sync`](super::sync), and other waves after [`block::sync`](crate::block::sync).
///
/// ```no_run
/// use wavekit_kernels::{Ascending, block, wave};
///
/// # let key = 0u32;
/// let arrays = block::shared_memory().cast::<[u32; 4]>();
/// let groups_before = (block::thread() - wave::lane()) / 4;
/// // SAFETY: the launch has a word of shared memory for each thread.
/// unsafe { wave::sort_to_shared(key, arrays.add(groups_before as usize), Ascending) };
/// block::sync();
/// ```
///
/// # Safety
///
/// `arrays` must be the same in every lane and valid for writing `SIZE / LANES` arrays, which no other wave is using.
pub unsafe fn sort_to_shared<const LANES: usize, T: Item>(item: T, arrays: *mut [T; LANES], order: impl Order<T>) {
    let (sorted, lane) = (sort_to_array(item, order), lane() as usize);
    if lane.is_multiple_of(LANES) {
        // SAFETY: the caller vouches for each group's array, and only the group's first lane writes it.
        unsafe { arrays.add(lane / LANES).write(sorted) }
    }
}

/// Merges two sorted arrays of this lane's own, of any lengths that add up to `N`. It is not stable.
///
/// No other lane takes part. Merge pairs to carry values along. What only the unused part of the result needs is not
/// computed.
///
/// ```no_run
/// use wavekit_kernels::{ByKey, Descending, wave};
///
/// # let (best, candidates) = ([(0.0f32, 0u32); 4], [(0.0, 0); 2]);
/// let [best @ .., _, _]: [_; 6] = wave::merge_arrays(best, candidates, ByKey(Descending));
/// ```
///
/// ```compile_fail,E0080
/// let merged: [u32; 3] = wavekit_kernels::wave::merge_arrays([1, 2], [3, 4], wavekit_kernels::Ascending);
/// ```
pub fn merge_arrays<T: Item, const A: usize, const B: usize, const N: usize>(
    first: [T; A],
    second: [T; B],
    order: impl Order<T>,
) -> [T; N] {
    const { assert!(A + B == N, "a merge has the items of both arrays") };
    let mut items = array::from_fn(|index| if index < A { first[index] } else { second[index - A] });
    apply(const { &Network::odd_even_merge_at(A) }, &mut items, order);
    items
}
