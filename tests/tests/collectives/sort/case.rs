//! A kernel with the `std` order that it should agree with, and inputs for it.

use std::cmp::Ordering;
use std::iter::successors;

use fastrand::Rng;
use wavekit::Launch;
use wavekit_kernels::block::Tile;
use wavekit_test_kernels::packed::Packed;
use wavekit_tests::Rig;

/// The infinities of `f16`, `bf16`, `f32` and `f64`.
const INFINITIES: [u128; 4] = [0x7c00, 0x7f80, 0x7f80_0000, 0x7ff0 << 48];

/// Numeric order, with every NaN greatest.
pub(crate) fn numeric<T: PartialOrd>(a: T, b: T) -> Ordering {
    let is_nan = |x: &T| x.partial_cmp(x).is_none();
    a.partial_cmp(&b).unwrap_or_else(|| is_nan(&a).cmp(&is_nan(&b)))
}

pub(crate) fn by_key<K: PartialOrd, V>(a: (K, V), b: (K, V)) -> Ordering {
    numeric(a.0, b.0)
}

pub(crate) struct Case {
    pub(crate) kernel: &'static str,
    /// The items of a thread.
    pub(crate) items: usize,
    pub(crate) key_bits: u32,
    bits: u32,
    compare: Box<dyn Fn(u128, u128) -> Ordering + Sync>,
    tile_bytes: fn(u32) -> u32,
}

/// A kernel that sorts `N` items a thread. If its name ends in `descending`, the order is the reverse of `compare`.
pub(crate) fn case<T: Packed + 'static, const N: usize>(kernel: &'static str, compare: fn(T, T) -> Ordering) -> Case {
    let descending = kernel.ends_with("descending");
    let compare = Box::new(move |a, b| {
        let (a, b) = if descending { (b, a) } else { (a, b) };
        compare(T::unpack(a), T::unpack(b))
    });
    Case { kernel, items: N, key_bits: T::KEY_BITS, bits: T::BITS, compare, tile_bytes: Tile::<T, N>::bytes }
}

impl Case {
    /// Three stretches of `len` items: with random keys, with the awkward keys of every type, and with only two keys.
    pub(crate) fn input(&self, len: usize, seed: u64) -> Vec<u128> {
        let mut rng = Rng::with_seed(seed);
        let (ones, sign) = (u128::MAX >> (128 - self.key_bits), 1 << (self.key_bits - 1));
        let magnitudes = [0, 1, sign - 1].into_iter().chain(INFINITIES);
        let awkward: Vec<_> = magnitudes.flat_map(|key| [key, key | sign]).collect();
        let two = [rng.u128(..), rng.u128(..)];
        let item = |index| {
            let key = match index / len {
                0 => rng.u128(..),
                1 => awkward[rng.usize(..awkward.len())],
                _ => two[rng.usize(..2)],
            };
            (key & ones | rng.u128(..) & !ones) & u128::MAX >> (128 - self.bits)
        };
        (0..3 * len).map(item).collect()
    }

    /// Sorts items, keeping the order of those that tie.
    pub(crate) fn sort(&self, items: &mut [u128]) {
        items.sort_by(|&a, &b| (self.compare)(a, b));
    }

    /// Runs the kernel on blocks of `threads`, each with a tile of shared memory. Each input item gives `fan` of output.
    pub(crate) fn run(&self, rig: &Rig, threads: usize, input: &[u128], fan: usize, argument: usize) -> Vec<u128> {
        let blocks = input.len() / (threads * self.items);
        let shape = Launch::new(blocks as u32, threads as u32).shared_bytes((self.tile_bytes)(threads as u32));
        // SAFETY: every thread has the items that its kernel's case lists, and no kernel shares more than a tile.
        unsafe { rig.map(self.kernel, shape, input, input.len() * fan, argument as u32) }
    }

    /// Checks that `first` are as many of the items of `input`, and tie with those that a sort puts first.
    #[track_caller]
    pub(crate) fn assert_first(&self, input: &[u128], first: &[u128]) {
        let mut rest = input.to_vec();
        self.sort(&mut rest);
        let ties = first.iter().zip(&rest).all(|(&a, &b)| (self.compare)(a, b).is_eq());
        let mut take = |item| rest.iter().position(|other| other == item).map(|at| rest.swap_remove(at)).is_some();
        assert!(ties && first.iter().all(&mut take), "`{}`:\n{input:x?}\ngave\n{first:x?}", self.kernel);
    }

    /// Checks that each run of the output is in order, and has the very items of that run of the input.
    #[track_caller]
    pub(crate) fn assert_sorted(&self, input: &[u128], output: &[u128], len: usize) {
        assert_eq!(input.len(), output.len());
        let bag = |items: &[u128]| {
            let mut items = items.to_vec();
            items.sort_unstable();
            items
        };
        for (run, (input, output)) in input.chunks(len).zip(output.chunks(len)).enumerate() {
            let right = output.is_sorted_by(|&a, &b| (self.compare)(a, b).is_le()) && bag(input) == bag(output);
            assert!(right, "`{}`, run {run} of {len} items:\n{input:x?}\nbecame\n{output:x?}", self.kernel);
        }
    }
}

/// The powers of two from `least` to `most`.
pub(crate) fn powers(least: usize, most: usize) -> impl Iterator<Item = usize> {
    successors(Some(least), |power| Some(2 * power)).take_while(move |&power| power <= most)
}
