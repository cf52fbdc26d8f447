//! `wavekit-shared`

use std::fmt::{Debug, Display};

use half::{bf16, f16};
use wavekit_shared::seq::{self, Seq};
use wavekit_shared::{
    Accumulate, And, Arg, Ascending, By, ByKey, ByKeyThenIndex, Combine, Descending, Key, Max, Maximum, Min, Minimum,
    Network, Operator, Or, Order, Segmented, Sum, Xor, exclusive_scan, inclusive_scan, max, median, min, reduce,
    vector,
};

implement!(Sum, Min, Max, Minimum, Maximum, And, Or, Xor, Arg<Min>, Segmented<Sum>: Copy + Debug + Default + Send + Sync);
implement!(Ascending, Descending, ByKey<Ascending>, ByKeyThenIndex<Ascending>: Copy + Debug + Default + Send + Sync);
implement!(By<fn(u8, u8) -> bool>, Combine<u8, fn(u8, u8) -> u8>, Network<4>, Seq: Copy + Debug + Send + Sync);
implement!(Seq: Eq + Display);
implement!(u8, u16, u32, u64, i8, i16, i32, i64, f16, bf16, f32, f64: Key);

macro_rules! operators {
    ($($type:ty),*: $operators:tt $trait:ident) => { $(operators!(@one $type, $operators $trait);)* };
    (@one $type:ty, [$($operator:ty),*] $trait:ident) => { implement!($($operator),*: $trait<$type>); };
}
operators!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize: [Sum, Min, Max, Minimum, Maximum, And, Or, Xor] Operator);
operators!(f32, f64: [Sum, Min, Max, Minimum, Maximum] Operator);
operators!(f16, bf16: [Sum, Min, Max, Minimum, Maximum] Accumulate);
operators!((i8, u32), (f16, u32), (f64, u32): [Arg<Min>, Arg<Max>, Arg<Minimum>, Arg<Maximum>] Operator);

fn generic<K: Key, T: Copy, O: Order<T>, P: Operator<T>, A: Accumulate<T>>(key: K, item: T, order: O, p: P, a: A) {
    fn key_bounds<K: Copy + PartialOrd + 'static>() {}
    key_bounds::<K>();
    let _: [bool; 3] = [key.is_less(key), Ascending.precedes(key, key), Descending.precedes(key, key)];
    let _: (Option<(T, T)>, bool, (T, T)) = (O::ENDS, order.precedes(item, item), order.sorted(item, item));
    ByKey(order).precedes((item, key), (item, key));
    ByKeyThenIndex(order).precedes((item, 0u32), (item, 0));
    let _: (bool, T, Option<T>) = (P::COMMUTES, p.combine(p.identity(), item), p.undo(item, item));
    let _: ((T, bool), T) = (Segmented(p).identity(), reduce([item], p));
    let _: T = A::narrow(Operator::<A::Partial>::combine(a, A::widen(item), A::widen(item)));
    let _: [T; 2] = [reduce::<T, A, 1>([item], a), inclusive_scan::<T, A, 1>(&mut [item], item, a)];
    let _: T = exclusive_scan::<T, A, 1>(&mut [item], item, a);
}

/// An order and an operator of one's own, with only what the traits require.
#[derive(Clone, Copy)]
struct Least;

impl Order<u8> for Least {
    fn precedes(self, a: u8, b: u8) -> bool {
        a < b
    }
}

impl Operator<u8> for Least {
    fn identity(self) -> u8 {
        u8::MAX
    }

    fn combine(self, left: u8, right: u8) -> u8 {
        left.min(right)
    }
}

/// The same, with all that the traits allow.
#[derive(Clone, Copy)]
struct Most;

impl Order<u8> for Most {
    const ENDS: Option<(u8, u8)> = Some((u8::MAX, 0));

    fn precedes(self, a: u8, b: u8) -> bool {
        a > b
    }

    fn sorted(self, a: u8, b: u8) -> (u8, u8) {
        (a.max(b), a.min(b))
    }
}

impl Operator<u32> for Most {
    const COMMUTES: bool = true;

    fn identity(self) -> u32 {
        0
    }

    fn combine(self, left: u32, right: u32) -> u32 {
        left + right
    }

    fn undo(self, combined: u32, right: u32) -> Option<u32> {
        Some(combined - right)
    }
}

impl Accumulate<u8> for Most {
    type Partial = u32;

    fn widen(item: u8) -> u32 {
        item.into()
    }

    fn narrow(partial: u32) -> u8 {
        partial.min(255) as u8
    }
}

#[test]
fn operators_and_scans() {
    let items = [6u32, 3, 7];
    assert_eq!([reduce(items, Sum), reduce(items, And), reduce(items, Or), reduce(items, Xor)], [16, 2, 7, 2]);
    let with_nan = [1.0, f32::NAN, 2.0];
    assert_eq!([reduce(with_nan, Min), reduce(with_nan, Max)], [1.0, 2.0]);
    assert!(reduce(with_nan, Minimum).is_nan() && reduce(with_nan, Maximum).is_nan());
    assert_eq!([min::<i8>(1, 2), max::<i8>(1, 2), median::<i8>(3, 1, 2)], [1, 2, 2]);
    assert_eq!(reduce([(5u8, 0u32), (2, 1), (2, 2)], Arg(Min)), (2, 1));
    assert_eq!(reduce([(1u8, false), (2, true), (3, false)], Segmented(Sum)), (5, true));
    assert_eq!(reduce(items, Combine(1, |a: u32, b: u32| a * b)), 126);
    assert_eq!([reduce([200u8, 100], Least), reduce([200u8, 100], Most)], [100, 255]);

    let (mut inclusive, mut exclusive) = (items, items);
    assert_eq!([inclusive_scan(&mut inclusive, 1, Sum), exclusive_scan(&mut exclusive, 1, Sum)], [17, 17]);
    assert_eq!((inclusive, exclusive), ([7, 10, 17], [1, 7, 10]));
}

#[test]
fn orders_and_networks() {
    assert_eq!([Ascending.sorted(2u8, 1), Descending.sorted(1, 2)], [(1, 2), (2, 1)]);
    assert_eq!([Least.sorted(2, 1), By(|a: u8, b: u8| a > b).sorted(1, 2)], [(1, 2), (2, 1)]);
    assert!(!ByKey(Ascending).precedes((1u8, 0u32), (1, 1)) && ByKeyThenIndex(Ascending).precedes((1u8, 0), (1, 1)));
    assert!(f32::INFINITY.is_less(f32::NAN));

    const NETWORKS: [(Network<4>, [u8; 4]); 7] = [
        (Network::EMPTY, [1, 2, 3, 4]),
        (Network::odd_even_sort(), [4, 2, 3, 1]),
        (Network::odd_even_merge(4usize), [2, 4, 1, 3]),
        (Network::odd_even_merge_at(1usize), [4, 1, 2, 3]),
        (Network::bitonic_sort(), [4, 2, 3, 1]),
        (Network::bitonic_merge(2usize).then(Network::bitonic_merge(4)), [4, 2, 3, 1]),
        (Network::bitonic_finish(4usize), [2, 4, 3, 1]),
    ];
    for (network, mut items) in NETWORKS {
        network.apply::<u8>(&mut items, |a, b| Ascending.sorted(a, b));
        assert_eq!(items, [1, 2, 3, 4]);
    }
}

#[test]
fn vectors() {
    assert_eq!(vector::shuffle::<char, 2, 4>(['a', 'b'], [1u8, 1, 0, 1]), ['b', 'b', 'a', 'b']);
    assert_eq!(vector::shuffle2::<char, 2, 2>(['a', 'b'], ['c', 'd'], [3u64, 0]), ['d', 'a']);
}

#[test]
fn sequences() {
    const S: Seq = Seq::new(&[5, 9, 7]);
    const CYCLE: Seq = Seq::new(&[1, 2, 0]);
    const CASES: &[(Seq, &[i32])] = &[
        (Seq::EMPTY, &[]),
        (Seq::uniform(2usize, 4i32), &[4, 4]),
        (Seq::identity(2usize), &[0, 1]),
        (Seq::arithmetic(1i32, 6i32, 2i32), &[1, 3, 5]),
        (S.set(1usize, 0i32), &[5, 0, 7]),
        (S.split(1usize).1.concat(S.split(1).0), &[9, 7, 5]),
        (S.reverse(), &[7, 9, 5]),
        (S.push_front(1i32).push_back(2i32), &[1, 5, 9, 7, 2]),
        (S.pop_front().pop_back(), &[9]),
        (S.pick(CYCLE), &[9, 7, 5]),
        (S.pick_by_mask(CYCLE), &[5, 9]),
        (S.set_each(CYCLE, S), &[7, 5, 9]),
        (CYCLE.inverse(), &[2, 0, 1]),
        (S.reorder_from(CYCLE), &[9, 7, 5]),
        (S.reorder_to(CYCLE), &[7, 5, 9]),
        (seq::generate!(3, |index| index * index), &[0, 1, 4]),
        (seq::map!(S, |value| -value), &[-5, -9, -7]),
        (seq::map!((S, CYCLE), |a, b| a + b), &[6, 11, 7]),
        (seq::inclusive_scan!(S, 0, |a, b| a + b), &[5, 14, 21]),
        (seq::exclusive_scan!(S, 0, |a, b| a + b), &[0, 5, 14]),
        (seq::reverse_inclusive_scan!(S, 0, |a, b| a + b), &[21, 16, 7]),
        (seq::reverse_exclusive_scan!(S, 0, |a, b| a + b), &[16, 7, 0]),
        (seq::sort!(S, |a, b| a < b).1, &[0, 2, 1]),
        (seq::sort_unique!(S.concat(S), |a, b| a < b).0, &[5, 7, 9]),
    ];
    for (sequence, expected) in CASES {
        assert_eq!(sequence.as_slice(), *expected);
    }
    const { assert!(S.len() == 3usize && !S.is_empty() && Seq::MAX_LEN >= 256usize && S.as_slice().len() == 3) };
    const { assert!(S.equals(&S) && CYCLE.is_permutation() && seq::reduce!(S, 0, |a, b| a + b) == 21) };
    const { assert!(seq::any!(S, |value| value == 9) && seq::all!(S, |value| value > 4)) };
    assert_eq!(const { [S.front(), S.at(1usize), S.back()] }, const { S.to_array::<3>() });
    assert_eq!((const { S.to_indices::<3>() }, &*S.to_string()), ([5u32, 9, 7], "[5, 9, 7]"));
}
