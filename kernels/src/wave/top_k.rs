//! The first items of a wave: runs of `K` are sorted, and then each merge of two keeps only its first half.

use super::{SIZE, apply, finish, shuffle_xor, sort_runs};
use crate::{Item, Network, Order};

/// Makes the first `K` blocked items of each group of `lanes` what a [`sort`](super::sort) would, for less work.
///
/// `K`, `N` and `lanes` are powers of two, and a group has at least `K` items. The others are left unspecified, except
/// that if `K` is at most `N` every lane gets a copy of the result. Where items that tie can differ, it is unspecified
/// which are taken, so use [`ByKeyThenIndex`](crate::ByKeyThenIndex) to have the lowest indices in every lane.
///
/// ```no_run
/// use wavekit_kernels::{ByKeyThenIndex, Descending, wave};
///
/// # let score = |_| 0.0f32;
/// let mut scored: [_; 8] = core::array::from_fn(|item| {
///     let id = 8 * (wave::lane() % 32) + item as u32;
///     (score(id), id)
/// });
/// wave::top_k::<4, _, _>(&mut scored, 32, ByKeyThenIndex(Descending));
/// let [best, second, third, fourth, ..] = scored;
/// ```
pub fn top_k<const K: usize, T: Item, const N: usize>(items: &mut [T; N], lanes: u32, order: impl Order<T>) {
    const { assert!(K.is_power_of_two(), "a wave takes a power of two of its items") };
    assert!(lanes.is_power_of_two() && lanes <= SIZE && K <= lanes as usize * N);
    let run_lanes = K.div_ceil(N) as u32;
    sort_runs(items, run_lanes * N as u32, order);
    for bit in run_lanes.ilog2()..SIZE.ilog2() {
        if 1 << bit >= lanes {
            break;
        }
        let others = shuffle_xor(*items, 1 << bit | (run_lanes - 1));
        keep_first::<K, _, _>(items, others, order);
        finish_runs::<K, _, _>(items, order);
    }
}

/// Leaves in a sorted run of `K` the first half of it and another, as a bitonic run.
///
/// `others` are the items of the thread that is as far from the other run's end as this one is from its own start.
pub(crate) fn keep_first<const K: usize, T: Item, const N: usize>(
    items: &mut [T; N],
    others: [T; N],
    order: impl Order<T>,
) {
    let own = K.min(N);
    for index in 0..own {
        items[index] = order.sorted(items[index], others[own - 1 - index]).0;
    }
}

/// Sorts each bitonic run of `K`, or of the wave's items if those are fewer.
pub(crate) fn finish_runs<const K: usize, T: Item, const N: usize>(items: &mut [T; N], order: impl Order<T>) {
    if K < N {
        apply(const { &Network::bitonic_finish(if K < N { K } else { N }) }, items, order);
    } else {
        finish(items, SIZE.min((K / N) as u32), order);
    }
}
