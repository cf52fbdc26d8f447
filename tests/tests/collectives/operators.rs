//! The operators again, in plain Rust, on the bits of their items.

use std::array;
use std::cmp::Ordering::{self, Greater, Less};

use bytemuck::cast;
use fastrand::Rng;
use half::{bf16, f16};

type Generator = dyn Fn(&mut Rng, bool) -> Bits;

/// An item's words, the first in the lowest bits.
pub(crate) type Bits = u128;

pub(crate) struct Operator {
    /// The end of a kernel's name.
    pub(crate) name: String,
    /// Makes an item. Unless the flag asks for rough ones, any grouping of items gives the same result.
    pub(crate) random: Box<Generator>,
    pub(crate) widen: Box<dyn Fn(Bits) -> Bits>,
    /// These two are on widened items.
    pub(crate) identity: Bits,
    pub(crate) combine: Box<dyn Fn(Bits, Bits) -> Bits>,
    pub(crate) narrow: Box<dyn Fn(Bits) -> Bits>,
    /// Makes every NaN the same.
    pub(crate) normalise: Box<dyn Fn(Bits) -> Bits>,
}

/// A type that items are made of.
trait Number: Copy + PartialOrd + 'static {
    const BITS: u32;
    fn decode(bits: Bits) -> Self;
    fn encode(self) -> Bits;
}

macro_rules! integers {
    ($($type:ident)*) => {$(
        impl Number for $type {
            /// A narrow integer fills its word, as `as` would make it.
            const BITS: u32 = Self::BITS.next_multiple_of(32);

            fn decode(bits: Bits) -> Self {
                bits as Self
            }

            fn encode(self) -> Bits {
                self as Bits & Bits::MAX >> (128 - <Self as Number>::BITS)
            }
        }
    )*};
}
integers!(u8 i16 i32 u32 i64 u64 u128);

macro_rules! floats {
    ($($type:ident: $bits:literal),*) => {$(
        impl Number for $type {
            const BITS: u32 = $bits;

            fn decode(bits: Bits) -> Self {
                Self::from_bits(bits as _)
            }

            fn encode(self) -> Bits {
                if self.is_nan() { Self::NAN } else { self }.to_bits().into()
            }
        }
    )*};
}
floats!(f16: 32, bf16: 32, f32: 32, f64: 64);

impl Operator {
    fn new<T: Number>(
        name: &str,
        random: impl Fn(&mut Rng, bool) -> T + 'static,
        identity: T,
        combine: fn(T, T) -> T,
    ) -> Self {
        Self {
            name: format!("{name}_{}", std::any::type_name::<T>()),
            random: Box::new(move |rng, rough| random(rng, rough).encode()),
            widen: Box::new(|bits| bits),
            identity: identity.encode(),
            combine: Box::new(move |a, b| combine(T::decode(a), T::decode(b)).encode()),
            narrow: Box::new(|bits| bits),
            normalise: Box::new(|bits| T::decode(bits).encode()),
        }
    }

    /// An operator on `f32`, for items of a narrower type.
    fn on_halves<H: Number + Into<f32>>(self, name: &str, round: fn(f32) -> H) -> Self {
        let narrow = move |bits| round(f32::decode(bits)).encode();
        Self {
            name: self.name.replace("f32", name),
            random: Box::new(move |rng, rough| narrow((self.random)(rng, rough))),
            widen: Box::new(|bits| H::decode(bits).into().encode()),
            narrow: Box::new(narrow),
            normalise: Box::new(|bits| H::decode(bits).encode()),
            ..self
        }
    }

    /// The same choice among numbers that have an index in the word after them.
    fn arg<T: Number>(self, better: Ordering, nan_wins: bool) -> Self {
        let split = |bits: Bits| (T::decode(bits), (bits >> T::BITS) as u32);
        let combine = move |left, right| {
            let ((a, i), (b, j)) = (split(left), split(right));
            let is_nan = |x: T| x.partial_cmp(&x).is_none();
            let left_wins = match (is_nan(a), is_nan(b)) {
                (true, true) => i < j,
                (true, false) => nan_wins,
                (false, true) => !nan_wins,
                (false, false) => a.partial_cmp(&b) == Some(better) || (a == b && i < j),
            };
            if left_wins { left } else { right }
        };
        Self {
            name: format!("arg_{}", self.name),
            random: Box::new(move |rng, rough| (self.random)(rng, rough) | Bits::from(rng.u16(..)) << T::BITS),
            identity: self.identity | Bits::from(u32::MAX) << T::BITS,
            combine: Box::new(combine),
            normalise: Box::new(move |bits| split(bits).0.encode() | Bits::from(split(bits).1) << T::BITS),
            ..self
        }
    }
}

macro_rules! on_integers {
    ($name:literal, $identity:ident, $combine:expr; $($type:ident)*) => {
        [$(Operator::new::<$type>($name, |rng, _| rng.$type(..), $type::$identity, $combine)),*]
    };
    ($name:literal, $identity:literal, $combine:expr, $random:expr; $($type:ident)*) => {
        [$(Operator::new::<$type>($name, move |rng, _| $random(rng) as $type, $identity as i128 as $type, $combine)),*]
    };
}

macro_rules! on_floats {
    ($name:literal, $random:expr, $identity:expr, $combine:expr) => {{
        let single =
            || Operator::new::<f32>($name, |rng, rough| $random(rng, rough) as f32, $identity as f32, $combine);
        let double = Operator::new::<f64>($name, $random, $identity, $combine);
        [single().on_halves("f16", f16::from_f32), single().on_halves("bf16", bf16::from_f32), single(), double]
    }};
}

fn term(rng: &mut Rng, rough: bool) -> f64 {
    if rough { (rng.f64() - 0.5) * 2f64.powi(rng.i32(-8..8)) } else { f64::from(rng.i8(..)) / 4.0 }
}

/// Numbers with ties and infinities, and no zero, whose sign `f32::min` leaves open. Rough ones are mostly NaN.
fn candidate(rng: &mut Rng, rough: bool) -> f64 {
    match rng.u8(..) {
        ..3 => f64::NAN,
        ..245 if rough => f64::NAN,
        254 => f64::INFINITY,
        255 => f64::NEG_INFINITY,
        _ => f64::from(rng.i8(-20..20)) + 0.5,
    }
}

/// A word with one bit set, so that many can be combined before the result stops changing.
fn one_bit(rng: &mut Rng) -> u128 {
    1 << rng.u32(..64)
}

/// Matrices whose determinant is odd, so that no product of them decays to zero.
fn matrix_product() -> Operator {
    let product = |a: u128, b: u128| {
        let [a, b]: [[[u32; 2]; 2]; 2] = cast([a, b]);
        let entry = |i: usize, j: usize| a[i][0].wrapping_mul(b[0][j]).wrapping_add(a[i][1].wrapping_mul(b[1][j]));
        cast(array::from_fn::<_, 4, _>(|index| entry(index / 2, index % 2)))
    };
    let random = |rng: &mut Rng, _| (rng.u128(..) | 1 | 1 << 96) & !(1 << 32);
    Operator { name: "product".into(), ..Operator::new("", random, 1 | 1 << 96, product) }
}

/// Those that have a kernel on a whole wave.
pub(crate) fn built_in() -> Vec<Operator> {
    let any = |rng: &mut Rng| rng.u128(..);
    let minimum = || {
        let first_least = |a: f32, b| if a.is_nan() || a <= b { a } else { b };
        Operator::new("minimum", |rng, _| candidate(rng, false) as f32, f32::INFINITY, first_least)
    };
    let first_greatest = |a: f64, b| if a.is_nan() || a >= b { a } else { b };
    let few_values = Operator::new("min", |rng, _| rng.i32(-9..9), i32::MAX, i32::min);
    let [.., least] = on_floats!("min", candidate, f64::NAN, |a, b| a.min(b));
    let [_, _, greatest, _] = on_floats!("max", candidate, f64::NAN, |a, b| a.max(b));

    let mut all = vec![
        minimum(),
        Operator::new("maximum", |rng, _| candidate(rng, false), f64::NEG_INFINITY, first_greatest),
        few_values.arg::<i32>(Less, false),
        least.arg::<f64>(Less, false),
        greatest.arg::<f32>(Greater, false),
        minimum().arg::<f32>(Less, true),
    ];
    all.extend(on_integers!("sum", 0, |a, b| a.wrapping_add(b), any; u8 i32 u32 i64 u64 u128));
    all.extend(on_integers!("min", MAX, Ord::min; i16 i32 u32 i64 u64));
    all.extend(on_integers!("max", MIN, Ord::max; i32 u32 i64 u64));
    all.extend(on_integers!("and", -1, |a, b| a & b, |rng| !one_bit(rng); i32 u32 i64 u64));
    all.extend(on_integers!("or", 0, |a, b| a | b, one_bit; i32 u32 i64 u64));
    all.extend(on_integers!("xor", 0, |a, b| a ^ b, any; i32 u32 i64 u64));
    all.extend(on_floats!("sum", term, -0.0, |a, b| a + b));
    all.extend(on_floats!("min", candidate, f64::NAN, |a, b| a.min(b)));
    all.extend(on_floats!("max", candidate, f64::NAN, |a, b| a.max(b)));
    all
}

pub(crate) fn named(name: &str) -> Operator {
    built_in().into_iter().chain([matrix_product()]).find(|operator| operator.name == name).unwrap()
}
