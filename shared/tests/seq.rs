//! Sequences against `Vec`. Their documentation shows that the same calls work in constants.

use std::panic::catch_unwind;

use proptest::collection::vec;
use proptest::prelude::*;
use wavekit_shared::seq::{self, Seq};

/// Neither commutes nor associates, so any change of order shows.
fn mix(a: i32, b: i32) -> i32 {
    a.wrapping_mul(31).wrapping_sub(b)
}

fn running(values: impl Iterator<Item = i32>, next: fn(i32, i32) -> i32) -> Vec<i32> {
    values.fold(vec![7], |totals, value| [&totals[..], &[next(totals[totals.len() - 1], value)]].concat())
}

fn seq(values: impl IntoIterator<Item = i32>) -> Seq {
    Seq::new(&values.into_iter().collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn arithmetic_steps_as_a_range_does(start in -20..20, end in -20..20, step in 1..9) {
        assert_eq!(Seq::arithmetic(start, end, step), seq((start..end).step_by(step as usize)));
        assert_eq!(Seq::arithmetic(start, end, -step), seq((end + 1..=start).rev().step_by(step as usize)));
    }

    #[test]
    fn parts_join_and_split(first in vec(-9..9, 0..9), second in vec(-9..9, 0..9), value in -9..9) {
        let (a, b, all) = (Seq::new(&first), Seq::new(&second), [&first[..], &second].concat());
        assert_eq!(a.concat(b).as_slice(), all);
        assert_eq!(Seq::new(&all).split(first.len()), (a, b));
        assert_eq!(a.reverse(), seq(first.iter().rev().copied()));
        assert_eq!(a.push_front(value).as_slice(), [&[value], &first[..]].concat());
        assert_eq!(a.push_back(value).as_slice(), [&first[..], &[value]].concat());
        assert_eq!([a.push_front(value).pop_front(), a.push_back(value).pop_back()], [a; 2]);
        assert_eq!([a.push_front(value).front(), a.push_back(value).back()], [value; 2]);
        assert_eq!([a.equals(&b), a == b, a.equals(&a.push_back(0).pop_back())], [first == second, first == second, true]);
        assert_eq!((a.len(), a.is_empty(), a.to_string()), (first.len(), first.is_empty(), format!("{first:?}")));
    }

    #[test]
    fn functions_apply_to_each_value(rows in vec((-99..99, 1..9, 0..2), 0..12)) {
        let each = |f: fn(i32, i32, i32) -> i32| seq(rows.iter().map(|&(a, b, c)| f(a, b, c)));
        let (a, b, mask) = (each(|a, _, _| a), each(|_, b, _| b), each(|_, _, c| c));
        assert_eq!(seq::generate!(a.len(), |at| 3 * at), seq((0..rows.len() as i32).map(|at| 3 * at)));
        assert_eq!(seq::map!(a, |a| 5 - a), each(|a, _, _| 5 - a));
        assert_eq!(seq::map!((a, b), |a, b| a / b), each(|a, b, _| a / b));
        assert_eq!(seq::map!((a, b, mask), |a, b, c| a % b + c), each(|a, b, c| a % b + c));
        assert_eq!(a.pick_by_mask(mask), seq(rows.iter().filter(|row| row.2 == 1).map(|row| row.0)));
        assert_eq!(seq::any!(b, |b| b == 1), rows.iter().any(|row| row.1 == 1));
        assert_eq!(seq::all!(b, |b| b > 1), rows.iter().all(|row| row.1 > 1));
    }

    #[test]
    fn scans_keep_the_order_of_operands(values in vec(any::<i32>(), 0..12)) {
        let (seq, len) = (Seq::new(&values), values.len());
        let forward = running(values.iter().copied(), mix);
        assert_eq!(seq::inclusive_scan!(seq, 7, |a, b| mix(a, b)).as_slice(), &forward[1..]);
        assert_eq!(seq::exclusive_scan!(seq, 7, |a, b| mix(a, b)).as_slice(), &forward[..len]);
        assert_eq!(seq::reduce!(seq, 7, |a, b| mix(a, b)), forward[len]);

        let mut backward = running(values.iter().rev().copied(), |total, value| mix(value, total));
        backward.reverse();
        assert_eq!(seq::reverse_inclusive_scan!(seq, 7, |a, b| mix(a, b)).as_slice(), &backward[..len]);
        assert_eq!(seq::reverse_exclusive_scan!(seq, 7, |a, b| mix(a, b)).as_slice(), &backward[1..]);
    }

    #[test]
    fn sorts_are_stable(values in vec(-6..6, 0..20)) {
        let mut pairs: Vec<(i32, i32)> = values.iter().copied().zip(0..).collect();
        let unzip = |pairs: &[(i32, i32)]| (seq(pairs.iter().map(|pair| pair.0)), seq(pairs.iter().map(|pair| pair.1)));
        pairs.sort_by_key(|pair| pair.0.abs());
        assert_eq!(seq::sort!(Seq::new(&values), |a, b| a.abs() < b.abs()), unzip(&pairs));
        pairs.dedup_by_key(|pair| pair.0.abs());
        assert_eq!(seq::sort_unique!(Seq::new(&values), |a, b| a.abs() < b.abs()), unzip(&pairs));
    }

    #[test]
    fn indices_pick_and_set(mut values in vec(-99..99, 6), changes in vec((0..6, -99..99), 0..9)) {
        let (before, indices) = (Seq::new(&values), seq(changes.iter().map(|change| change.0)));
        assert_eq!(before.pick(indices), seq(changes.iter().map(|change| values[change.0 as usize])));
        changes.iter().for_each(|&(at, value)| values[at as usize] = value);
        assert_eq!(before.set_each(indices, seq(changes.iter().map(|change| change.1))).as_slice(), values);
    }

    #[test]
    fn permutations_are_known_and_undone(near in vec(-1..4, 0..4), order in Just((0..9).collect::<Vec<_>>()).prop_shuffle()) {
        assert_eq!(Seq::new(&near).is_permutation(), (0..near.len() as i32).all(|at| near.contains(&at)));
        let (permutation, values) = (Seq::new(&order), Seq::arithmetic(10, 19, 1));
        assert_eq!(permutation.pick(permutation.inverse()), Seq::identity(9));
        assert_eq!(values.reorder_from(permutation), seq(order.iter().map(|at| 10 + at)));
        assert_eq!(values.reorder_to(permutation).pick(permutation), values);
    }
}

#[test]
fn the_longest_sequence_is_sorted_at_compile_time() {
    const SCATTERED: Seq = seq::generate!(Seq::MAX_LEN, |at| at * 37 % 256);
    const SORTED: (Seq, Seq) = seq::sort_unique!(SCATTERED, |a, b| a < b);
    assert_eq!(SORTED, const { (Seq::identity(256), SCATTERED.inverse()) });
}

#[test]
fn a_step_beyond_the_greatest_value_ends_the_sequence() {
    assert_eq!(Seq::arithmetic(i32::MAX - 3, i32::MAX, 2).to_array(), [i32::MAX - 3, i32::MAX - 1]);
}

/// In a constant, each of these panics is a compile error.
#[test]
fn misuse_panics() {
    const THREE: Seq = Seq::identity(3);
    macro_rules! misuses {
        ($($misuse:expr),* $(,)?) => {
            $(assert!(catch_unwind(|| $misuse).is_err(), stringify!($misuse));)*
        };
    }
    misuses! {
        Seq::uniform(257, 0),
        Seq::identity(256).push_back(0),
        Seq::arithmetic(0, 1, 0),
        Seq::EMPTY.front(),
        Seq::EMPTY.back(),
        Seq::EMPTY.pop_front(),
        Seq::EMPTY.pop_back(),
        THREE.at(3),
        THREE.set(3, 0),
        THREE.split(4),
        THREE.to_array::<2>(),
        Seq::new(&[-1]).to_indices::<1>(),
        THREE.pick(Seq::new(&[-1])),
        THREE.pick_by_mask(Seq::uniform(4, 1)),
        THREE.set_each(THREE, Seq::identity(4)),
        THREE.reorder_from(Seq::identity(2)),
        THREE.reorder_from(Seq::uniform(3, 0)),
        THREE.reorder_to(Seq::new(&[1, 2, 3])),
        seq::map!((THREE, THREE, Seq::identity(4)), |a, b, c| a + b + c),
    }
}
