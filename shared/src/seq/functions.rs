//! The operations that take a function. Each is written as a closure, whose parameters and result are `i32`s or a `bool`.
//!
//! A macro can be exported only from the root of its crate, so each has a hidden name there.

/// A sequence of `len` values, each a function of its index.
///
/// ```
/// assert_eq!(const { wavekit_shared::seq::generate!(4, |index| index * index) }.as_slice(), [0, 1, 4, 9]);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __seq_generate {
    ($len:expr, |$index:pat_param| $value:expr) => {{
        let (mut seq, mut at) = ($crate::seq::Seq::uniform($len, 0), 0);
        while at < seq.len() {
            let $index = at as i32;
            seq = seq.set(at, $value);
            at += 1;
        }
        seq
    }};
}
pub use __seq_generate as generate;

/// A function of each value of a sequence, or of the values at each index of several that have the same length.
///
/// ```
/// use wavekit_shared::seq::{self, Seq};
///
/// const SIZES: Seq = Seq::new(&[10, 64, 65]);
/// const TILES: Seq = Seq::new(&[4, 32, 32]);
/// assert_eq!(const { seq::map!(SIZES, |size| 100 - size) }.as_slice(), [90, 36, 35]);
/// assert_eq!(const { seq::map!((SIZES, TILES), |size, tile| size % tile) }.as_slice(), [2, 0, 1]);
/// ```
///
/// ```compile_fail,E0080
/// use wavekit_shared::seq::{self, Seq};
///
/// const SUMS: Seq = seq::map!((Seq::identity(2), Seq::identity(3)), |a, b| a + b);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __seq_map {
    (($($seq:expr),+), |$($parameter:pat_param),+| $value:expr) => {{
        let seqs = [$($seq),+];
        $crate::seq::generate!($crate::seq::Seq::common_len(&seqs), |at| {
            let [$($parameter),+] = $crate::seq::Seq::each_at(&seqs, at as usize);
            $value
        })
    }};
    ($seq:expr, |$parameter:pat_param| $value:expr) => {
        $crate::seq::map!(($seq), |$parameter| $value)
    };
}
pub use __seq_map as map;

/// The running total after each value, from `initial`. The function takes the total, then the value.
///
/// ```
/// # use wavekit_shared::seq::{self, Seq};
/// assert_eq!(const { seq::inclusive_scan!(Seq::new(&[2, 3, 4]), 1, |a, b| a * b) }.as_slice(), [2, 6, 24]);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __seq_inclusive_scan {
    ($seq:expr, $initial:expr, |$total:pat_param, $value:pat_param| $next:expr) => {{
        let (seq, mut total): (_, i32) = ($seq, $initial);
        $crate::seq::map!(seq, |$value| {
            let $total = total;
            total = $next;
            total
        })
    }};
}
pub use __seq_inclusive_scan as inclusive_scan;

/// The running total before each value. The total of them all is never computed, so it cannot overflow.
///
/// ```
/// # use wavekit_shared::seq::{self, Seq};
/// assert_eq!(const { seq::exclusive_scan!(Seq::new(&[2, 3, 4]), 1, |a, b| a * b) }.as_slice(), [1, 2, 6]);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __seq_exclusive_scan {
    ($seq:expr, $initial:expr, |$total:pat_param, $value:pat_param| $next:expr) => {{
        let (seq, initial): ($crate::seq::Seq, _) = ($seq, $initial);
        if seq.is_empty() {
            seq
        } else {
            $crate::seq::inclusive_scan!(seq.pop_back(), initial, |$total, $value| $next).push_front(initial)
        }
    }};
}
pub use __seq_exclusive_scan as exclusive_scan;

/// [`inclusive_scan!`](crate::seq::inclusive_scan) from the last value to the first. The function takes the value, then
/// the total.
///
/// ```
/// # use wavekit_shared::seq::{self, Seq};
/// assert_eq!(const { seq::reverse_inclusive_scan!(Seq::new(&[2, 3, 4]), 1, |a, b| a * b) }.as_slice(), [24, 12, 4]);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __seq_reverse_inclusive_scan {
    ($seq:expr, $initial:expr, |$value:pat_param, $total:pat_param| $next:expr) => {
        $crate::seq::inclusive_scan!($seq.reverse(), $initial, |$total, $value| $next).reverse()
    };
}
pub use __seq_reverse_inclusive_scan as reverse_inclusive_scan;

/// [`exclusive_scan!`](crate::seq::exclusive_scan) from the last value to the first. The function takes the value, then
/// the total.
///
/// ```
/// # use wavekit_shared::seq::{self, Seq};
/// assert_eq!(const { seq::reverse_exclusive_scan!(Seq::new(&[2, 3, 4]), 1, |a, b| a * b) }.as_slice(), [12, 4, 1]);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __seq_reverse_exclusive_scan {
    ($seq:expr, $initial:expr, |$value:pat_param, $total:pat_param| $next:expr) => {
        $crate::seq::exclusive_scan!($seq.reverse(), $initial, |$total, $value| $next).reverse()
    };
}
pub use __seq_reverse_exclusive_scan as reverse_exclusive_scan;

/// The total of the values, from `initial`, which may be of any type. The function takes the total, then the value.
///
/// ```
/// # use wavekit_shared::seq::{self, Seq};
/// assert_eq!(const { seq::reduce!(Seq::new(&[2, 3, 4]), 0, |a, b| 10 * a + b) }, 234);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __seq_reduce {
    ($seq:expr, $initial:expr, |$total:pat_param, $value:pat_param| $next:expr) => {{
        let (seq, mut total, mut at): ($crate::seq::Seq, _, _) = ($seq, $initial, 0);
        while at < seq.len() {
            let ($total, $value) = (total, seq.at(at));
            total = $next;
            at += 1;
        }
        total
    }};
}
pub use __seq_reduce as reduce;

/// Whether a condition holds for any value.
///
/// ```
/// # use wavekit_shared::seq::{self, Seq};
/// const { assert!(seq::any!(Seq::new(&[2, 3, 4]), |value| value % 2 == 1)) };
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __seq_any {
    ($seq:expr, |$value:pat_param| $holds:expr) => {
        $crate::seq::reduce!($seq, false, |found, $value| found || $holds)
    };
}
pub use __seq_any as any;

/// Whether a condition holds for every value.
///
/// ```
/// # use wavekit_shared::seq::{self, Seq};
/// const { assert!(seq::all!(Seq::new(&[2, 3, 4]), |value| value > 1)) };
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __seq_all {
    ($seq:expr, |$value:pat_param| $holds:expr) => {
        $crate::seq::reduce!($seq, true, |so_far, $value| so_far && $holds)
    };
}
pub use __seq_all as all;

/// The values sorted, and the index that each had. The function says whether its first argument comes strictly before
/// its second. Values that tie keep their order.
///
/// ```
/// # use wavekit_shared::seq::{self, Seq};
/// let (sorted, indices) = const { seq::sort!(Seq::new(&[5, 9, 5, 7]), |a, b| a > b) };
/// assert_eq!(sorted.as_slice(), [9, 7, 5, 5]);
/// assert_eq!(indices.as_slice(), [1, 3, 0, 2]);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __seq_sort {
    ($seq:expr, |$a:pat_param, $b:pat_param| $precedes:expr) => {{
        let seq: $crate::seq::Seq = $seq;
        let (mut indices, mut next) = ($crate::seq::Seq::EMPTY, 0);
        // Each value goes after the last one that it does not precede, which bisection finds.
        while next < seq.len() {
            let (mut low, mut high) = (0, next);
            while low < high {
                let middle = (low + high) / 2;
                let ($a, $b) = (seq.at(next), seq.at(indices.at(middle) as usize));
                if $precedes { high = middle } else { low = middle + 1 }
            }
            let (before, after) = indices.split(low);
            indices = before.push_back(next as i32).concat(after);
            next += 1;
        }
        (seq.pick(indices), indices)
    }};
}
pub use __seq_sort as sort;

/// [`sort!`](crate::seq::sort), keeping only the first of values that tie.
///
/// ```
/// # use wavekit_shared::seq::{self, Seq};
/// let (sorted, indices) = const { seq::sort_unique!(Seq::new(&[5, 9, 5, 7]), |a, b| a < b) };
/// assert_eq!(sorted.as_slice(), [5, 7, 9]);
/// assert_eq!(indices.as_slice(), [0, 3, 1]);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __seq_sort_unique {
    ($seq:expr, |$a:pat_param, $b:pat_param| $precedes:expr) => {{
        let (sorted, indices) = $crate::seq::sort!($seq, |$a, $b| $precedes);
        let firsts = $crate::seq::generate!(sorted.len(), |at| (at == 0 || {
            let ($a, $b) = (sorted.at(at as usize - 1), sorted.at(at as usize));
            $precedes
        }) as i32);
        (sorted.pick_by_mask(firsts), indices.pick_by_mask(firsts))
    }};
}
pub use __seq_sort_unique as sort_unique;

/// What [`map!`] needs.
#[doc(hidden)]
impl super::Seq {
    pub const fn common_len(seqs: &[Self]) -> usize {
        match seqs {
            [] => 0,
            [last] => last.len,
            [first, rest @ ..] => {
                assert!(first.len == Self::common_len(rest), "the sequences' lengths differ");
                first.len
            }
        }
    }

    pub const fn each_at<const N: usize>(seqs: &[Self; N], index: usize) -> [i32; N] {
        let (mut values, mut which) = ([0; N], 0);
        while which < N {
            values[which] = seqs[which].at(index);
            which += 1;
        }
        values
    }
}
