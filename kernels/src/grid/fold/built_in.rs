//! The folds of the `wavekit` crate. Each serves every type of its width, and learns which from its option.

use wavekit_shared::abi::{Family, fold as abi, variant};
use wavekit_shared::codec::{Codec, Format};
use wavekit_shared::tuning::fold::{AND, INDEX, XOR};
use wavekit_shared::word::Word;

use super::Fold;
use crate::{Combine, Item, Operator, Sum, arch, fold_kernel};

/// Defines each kernel, for items of a type that must have the declared size, with the fold that it makes of its
/// options.
macro_rules! folds {
    ($($name:ident: $type:ty = $fold:expr;)*) => {
        const _: () = assert!(
            [$(stringify!($name)),*].len() == abi::Fold::ENTRIES.len(),
            "a kernel that is declared is not defined"
        );
        $(
            const _: () = assert!(variant::<abi::Fold>(stringify!($name)).1 as usize == 8 * size_of::<$type>());
            fold_kernel!(@with $name, $type, $fold);
        )*
    };
}
folds! {
    sum_32: u32 = |_, _| Direct(Sum);
    sum_64: u64 = |_, _| Direct(Sum);
    float_sum_16: u16 = |option, _| HalfSum { is_bf16: Format(option).is_f32_prefix() };
    float_sum_32: f32 = |_, _| FloatSum;
    float_sum_64: f64 = |_, _| FloatSum;
    extreme_16: u16 = Extreme::<u32>::new::<u16>;
    extreme_32: u32 = Extreme::<u32>::new::<u32>;
    extreme_64: u64 = Extreme::<u64>::new::<u64>;
    bitwise_32: u32 = |option, _| bitwise::<u32>(option);
    bitwise_64: u64 = |option, _| bitwise::<u64>(option);
}

/// A sum that is +0 if it has no items, and whose NaN has the same bits whichever vendor's adder made it.
#[derive(Clone, Copy)]
struct FloatSum;

macro_rules! float_sums {
    ($($float:ident),*) => {$(
        impl Fold<$float> for FloatSum {
            type Partial = $float;

            fn operator(self) -> impl Operator<$float> {
                Sum
            }

            fn lift(self, item: $float, _place: u32) -> $float {
                item
            }

            fn lower(self, partial: $float) -> $float {
                // The NaN is hidden as bits, because the optimiser takes one NaN for as good as another.
                let nan = $float::NAN.map_words(arch::hide);
                if partial.is_nan() { nan } else { partial }
            }

            fn empty(self) -> $float {
                0.0
            }
        }
    )*};
}
float_sums!(f32, f64);

/// The same for the bits of `f16` or `bf16`, added as `f32`.
#[derive(Clone, Copy)]
struct HalfSum {
    is_bf16: bool,
}

impl Fold<u16> for HalfSum {
    type Partial = f32;

    fn operator(self) -> impl Operator<f32> {
        Sum
    }

    fn lift(self, item: u16, _place: u32) -> f32 {
        if self.is_bf16 { f32::from_bits(item.align()) } else { arch::widen_f16(item) }
    }

    fn lower(self, partial: f32) -> u16 {
        const NAN: u16 = 0x7fff;

        let bits = partial.to_bits();
        let to_nearest_even = bits.wrapping_add(0x7fff + (bits >> 16 & 1));
        let rounded = if self.is_bf16 { to_nearest_even.align() } else { arch::narrow_f16(partial) };
        if partial.is_nan() { NAN } else { rounded }
    }

    fn empty(self) -> f32 {
        0.0
    }
}

/// The first NaN, or else the first key of least ordinal: its exact bits, or its index.
#[derive(Clone, Copy)]
struct Extreme<W> {
    codec: Codec<W>,
    wants_index: bool,
    /// The key of greatest ordinal.
    worst: W,
}

impl<W: Word> Extreme<W> {
    fn new<T: Word>(option: u32, worst: u64) -> Self {
        let worst = W::from_top(worst << (u64::BITS - T::BITS));
        Self { codec: Codec::new(Format(option)), wants_index: option & INDEX != 0, worst }
    }

    /// A key or an index, in the top of a word.
    fn payload(self, key: W, index: u32) -> W {
        if self.wants_index { index.align() } else { key }
    }
}

impl<T: Word, W: Word + Item> Fold<T> for Extreme<W> {
    /// An ordinal and its payload.
    type Partial = (W, W);

    fn operator(self) -> impl Operator<(W, W)> {
        // The identity wins only if every key so far is the worst. Then the first of them is the answer.
        Combine(
            (W::MAX, self.payload(self.worst, 0)),
            |left: (W, W), right: (W, W)| if right.0 < left.0 { right } else { left },
        )
    }

    fn lift(self, item: T, place: u32) -> (W, W) {
        (self.codec.ordinal_nan_first(item.align()), self.payload(item.align(), place))
    }

    fn lower(self, (_, key): (W, W)) -> T {
        key.align()
    }

    fn index(self, (_, index): (W, W)) -> Option<u32> {
        self.wants_index.then(|| index.align())
    }

    fn empty(self) -> (W, W) {
        (W::MAX, self.payload(self.worst, u32::MAX))
    }

    fn padding(self) -> Option<T> {
        Some(self.worst.align())
    }
}

/// The fold of an operator on the items themselves.
#[derive(Clone, Copy)]
struct Direct<O>(O);

impl<T: Item, O: Operator<T>> Fold<T> for Direct<O> {
    type Partial = T;

    fn operator(self) -> impl Operator<T> {
        self.0
    }

    fn lift(self, item: T, _place: u32) -> T {
        item
    }

    fn lower(self, partial: T) -> T {
        partial
    }
}

/// The bitwise and, or xor, as the option's bits say. Both bits give or, which is `(a & b) ^ (a ^ b)`.
fn bitwise<W: Word + Item>(option: u32) -> impl Fold<W> {
    let [and, xor] = [AND, XOR].map(|bit| if option & bit == 0 { W::ZERO } else { W::MAX });
    Direct(Combine(!xor, move |a: W, b: W| (a & b & and) ^ ((a ^ b) & xor)))
}
