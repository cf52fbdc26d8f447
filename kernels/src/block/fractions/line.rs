//! Fractions by linear interpolation between a block's least key and its greatest.

use core::array;

use wavekit_shared::codec::Format;

/// The straight line from the fraction 0 at a block's first key to 2³² at its last.
///
/// A key comes with its *code*, which is any unsigned word in the order of the sort.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    axis: Axis,
    /// The first key, or its code.
    origin: u32,
    scale: f32,
}

/// What is interpolated. A float's code is close to its logarithm, which is seldom spread as evenly as its value.
#[derive(Clone, Copy)]
enum Axis {
    Code,
    /// The value of an `f32` or a `bf16`.
    Single,
    /// The value of an `f16`.
    Half,
}

impl Line {
    /// The line from the least code to the greatest, unless those keys are equal or not finite.
    pub(crate) fn new(format: Format, (least, greatest): (u32, u32), decode: impl Fn(u32) -> u32) -> Option<Self> {
        /// Far enough below 2³² to allow for rounding.
        const LAST_FRACTION: f32 = (u32::MAX - 4095) as f32;

        let (first, last) = (decode(least), decode(greatest));
        let (axis, origin) = match format.exponent_bits() {
            8 => (Axis::Single, first),
            5 => (Axis::Half, first),
            _ => (Axis::Code, least),
        };
        let scale = LAST_FRACTION / Self { axis, origin, scale: 1.0 }.distance(last, greatest);
        let is_finite = |key| !matches!(axis, Axis::Half) || half_value(key).abs() < 65536.0;
        (scale.is_normal() & is_finite(first) & is_finite(last)).then_some(Self { axis, origin, scale })
    }

    /// # Safety
    ///
    /// The keys must lie between the line's ends, and have these codes.
    pub(crate) unsafe fn fractions<const N: usize>(self, keys: [u32; N], codes: [u32; N]) -> [u32; N] {
        let along = |axis| array::from_fn(|index| Self { axis, ..self }.distance(keys[index], codes[index]));
        // One branch for all the keys.
        let distances = match self.axis {
            Axis::Code => along(Axis::Code),
            Axis::Single => along(Axis::Single),
            Axis::Half => along(Axis::Half),
        };
        // SAFETY: no key is further than the last, and the scale brings that below 2³².
        distances.map(|distance| unsafe { (distance * self.scale).to_int_unchecked() })
    }

    fn distance(self, key: u32, code: u32) -> f32 {
        match self.axis {
            Axis::Code => (code - self.origin) as f32,
            Axis::Single => f32::from_bits(key) - f32::from_bits(self.origin),
            Axis::Half => half_value(key) - half_value(self.origin),
        }
    }
}

/// The value of the `f16` in the top of a word, whose other bits extend its mantissa. The magnitude of an infinity or a NaN is at
/// least 65,536.
fn half_value(key: u32) -> f32 {
    /// Makes up for the difference between the exponents' biases.
    const REBIAS: f32 = (1u128 << (127 - 15)) as f32;

    f32::from_bits((key.cast_signed() >> 3).cast_unsigned() & 0x8fff_ffff) * REBIAS
}
