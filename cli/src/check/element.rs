//! One view of all the key types.

use std::fmt::Debug;

use bytemuck::Pod;
use half::{bf16, f16};

/// A number that inputs can be made of.
pub trait Element: Pod + PartialOrd + Debug + Send + Sync {
    /// The type's name in Rust.
    const NAME: &str;
    /// The least and greatest numbers, and those that code tends to mistake for them or for each other.
    const EXTREMES: &[Self];

    /// The nearest number to `value`.
    fn from_f64(value: f64) -> Self;

    /// The element with the low bits of `bits`.
    fn with_bits(bits: u64) -> Self {
        bytemuck::pod_read_unaligned(&bits.to_le_bytes()[..size_of::<Self>()])
    }

    /// The element's bits, extended with zeros.
    fn bits(self) -> u64 {
        bytemuck::bytes_of(&self).iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }
}

macro_rules! integers {
    ($($type:ident)*) => {$(
        impl Element for $type {
            const NAME: &str = stringify!($type);
            const EXTREMES: &[Self] = &[Self::MIN, Self::MIN + 1, !0, 0, Self::MAX / 2 + 1, Self::MAX - 1, Self::MAX];

            fn from_f64(value: f64) -> Self {
                value.round() as Self
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 i8 i16 i32 i64);

macro_rules! floats {
    ($($type:ident: $convert:expr),*) => {$(
        impl Element for $type {
            const NAME: &str = stringify!($type);
            const EXTREMES: &[Self] = &[
                Self::NEG_INFINITY,
                Self::MIN,
                Self::from_bits(0),
                Self::from_bits(1),
                Self::MIN_POSITIVE,
                Self::MAX,
                Self::INFINITY,
            ];

            fn from_f64(value: f64) -> Self {
                $convert(value)
            }
        }
    )*};
}
floats!(f16: f16::from_f64, bf16: bf16::from_f64, f32: |value| value as f32, f64: std::convert::identity);

/// An array of `function::<K>` for every key type `K`, as function pointers: `for_each_key!(function)`.
#[macro_export]
#[doc(hidden)]
macro_rules! for_each_key {
    ($function:ident) => {
        [
            $function::<u8>,
            $function::<u16>,
            $function::<u32>,
            $function::<u64>,
            $function::<i8>,
            $function::<i16>,
            $function::<i32>,
            $function::<i64>,
            $function::<::half::f16>,
            $function::<::half::bf16>,
            $function::<f32>,
            $function::<f64>,
        ]
    };
}
