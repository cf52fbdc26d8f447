//! The built-in operators on numbers.

use crate::operator::WordOperator;
use crate::{Accumulate, Key, Operator, reduce};

/// Addition. Integers wrap. The identity of floats is -0, as for `Iterator::sum`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sum;

/// The least number. It skips NaNs, as `f32::min` does, so the identity of floats is NaN.
#[derive(Clone, Copy, Debug, Default)]
pub struct Min;

/// The greatest number. It skips NaNs, as `f32::max` does, so the identity of floats is NaN.
#[derive(Clone, Copy, Debug, Default)]
pub struct Max;

/// The first NaN or else the first least number, like `numpy.min`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Minimum;

/// The first NaN or else the first greatest number, like `numpy.max`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Maximum;

/// Bitwise and of integers.
#[derive(Clone, Copy, Debug, Default)]
pub struct And;

/// Bitwise or of integers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Or;

/// Bitwise exclusive or of integers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Xor;

/// Arg-min or arg-max: of `(number, index)` pairs, that whose number the operator picks, with the lowest index on a tie.
///
/// The operator is [`Min`], [`Max`], [`Minimum`] or [`Maximum`]. The identity has the index `u32::MAX`.
///
/// ```
/// use wavekit_shared::{Arg, Max, Maximum, reduce};
///
/// let scores = [(2.0, 0), (f32::NAN, 1), (7.0, 2), (7.0, 3)];
/// assert_eq!(reduce(scores, Arg(Max)).1, 2);
/// assert_eq!(reduce(scores, Arg(Maximum)).1, 1);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Arg<O>(pub O);

/// The lesser of two numbers, by [`Min`].
pub fn min<T: Copy>(a: T, b: T) -> T
where
    Min: Accumulate<T>,
{
    reduce([a, b], Min)
}

/// The greater of two numbers, by [`Max`].
pub fn max<T: Copy>(a: T, b: T) -> T
where
    Max: Accumulate<T>,
{
    reduce([a, b], Max)
}

/// The middle one of three numbers. If any is NaN, it is one of the others. AMD has an instruction for it on integers.
///
/// ```
/// assert_eq!(wavekit_shared::median(7, -2, 3), 3);
/// ```
pub fn median<T: Copy>(a: T, b: T, c: T) -> T
where
    Min: Accumulate<T>,
    Max: Accumulate<T>,
{
    max(min(a, b), min(max(a, b), c))
}

/// An operator that picks one of its operands.
pub trait Pick: Copy {
    /// Whether `a` is strictly better than `b`.
    fn prefers<K: Key>(a: K, b: K) -> bool;
}

macro_rules! picks {
    ($($operator:ty: |$a:ident, $b:ident| $prefers:expr,)*) => {$(
        impl Pick for $operator {
            #[allow(clippy::eq_op, clippy::neg_cmp_op_on_partial_ord, reason = "this is how NaN is placed")]
            fn prefers<K: Key>($a: K, $b: K) -> bool {
                $prefers
            }
        }
    )*};
}
picks! {
    Min: |a, b| !(a >= b) & (a == a),
    Max: |a, b| !(a <= b) & (a == a),
    Minimum: |a, b| !(a >= b) & (b == b),
    Maximum: |a, b| !(a <= b) & (b == b),
}

impl<K: Key, O: Pick + Accumulate<K>> Operator<(K, u32)> for Arg<O> {
    const COMMUTES: bool = true;

    fn identity(self) -> (K, u32) {
        (O::narrow(self.0.identity()), u32::MAX)
    }

    fn combine(self, left: (K, u32), right: (K, u32)) -> (K, u32) {
        if O::prefers(right.0, left.0) | (!O::prefers(left.0, right.0) & (right.1 < left.1)) { right } else { left }
    }
}

/// Each row is an operator, its identity, what it is on words, and the operation.
macro_rules! commuting {
    ($type:ty; $($operator:ty: $identity:expr, $on_words:expr, $combine:expr $(, undo $undo:expr)?;)*) => {$(
        impl Operator<$type> for $operator {
            const COMMUTES: bool = true;
            const ON_WORDS: Option<WordOperator> = $on_words;

            fn identity(self) -> $type {
                $identity
            }

            fn combine(self, left: $type, right: $type) -> $type {
                $combine(left, right)
            }

            $(fn undo(self, combined: $type, right: $type) -> Option<$type> {
                Some($undo(combined, right))
            })?
        }
    )*};
}

/// Carries and comparisons do not cross from one word to the next.
const fn within_word(bits: u32, operator: WordOperator) -> Option<WordOperator> {
    if bits <= u32::BITS { Some(operator) } else { None }
}

macro_rules! integers {
    ($($type:ident),*) => {$(
        commuting! {
            $type;
            Sum: 0, within_word($type::BITS, WordOperator::Add), $type::wrapping_add, undo $type::wrapping_sub;
            Min: $type::MAX, within_word($type::BITS, WordOperator::Min { signed: $type::MIN != 0 }), $type::min;
            Max: $type::MIN, within_word($type::BITS, WordOperator::Max { signed: $type::MIN != 0 }), $type::max;
            Minimum: $type::MAX, <Min as Operator<$type>>::ON_WORDS, $type::min;
            Maximum: $type::MIN, <Max as Operator<$type>>::ON_WORDS, $type::max;
            And: !0, Some(WordOperator::And), core::ops::BitAnd::bitand;
            Or: 0, Some(WordOperator::Or), core::ops::BitOr::bitor;
            Xor: 0, Some(WordOperator::Xor), core::ops::BitXor::bitxor, undo core::ops::BitXor::bitxor;
        }
    )*};
}
integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

macro_rules! floats {
    ($($type:ident),*) => {$(
        commuting! {
            $type;
            Sum: -0.0, None, core::ops::Add::add;
            Min: $type::NAN, None, $type::min;
            Max: $type::NAN, None, $type::max;
        }
        floats!(@first $type, Minimum, $type::INFINITY);
        floats!(@first $type, Maximum, $type::NEG_INFINITY);
    )*};
    (@first $type:ty, $operator:ty, $identity:expr) => {
        impl Operator<$type> for $operator {
            fn identity(self) -> $type {
                $identity
            }

            fn combine(self, left: $type, right: $type) -> $type {
                if Self::prefers(right, left) { right } else { left }
            }
        }
    };
}
floats!(f32, f64);

#[cfg(feature = "half")]
macro_rules! halves {
    ($type:ty: $($operator:ty),*) => {$(
        impl Accumulate<$type> for $operator {
            type Partial = f32;

            fn widen(item: $type) -> f32 {
                item.to_f32()
            }

            fn narrow(partial: f32) -> $type {
                <$type>::from_f32(partial)
            }
        }
    )*};
}
#[cfg(feature = "half")]
halves!(half::f16: Sum, Min, Max, Minimum, Maximum);
#[cfg(feature = "half")]
halves!(half::bf16: Sum, Min, Max, Minimum, Maximum);
