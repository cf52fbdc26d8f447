//! Unsigned integers as containers of bits.

use core::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// An unsigned integer.
pub trait Word:
    crate::Key
    + Ord
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const BITS: u32;
    const ZERO: Self;
    const ONE: Self;
    const MAX: Self;

    fn from_top(bits: u64) -> Self;
    fn to_top(self) -> u64;
    fn wrapping_add(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    fn leading_zeros(self) -> u32;
    /// All ones if the top bit is set, else zero.
    fn spread_sign(self) -> Self;
    /// The nearest `f32`.
    fn to_f32(self) -> f32;

    /// Converts between widths with the *top* bits kept in place.
    fn align<W: Word>(self) -> W {
        W::from_top(self.to_top())
    }
}

macro_rules! words {
    ($($type:ty),*) => {$(
        impl Word for $type {
            const BITS: u32 = Self::BITS;
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const MAX: Self = Self::MAX;

            fn from_top(bits: u64) -> Self {
                (bits >> (64 - Self::BITS)) as Self
            }

            fn to_top(self) -> u64 {
                u64::from(self) << (64 - Self::BITS)
            }

            fn wrapping_add(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            fn wrapping_sub(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            fn leading_zeros(self) -> u32 {
                self.leading_zeros()
            }

            fn spread_sign(self) -> Self {
                (self.cast_signed() >> (Self::BITS - 1)).cast_unsigned()
            }

            fn to_f32(self) -> f32 {
                self as f32
            }
        }
    )*};
}
words!(u8, u16, u32, u64);
