//! Sorted arrays in one lane's registers, by Batcher's odd-even merge.

use core::array;

use super::{SIZE, apply, lane, shuffle_xor};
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
    let mut sorted = [item; LANES];
    // As a loop, this takes LLVM ten times as long to compile.
    macro_rules! steps {
        ($($half:literal)*) => {$(
            if const { $half < LANES } {
                double::<$half, _, _, _>(&mut sorted, order);
            }
        )*};
    }
    steps!(1 2 4 8 16 32);
    sorted
}

/// Merges the first `HALF` items, which are sorted, with those of the lane `HALF` away. Nothing reads the items beyond
/// them, so they cost nothing.
fn double<const HALF: usize, T: Item, O: Order<T>, const N: usize>(sorted: &mut [T; N], order: O) {
    let own: [T; HALF] = array::from_fn(|index| sorted[index]);
    let other = own.map(|item| shuffle_xor(item, HALF as u32));
    // Where items that tie can differ, both lanes must merge the halves the same way round.
    let upper = O::ENDS.is_none() && lane() & HALF as u32 != 0;
    for index in 0..HALF {
        (sorted[index], sorted[HALF + index]) =
            if upper { (other[index], own[index]) } else { (own[index], other[index]) };
    }
    apply(const { &Network::odd_even_merge(2 * HALF) }, sorted, order);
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
