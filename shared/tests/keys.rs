//! Every key type's order, and its codes, against plain comparisons.

use std::cmp::Ordering;
use std::fmt::Debug;

use half::{bf16, f16};
use wavekit_shared::codec::Codec;
use wavekit_shared::word::Word;
use wavekit_shared::{Ascending, By, ByKey, Descending, Key, Order};

/// A key type's values, in ascending order. Each is the top bits of a `u64`, with the key that they make.
struct Keys<K>(Vec<(u64, K)>);

fn compare<K: PartialOrd>(a: K, b: K) -> Ordering {
    let is_nan = |key: &K| key.partial_cmp(key).is_none();
    a.partial_cmp(&b).unwrap_or_else(|| is_nan(&a).cmp(&is_nan(&b)))
}

impl<K: Key + Debug> Keys<K> {
    /// All the keys of 8 or 16 bits. Wider ones take every pattern of their top 12 bits, which hold any float's sign and
    /// exponent, above low bits that are at either end of their range or random.
    fn new(from_bits: impl Fn(u64) -> K) -> Self {
        let (bits, mut rng) = (8 * size_of::<K>(), fastrand::Rng::with_seed(0));
        let patterns: Vec<u64> = if bits <= 16 {
            (0..1 << bits).collect()
        } else {
            let most = (1 << (bits - 12)) - 1;
            let each_low = |top: u64| [0, 1, rng.u64(..most), most - 1, most].map(|low| top << (bits - 12) | low);
            (0..1 << 12).flat_map(each_low).collect()
        };
        let mut keys: Vec<_> =
            patterns.into_iter().map(|pattern| (pattern << (64 - bits), from_bits(pattern))).collect();
        keys.sort_by(|a, b| compare(a.1, b.1));
        Self(keys)
    }

    /// Each key against its neighbour and against both ends. An order is transitive, so the codes need no more.
    fn pairs(&self) -> impl Iterator<Item = [(u64, K); 2]> {
        let (least, greatest) = (self.0[0], self.0[self.0.len() - 1]);
        self.0.windows(2).flat_map(move |pair| [[pair[0], pair[1]], [pair[1], least], [pair[0], greatest]])
    }

    fn check_orders(&self) {
        for [(_, a), (_, b)] in self.pairs() {
            let (less, greater) = (compare(a, b).is_lt(), compare(a, b).is_gt());
            assert_eq!([a.is_less(b), Ascending.precedes(a, b), Descending.precedes(b, a)], [less; 3], "{a:?}, {b:?}");
            assert_eq!([b.is_less(a), Descending.precedes(a, b)], [greater; 2], "{a:?}, {b:?}");
        }
        // Floats have keys that tie and differ, so they must claim no ends.
        let ties = self.0.windows(2).any(|pair| compare(pair[0].1, pair[1].1).is_eq() && pair[0].0 != pair[1].0);
        let (least, greatest) = (self.0[0].1, self.0[self.0.len() - 1].1);
        assert_eq!(<Ascending as Order<K>>::ENDS, (!ties).then_some((least, greatest)));
        assert_eq!(<Descending as Order<K>>::ENDS, (!ties).then_some((greatest, least)));
    }

    /// Each key is tried against its own ordinal, its neighbour's and those of both ends, and the words beside them.
    fn check_float_ranges(&self) {
        for format in [K::FORMAT, K::FORMAT.descending()] {
            let ordinal = |bits: u64| Codec::new(format).ordinal(u32::from_top(bits));
            for [(a_bits, a), (b_bits, b)] in self.pairs() {
                for (bits, other) in [(a_bits, a_bits), (a_bits, b_bits), (b_bits, a_bits)] {
                    for bound in [u32::MAX, 0, 1].map(|step| ordinal(other).wrapping_add(step)) {
                        let Some((range, is_outside)) = Codec::float_range(format, bound) else { continue };
                        let is_inside = range.contains(&f32::from_bits(u32::from_top(bits)));
                        assert_eq!(is_inside != is_outside, ordinal(bits) <= bound, "{a:?}, {b:?}, {bound:#x}");
                    }
                }
            }
            assert_eq!(Codec::float_range(format, ordinal(0)).is_some(), format.is_float());
        }
    }

    fn check_codes<W: Word + Debug>(&self, descending: bool) {
        let codec = Codec::<W>::new(if descending { K::FORMAT.descending() } else { K::FORMAT });
        let below_key = |word: W| word.to_top() & u64::MAX.unbounded_shr(K::FORMAT.bits());
        for [(a_bits, a), (b_bits, b)] in self.pairs() {
            let words @ [x, y] = [a_bits, b_bits].map(W::from_top);
            let expected = if descending { compare(b, a) } else { compare(a, b) };
            let (codes, ordinals) = (words.map(|word| codec.encode(word)), words.map(|word| codec.ordinal(word)));

            assert_eq!(ordinals[0].cmp(&ordinals[1]), expected, "the ordinals of {a:?} and {b:?}");
            assert_eq!(below_key(ordinals[0]), below_key(ordinals[1]), "the ordinals of {a:?} and {b:?}");
            assert_eq!(codec.ordinal(codec.key_of(ordinals[0])), ordinals[0], "{a:?}");
            assert!(expected.is_eq() || codes[0].cmp(&codes[1]) == expected, "the codes of {a:?} and {b:?}");
            assert_eq!(codes.map(|code| codec.decode(code)), [x, y]);

            assert_eq!([codec.each(words, Codec::encode), codec.each(words, Codec::ordinal)], [codes, ordinals]);
            assert_eq!(codec.each(codes, Codec::decode), words);
        }
    }

    fn check(&self) {
        self.check_orders();
        assert_eq!(K::FORMAT.bytes() as usize, size_of::<K>());
        for descending in [false, true] {
            self.check_codes::<u64>(descending);
            if size_of::<K>() <= 4 {
                self.check_codes::<u32>(descending);
            }
        }
        if size_of::<K>() <= 4 {
            self.check_float_ranges();
        }
    }
}

macro_rules! key_types {
    ($($name:ident: $type:ty as $bits:ty,)*) => {$(
        #[test]
        fn $name() {
            Keys::new(|bits| <$type>::from_le_bytes((bits as $bits).to_le_bytes())).check();
        }
    )*};
}

key_types! {
    u8_keys: u8 as u8,
    i8_keys: i8 as u8,
    u16_keys: u16 as u16,
    i16_keys: i16 as u16,
    f16_keys: f16 as u16,
    bf16_keys: bf16 as u16,
    u32_keys: u32 as u32,
    i32_keys: i32 as u32,
    f32_keys: f32 as u32,
    u64_keys: u64 as u64,
    i64_keys: i64 as u64,
    f64_keys: f64 as u64,
}

#[test]
fn a_compare_exchange_leaves_a_tie_alone() {
    let bits = |(a, b): (f32, f32)| (a.to_bits(), b.to_bits());
    for (a, b) in [(0.0, -0.0), (-0.0, 0.0), (f32::NAN, -f32::NAN), (-f32::NAN, f32::NAN)] {
        assert_eq!([bits(Ascending.sorted(a, b)), bits(Descending.sorted(a, b))], [bits((a, b)); 2]);
    }
    assert_eq!(ByKey(Ascending).sorted((1, 'z'), (1, 'a')), ((1, 'z'), (1, 'a')));
    assert_eq!(By(|a: i32, b: i32| a.abs() < b.abs()).sorted(2, -2), (2, -2));
}

#[test]
fn pairs_claim_no_ends_because_their_ties_differ() {
    assert_eq!(<ByKey<Ascending> as Order<(u32, u32)>>::ENDS, None);
}
