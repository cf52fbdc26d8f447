//! One view of all the key types.

use std::fmt::{self, Debug};

use bytemuck::Pod;
use half::{bf16, f16};

/// A number that inputs can be made of.
pub trait Element: Pod + PartialOrd + Debug + Send + Sync {
    /// The least and greatest numbers, and those that code tends to mistake for them or for each other.
    const EXTREMES: &[Self];

    /// Whether it is a float.
    const IS_FLOAT: bool;

    /// The nearest `f64`.
    fn to_f64(self) -> f64;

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
            const EXTREMES: &[Self] = &[Self::MIN, Self::MIN + 1, !0, 0, Self::MAX / 2 + 1, Self::MAX - 1, Self::MAX];
            const IS_FLOAT: bool = false;

            fn to_f64(self) -> f64 {
                self as f64
            }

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
            const EXTREMES: &[Self] = &[
                Self::NEG_INFINITY,
                Self::MIN,
                Self::from_bits(0),
                Self::from_bits(1),
                Self::MIN_POSITIVE,
                Self::MAX,
                Self::INFINITY,
            ];
            const IS_FLOAT: bool = true;

            fn to_f64(self) -> f64 {
                self.into()
            }

            fn from_f64(value: f64) -> Self {
                $convert(value)
            }
        }
    )*};
}
floats!(f16: f16::from_f64, bf16: bf16::from_f64, f32: |value| value as f32, f64: std::convert::identity);

/// A key type, chosen at run time. [`with_key_type!`](crate::with_key_type) turns it back into a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[allow(missing_docs)]
pub enum KeyType {
    U8,
    I8,
    U16,
    I16,
    F16,
    Bf16,
    U32,
    I32,
    F32,
    U64,
    I64,
    F64,
}

impl KeyType {
    /// Every type, grouped by width. Types of one width share their kernels.
    pub const BY_WIDTH: [&[Self]; 4] = [
        &[Self::U8, Self::I8],
        &[Self::U16, Self::I16, Self::F16, Self::Bf16],
        &[Self::U32, Self::I32, Self::F32],
        &[Self::U64, Self::I64, Self::F64],
    ];
}

impl fmt::Display for KeyType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// Evaluates an expression with a name for a [`KeyType`]'s type: `with_key_type!(key_type, K => size_of::<K>())`.
#[macro_export]
#[doc(hidden)]
macro_rules! with_key_type {
    ($key_type:expr, $name:ident => $body:expr) => {
        $crate::with_key_type!($key_type, $name => $body;
            U8 u8, I8 i8, U16 u16, I16 i16, F16 ::half::f16, Bf16 ::half::bf16,
            U32 u32, I32 i32, F32 f32, U64 u64, I64 i64, F64 f64)
    };
    ($key_type:expr, $name:ident => $body:expr; $($variant:ident $type:ty),*) => {
        match $key_type {
            $($crate::KeyType::$variant => {
                type $name = $type;
                $body
            })*
        }
    };
}
