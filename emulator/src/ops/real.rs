//! Floating-point arithmetic that is the same at every width.

use half::f16;

use super::Value;

/// A floating-point format.
///
/// Arithmetic goes through f64. That has more than twice the digits of the others, so sums, products, quotients and
/// square roots come out correctly rounded.
pub(crate) trait Real: Value {
    /// The stored bits of the significand.
    const FRACTION_BITS: u32;
    const BIAS: i32;

    fn widen(self) -> f64;

    /// Rounds to nearest even.
    fn narrow(value: f64) -> Self;

    fn fma(self, b: Self, c: Self) -> Self {
        Self::narrow(self.widen().mul_add(b.widen(), c.widen()))
    }

    fn is_signalling(self) -> bool {
        self.widen().is_nan() && self.pack() != self.quieted().pack()
    }

    fn quieted(self) -> Self {
        Self::unpack(self.pack() | 1 << (Self::FRACTION_BITS - 1))
    }

    /// The biased exponent.
    fn exponent(self) -> i32 {
        (self.pack() >> Self::FRACTION_BITS) as i32 & (2 * Self::BIAS + 1)
    }
}

impl Real for f16 {
    const FRACTION_BITS: u32 = 10;
    const BIAS: i32 = 15;

    #[inline(never)]
    fn widen(self) -> f64 {
        self.to_f32().into()
    }

    /// Rounding to odd on the way through f32 keeps the second rounding right.
    #[inline(never)]
    fn narrow(value: f64) -> Self {
        let nearest = value as f32;
        let inexact = f64::from(nearest) != value && nearest.is_finite();
        let truncated = nearest.to_bits() - u32::from(inexact && f64::from(nearest).abs() > value.abs());
        Self::from_f32(f32::from_bits(truncated | u32::from(inexact)))
    }
}

impl Real for f32 {
    const FRACTION_BITS: u32 = 23;
    const BIAS: i32 = 127;

    fn widen(self) -> f64 {
        self.into()
    }

    fn narrow(value: f64) -> Self {
        value as f32
    }

    fn fma(self, b: Self, c: Self) -> Self {
        self.mul_add(b, c)
    }
}

impl Real for f64 {
    const FRACTION_BITS: u32 = 52;
    const BIAS: i32 = 1023;

    fn widen(self) -> f64 {
        self
    }

    fn narrow(value: f64) -> Self {
        value
    }
}

/// What a minimum or maximum does when one operand is NaN.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nan {
    /// IEEE 754-2008: a quiet NaN is skipped and a signalling one propagates.
    SkipQuiet,
    /// `minimumNumber`.
    Skip,
    /// `minimum`.
    Propagate,
}

impl Nan {
    pub(super) fn min<T: Real>(self, a: T, b: T) -> T {
        self.pick(a, b, a.widen().total_cmp(&b.widen()).is_le())
    }

    pub(super) fn max<T: Real>(self, a: T, b: T) -> T {
        self.pick(a, b, a.widen().total_cmp(&b.widen()).is_ge())
    }

    pub(super) fn median<T: Real>(self, a: T, b: T, c: T) -> T {
        if [a, b, c].iter().any(|x| x.widen().is_nan()) {
            return self.min(self.min(a, b), c);
        }
        self.max(self.min(a, b), self.min(self.max(a, b), c))
    }

    #[inline(never)]
    fn pick<T: Real>(self, a: T, b: T, first: bool) -> T {
        let propagates = |x: T| self == Self::Propagate || self == Self::SkipQuiet && x.is_signalling();
        match (a.widen().is_nan(), b.widen().is_nan()) {
            (false, false) if first => a,
            (false, false) => b,
            (true, false) if !propagates(a) => b,
            (false, true) if !propagates(b) => a,
            (true, _) => a.quieted(),
            (false, true) => b.quieted(),
        }
    }
}

pub(super) fn ldexp<T: Real>(a: T, exponent: i32) -> T {
    T::narrow(libm::ldexp(a.widen(), exponent))
}

/// The power of two by which division keeps its intermediate results normal.
fn division_scale<T: Real>() -> i32 {
    2 * i32::from(T::TYPE.bits)
}

/// Scales `a`, the numerator or the denominator, before a division. The flag says that the quotient needs unscaling.
pub(super) fn divide_scale<T: Real>(a: T, denominator: T, numerator: T) -> (T, bool) {
    let (d, n) = (denominator.widen(), numerator.widen());
    let (scale, smallest_normal) = (division_scale::<T>(), libm::ldexp(1.0, 1 - T::BIAS));
    let (tiny_reciprocal, tiny_quotient) = ((1.0 / d).abs() < smallest_normal, (n / d).abs() < smallest_normal);
    let only = |which: f64, scale| (if a.widen() == which { ldexp(a, scale) } else { a }, true);
    if d == 0.0 || n == 0.0 {
        (T::narrow(f64::NAN), false)
    } else if numerator.exponent() - denominator.exponent() >= (T::BIAS + 1) / 4 * 3 {
        only(d, scale)
    } else if denominator.exponent() == 0 {
        (ldexp(a, scale), false)
    } else if tiny_reciprocal && tiny_quotient {
        only(d, -scale)
    } else if tiny_reciprocal {
        (ldexp(a, -scale), false)
    } else if tiny_quotient {
        only(n, scale)
    } else if numerator.exponent() <= T::FRACTION_BITS as i32 + 1 {
        (ldexp(a, scale), false)
    } else {
        (a, false)
    }
}

/// The last step of a division: corrects `quotient`, and undoes [`divide_scale`] if that asked for it.
pub(super) fn divide_fma<T: Real>(a: T, b: T, quotient: T, scaled: bool) -> T {
    if !scaled {
        return a.fma(b, quotient);
    }
    let scale = if quotient.exponent() > T::BIAS { division_scale::<T>() } else { -division_scale::<T>() };
    T::narrow(libm::ldexp(a.widen().mul_add(b.widen(), quotient.widen()), scale))
}

/// Replaces a quotient whose operands were special, or too far apart to iterate on.
pub(super) fn divide_fixup<T: Real>(quotient: T, denominator: T, numerator: T) -> T {
    let (q, d, n) = (quotient.widen(), denominator.widen(), numerator.widen());
    let special = |x: f64| x == 0.0 || !x.is_finite();
    let underflows = numerator.exponent() - denominator.exponent() < -(T::BIAS + T::FRACTION_BITS as i32);
    T::narrow(if special(d) || special(n) || underflows || !q.is_finite() { n / d } else { q.copysign(n / d) })
}
