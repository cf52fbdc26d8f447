//! The types that files hold, and what stands for them on the device.

use std::fmt::Debug;

use half::f16;
use npyz::{AutoSerialize, Deserialize};
use wavekit::{Key, Number};

/// A type that files hold.
pub(crate) trait Scalar: AutoSerialize + Deserialize + Debug {
    /// What it is sorted as.
    type Key: Key;
    /// What it is reduced and scanned as: the type of NumPy's sums.
    type Wide: Scalar<Key = Self::Wide> + Number;

    fn into_key(self) -> Self::Key;
    fn from_key(key: Self::Key) -> Self;
    fn widen(key: Self::Key) -> Self::Wide;
    /// Undoes `widen`, and takes the wide type's identity for each operator to this type's.
    fn narrow(wide: Self::Wide) -> Self::Key;
}

impl Scalar for bool {
    type Key = u8;
    type Wide = i64;

    fn into_key(self) -> u8 {
        self.into()
    }

    fn from_key(key: u8) -> Self {
        key != 0
    }

    fn widen(key: u8) -> i64 {
        key.into()
    }

    fn narrow(wide: i64) -> u8 {
        wide as u8 & 1
    }
}

macro_rules! numbers {
    ($($($number:ty)* => $wide:ty, $narrow:expr;)*) => {$($(
        impl Scalar for $number {
            type Key = Self;
            type Wide = $wide;

            fn into_key(self) -> Self {
                self
            }

            fn from_key(key: Self) -> Self {
                key
            }

            fn widen(key: Self) -> $wide {
                key.into()
            }

            fn narrow(wide: $wide) -> Self {
                $narrow(wide)
            }
        }
    )*)*};
}
numbers! {
    u8 u16 u32 => u64, |wide| wide as Self;
    i8 i16 i32 => i64, |wide: i64| wide.clamp(Self::MIN.into(), Self::MAX.into()) as Self;
    u64 i64 f16 f32 f64 => Self, std::convert::identity;
}
