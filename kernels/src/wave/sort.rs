//! Sorting across a wave: Batcher's odd-even merges within a lane, then bitonic merges between lanes.

use super::SIZE;
use super::exchange::{across, apply, mirrored};
use crate::{Item, Network, Order};

/// Sorts the items of each group of `lanes`, and leaves them blocked. It is not stable.
///
/// `lanes` and `N` are powers of two. Several items a lane are much cheaper, for each item, than one.
///
/// ```no_run
/// use wavekit_kernels::{ByKey, Descending, wave};
///
/// # let score = |_| 0.0f32;
/// let mut scored: [_; 8] = core::array::from_fn(|item| {
///     let id = 8 * wave::lane() + item as u32;
///     (score(id), id)
/// });
/// wave::sort(&mut scored, wave::SIZE, ByKey(Descending));
/// // Lane 0 now has the best eight.
/// ```
pub fn sort<T: Item, const N: usize>(items: &mut [T; N], lanes: u32, order: impl Order<T>) {
    assert!(lanes.is_power_of_two() && lanes <= SIZE);
    sort_runs(items, lanes * N as u32, order);
}

/// Sorts each run of `len` blocked items: [`sort`], stopped early.
///
/// `len` is a power of two that is the same in every lane, and need not be a constant. It may be less than `N`. A
/// length beyond the wave's items sorts them all.
pub fn sort_runs<T: Item, const N: usize>(items: &mut [T; N], len: u32, order: impl Order<T>) {
    const { assert!(N.is_power_of_two(), "a lane sorts a power of two of items") };
    sort_any_runs(items, len, order);
}

/// The same for any `N`. `len` is the odd part of `N` times a power of two.
pub(crate) fn sort_any_runs<T: Item, const N: usize>(items: &mut [T; N], len: u32, order: impl Order<T>) {
    for level in 0..N.trailing_zeros() as usize + 1 {
        if len < (Networks::<N>::ODD_PART << level) as u32 {
            return;
        }
        apply(&Networks::ODD_EVEN_MERGES[level], items, order);
    }
    // Where `len` is not a constant this stays a loop, which is small enough for the instruction cache.
    let mut run = 2 * N as u32;
    while run <= len.min(N as u32 * SIZE) {
        mirrored(items, run / N as u32, order);
        finish(items, run / N as u32 / 2, order);
        run *= 2;
    }
}

/// Sorts each run of `len` blocked items whose halves are sorted. `len` is a power of two, the same in every lane.
pub fn merge_runs<T: Item, const N: usize>(items: &mut [T; N], len: u32, order: impl Order<T>) {
    assert!(len.is_power_of_two() && len <= 1 << levels::<N>());
    if len <= N as u32 {
        within_lane(&Networks::ODD_EVEN_MERGES, items, len, order);
    } else {
        mirrored(items, len / N as u32, order);
        finish(items, len / N as u32 / 2, order);
    }
}

/// Sorts each bitonic run of `len` blocked items: one that rises and then falls, or is a rotation of such a run.
///
/// `len` is a power of two, the same in every lane.
pub fn sort_bitonic_runs<T: Item, const N: usize>(items: &mut [T; N], len: u32, order: impl Order<T>) {
    assert!(len.is_power_of_two() && len <= 1 << levels::<N>());
    if len < N as u32 {
        within_lane(&Networks::BITONIC_FINISHES, items, len, order);
    } else {
        finish(items, len / N as u32, order);
    }
}

/// Sorts the items of each group of `lanes`, which are bitonic.
pub(crate) fn finish<T: Item, const N: usize>(items: &mut [T; N], lanes: u32, order: impl Order<T>) {
    let mut distance = lanes / 2;
    while distance > 0 {
        across(items, distance, order);
        distance /= 2;
    }
    apply(const { &Network::bitonic_finish(N) }, items, order);
}

/// The base-2 logarithm of a wave's items.
const fn levels<const N: usize>() -> u32 {
    const { assert!(N.is_power_of_two(), "a lane sorts a power of two of items") };
    (N as u32 * SIZE).ilog2()
}

/// Applies the network for runs of `len`. Choosing it by a branch keeps the items in registers whatever `len` is.
fn within_lane<T: Item, const N: usize>(networks: &Table<N>, items: &mut [T; N], len: u32, order: impl Order<T>) {
    for level in 1..N.ilog2() + 1 {
        if len == 1 << level {
            apply(&networks[level as usize], items, order);
        }
    }
}

/// A network for runs of 1, 2, 4 and so on to 128 times the odd part of `N`.
type Table<const N: usize> = [Network<N>; 8];

struct Networks<const N: usize>;

macro_rules! table {
    ($make:path) => {{
        let (mut table, mut level) = ([Network::EMPTY; _], 0);
        while level <= N.trailing_zeros() as usize {
            table[level] = $make(Self::ODD_PART << level);
            level += 1;
        }
        table
    }};
}

impl<const N: usize> Networks<N> {
    const ODD_PART: usize = N >> N.trailing_zeros();
    const ODD_EVEN_MERGES: Table<N> = table!(Network::odd_even_merge);
    const BITONIC_FINISHES: Table<N> = table!(Network::bitonic_finish);
}
