//! Sorting networks. One that sorts every input of zeros and ones sorts every input, and the same holds of merges.

use proptest::prelude::*;
use wavekit_shared::{Ascending, Network, Order};

/// Calls a generic function with each of these lengths.
macro_rules! each_length {
    ($check:ident: $($len:literal)*) => { $($check::<$len>();)* };
}

/// Checks that the network sorts each run of `run` items in every input, whose bit `i` is item `i`, 128 at a time.
fn assert_sorts_bits<const N: usize>(network: &Network<N>, run: usize, inputs: impl Iterator<Item = u128>) {
    for batch in inputs.collect::<Vec<_>>().chunks(128) {
        let wire = |item| batch.iter().fold(0u128, |wire, input| wire << 1 | input >> item & 1);
        assert_sorts_wires(network, run, std::array::from_fn(wire));
    }
}

/// The same, where each wire holds one item of 128 inputs.
fn assert_sorts_wires<const N: usize>(network: &Network<N>, run: usize, mut wires: [u128; N]) {
    network.apply(&mut wires, |a, b| (a & b, a | b));
    assert!(wires.chunks(run).all(|run| run.is_sorted_by(|a, b| a & !b == 0)), "runs of {run} in {N} items");
}

/// Ones for the items from `start` up to `end`.
fn ones(start: usize, end: usize) -> u128 {
    u128::MAX.unbounded_shl(start as u32) & !u128::MAX.unbounded_shl(end as u32)
}

/// Every input that is sorted from `start` to `mid`, and from there to `end`.
fn sorted_parts(start: usize, mid: usize, end: usize) -> impl Iterator<Item = u128> {
    (start..=mid).flat_map(move |first| (mid..=end).map(move |second| ones(first, mid) | ones(second, end)))
}

fn runs<const N: usize>() -> impl Iterator<Item = usize> {
    (0..=N.next_power_of_two().ilog2()).map(|level| 1 << level)
}

fn comparators<const N: usize>(network: Network<N>) -> usize {
    let mut count = 0;
    network.apply(&mut [(); N], |a, b| {
        count += 1;
        (a, b)
    });
    count
}

#[test]
fn sorts_sort_every_input_of_up_to_24_items() {
    fn check<const N: usize>() {
        // The first seven items take every combination within a wire, and the others count through theirs.
        let counting: [u128; 7] = std::array::from_fn(|item| (0..128).map(|input| (input >> item & 1) << input).sum());
        for network in [Network::<N>::odd_even_sort(), Network::bitonic_sort()] {
            for rest in 0..1u128 << N.saturating_sub(7) {
                let wire =
                    |item: usize| if item < 7 { counting[item] } else { (rest >> (item - 7) & 1).wrapping_neg() };
                assert_sorts_wires(&network, N.max(1), std::array::from_fn(wire));
            }
        }
    }
    each_length!(check: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 24);
}

#[test]
fn merges_sort_every_run_whose_halves_are_sorted() {
    fn check<const N: usize>() {
        for run in runs::<N>() {
            for network in [Network::<N>::odd_even_merge(run), Network::bitonic_merge(run)] {
                let each_run = |start: usize| sorted_parts(start, N.min(start + run / 2), N.min(start + run));
                assert_sorts_bits(&network, run, (0..N).step_by(run).flat_map(each_run));
            }
        }
    }
    each_length!(check: 1 2 3 4 5 7 8 11 16 17 31 32 33 48 64 65 100 127 128);
}

#[test]
fn runs_need_not_be_powers_of_two() {
    fn check<const N: usize>() {
        for run in (1..=N).filter(|&run| N.is_multiple_of(run)) {
            let (merge, starts) = (Network::<N>::odd_even_merge(run), (0..N).step_by(run));
            if run % 2 == 0 {
                assert_sorts_bits(
                    &merge,
                    run,
                    starts.flat_map(|start| sorted_parts(start, start + run / 2, start + run)),
                );
            } else {
                assert_sorts_bits(&merge, run, starts.flat_map(|start| (0..1 << run).map(move |bits| bits << start)));
            }
        }
    }
    each_length!(check: 3 5 14 20 24 36 40 88);
}

#[test]
fn a_merge_sorts_parts_of_any_lengths() {
    fn check<const N: usize>() {
        for mid in (0..=N).step_by(N / 16 + 1).chain([N]) {
            assert_sorts_bits(&Network::<N>::odd_even_merge_at(mid), N, sorted_parts(0, mid, N));
        }
    }
    each_length!(check: 1 2 3 4 5 6 7 8 9 13 15 16 17 32 45 64 127 128);
}

#[test]
fn the_bitonic_finish_sorts_every_bitonic_run() {
    fn check<const N: usize>() {
        for run in (1..=N).filter(|&run| N.is_multiple_of(run)) {
            // A bitonic run has one stretch of ones, or one of zeros.
            let stretches = |start| (start..start + run).flat_map(move |a| (a..=start + run).map(move |b| ones(a, b)));
            let inputs = (0..N).step_by(run).flat_map(stretches).flat_map(|input| [input, !input]);
            assert_sorts_bits(&Network::<N>::bitonic_finish(run), run, inputs);
        }
    }
    each_length!(check: 1 2 4 6 8 12 16 20 32 48 64 96 128);
}

#[test]
#[should_panic = "runs of 8 in 8 items"]
fn a_network_that_stops_short_is_caught() {
    assert_sorts_bits(&Network::<8>::odd_even_merge(2).then(Network::odd_even_merge(8)), 8, 0..256);
}

#[test]
fn the_numbers_of_comparators_are_batchers() {
    macro_rules! counts {
        ($make:expr; $($len:literal)*) => { [$(comparators::<$len>($make($len))),*] };
    }
    assert_eq!(counts!(|_| Network::odd_even_sort(); 1 2 3 4 5 6 7 8), [0, 1, 3, 5, 9, 12, 16, 19]);
    assert_eq!(counts!(|_| Network::odd_even_sort(); 16 32 64 128), [63, 191, 543, 1471]);
    assert_eq!(counts!(|_| Network::bitonic_sort(); 2 4 8 16 32 64 128), [1, 6, 24, 80, 240, 672, 1792]);
    assert_eq!(counts!(Network::odd_even_merge; 2 4 8 16 32), [1, 3, 9, 25, 65]);
    assert_eq!(counts!(|len: usize| Network::odd_even_merge_at(len / 2); 2 4 8 16 32), [1, 3, 9, 25, 65]);
    assert_eq!(counts!(Network::bitonic_merge; 2 4 8 16 32), [1, 4, 12, 32, 80]);
    assert_eq!(counts!(Network::bitonic_finish; 2 4 8 16 32), [1, 4, 12, 32, 80]);
    assert_eq!(comparators(Network::<9>::EMPTY), 0);
}

#[test]
#[should_panic = "at most 28 layers"]
fn a_network_cannot_be_too_deep() {
    let _ = Network::<128>::odd_even_sort().then(Network::odd_even_merge(2));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn long_sorts_agree_with_std(keys in prop::collection::vec(-60..60, 128)) {
        fn check<const N: usize>(keys: &[i32]) {
            let mut expected = keys[..N].to_vec();
            expected.sort_unstable();
            for network in const { [Network::<N>::odd_even_sort(), Network::bitonic_sort()] } {
                let mut items = keys[..N].try_into().unwrap();
                network.apply(&mut items, |a, b| Ascending.sorted(a, b));
                assert_eq!(items[..], expected);
            }
        }
        for check in [check::<25>, check::<32>, check::<33>, check::<64>, check::<65>, check::<100>, check::<128>] {
            check(&keys);
        }
    }
}
