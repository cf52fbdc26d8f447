//! The number types that have a built-in order.

use crate::codec::Format;

/// An integer or a float, in numeric order. NaNs of either sign tie and are greatest, and -0 ties with +0.
pub trait Key: Copy + PartialOrd + sealed::Sealed + 'static {
    #[doc(hidden)]
    const FORMAT: Format;

    /// The least and the greatest value, if values that tie are identical.
    #[doc(hidden)]
    const ENDS: Option<(Self, Self)>;

    /// Whether `self` is strictly less than `other`.
    #[expect(clippy::eq_op, clippy::neg_cmp_op_on_partial_ord, reason = "this is how NaN is placed")]
    fn is_less(self, other: Self) -> bool {
        !(self >= other) & (self == self)
    }
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl sealed::Sealed for $type {}
        impl Key for $type {
            const FORMAT: Format = Format::integer(Self::BITS, Self::MIN != 0);
            const ENDS: Option<(Self, Self)> = Some((Self::MIN, Self::MAX));
        }
    )*};
}
integers!(u8, u16, u32, u64, i8, i16, i32, i64);

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl sealed::Sealed for $type {}
        impl Key for $type {
            const FORMAT: Format = Format::float(8 * size_of::<Self>() as u32, Self::MANTISSA_DIGITS);
            const ENDS: Option<(Self, Self)> = None;
        }
    )*};
}
floats!(f32, f64);
#[cfg(feature = "half")]
floats!(half::f16, half::bf16);
