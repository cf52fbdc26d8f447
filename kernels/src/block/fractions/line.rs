//! Fractions by linear interpolation between a block's least key and its greatest.

use wavekit_shared::codec::Format;

use crate::arch;

/// The fractions of keys on the straight line from 0 at the first key to 2³² at the last, unless those are equal or not finite.
///
/// A key comes with its *code*, which is any unsigned word in the order of the sort, and `decode` turns a code into a key.
/// Floats are interpolated by value. A float's code is close to its logarithm, which is seldom spread as evenly.
///
/// # Safety
///
/// The codes must lie from `least` to `greatest`, and belong to these keys.
pub(crate) unsafe fn interpolate<const N: usize>(
    format: Format,
    keys: [u32; N],
    codes: [u32; N],
    (least, greatest): (u32, u32),
    decode: impl Fn(u32) -> u32,
) -> Option<[u32; N]> {
    /// Far enough below 2³² to allow for rounding.
    const LAST_FRACTION: f32 = (u32::MAX - 4095) as f32;

    let (first, last) = (decode(least), decode(greatest));
    let (extent, distances) = if format.is_f32_prefix() {
        let distance = |key| f32::from_bits(key) - f32::from_bits(first);
        (distance(last), keys.map(distance))
    } else if format.is_float() {
        let distance = |key| half_value(key) - half_value(first);
        let is_finite = half_value(first).abs().max(half_value(last).abs()) < 65536.0;
        (if is_finite { distance(last) } else { f32::INFINITY }, keys.map(distance))
    } else {
        let distance = |code| (code - least) as f32;
        (distance(greatest), codes.map(distance))
    };
    let scale = LAST_FRACTION * arch::reciprocal(extent);
    // SAFETY: no key is further than the last, and the scale brings that below 2³².
    scale.is_normal().then(|| distances.map(|distance| unsafe { (distance * scale).to_int_unchecked() }))
}

/// The value of the `f16` in the top of a word, whose other bits extend its mantissa. The magnitude of an infinity or a NaN is at
/// least 65,536.
fn half_value(key: u32) -> f32 {
    /// Makes up for the difference between the exponents' biases.
    const REBIAS: f32 = (1u128 << (127 - 15)) as f32;

    f32::from_bits((key.cast_signed() >> 3).cast_unsigned() & 0x8fff_ffff) * REBIAS
}
