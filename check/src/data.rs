//! Seeded inputs of the kinds that break sorts.

use std::f64::consts::TAU;
use std::iter::repeat_with;

use fastrand::Rng;

use super::{Element, oracle};

/// A kind of input. Every kind exists for every element type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// Uniform random bits.
    Bits,
    /// Floats uniform from 0 to 1; integers from 0 to 100.
    Uniform,
    /// Floats from the standard normal distribution; integers from one 100 times as wide.
    Normal,
    /// Five random values, repeated.
    FewDistinct,
    /// Whole numbers from -8 to 8.
    SmallSigned,
    /// One value throughout.
    AllEqual,
    /// Random bits in ascending order.
    Sorted,
    /// Random bits in descending order.
    Reversed,
    /// The least and greatest numbers, and their like.
    Extremes,
    /// NaNs of both signs and many payloads, among extremes and random bits.
    Nans,
    /// Zeros of both signs, and the numbers next to them.
    SignedZeros,
    /// Values that differ only in their lowest bits, with a rare outlier.
    Clustered,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 12] = [
        Self::Bits,
        Self::Uniform,
        Self::Normal,
        Self::FewDistinct,
        Self::SmallSigned,
        Self::AllEqual,
        Self::Sorted,
        Self::Reversed,
        Self::Extremes,
        Self::Nans,
        Self::SignedZeros,
        Self::Clustered,
    ];

    /// Makes `len` elements. The same seed gives the same ones.
    pub fn generate<T: Element>(self, len: usize, seed: u64) -> Vec<T> {
        let rng = &mut Rng::with_seed(seed);
        let few: [u64; 5] = std::array::from_fn(|_| rng.u64(..));
        let cluster = (1 << rng.u32(1..=4 * size_of::<T>() as u32)) - 1;
        let sign = 1 << (8 * size_of::<T>() - 1);
        let scale = if T::IS_FLOAT { 1.0 } else { 100.0 };
        let extreme = |rng: &mut Rng| T::EXTREMES[rng.usize(..T::EXTREMES.len())];

        let next = || match self {
            Self::Bits | Self::Sorted | Self::Reversed => T::with_bits(rng.u64(..)),
            Self::Uniform => T::from_f64(scale * rng.f64()),
            Self::Normal => T::from_f64(scale * normal(rng)),
            Self::FewDistinct => T::with_bits(few[rng.usize(..few.len())]),
            Self::SmallSigned => T::from_f64(rng.i8(-8..=8).into()),
            Self::AllEqual => T::with_bits(few[0]),
            Self::Extremes => extreme(rng),
            Self::Nans => match rng.u8(..6) {
                0 => extreme(rng),
                1 => T::with_bits(rng.u64(..)),
                // The NaNs whose bits are nearest to infinity's, those that are furthest, and any between.
                2 => T::with_bits(T::from_f64(f64::INFINITY).bits() | 1 | (rng.u64(..) & sign)),
                3 => T::with_bits((sign - 1) | (rng.u64(..) & sign)),
                _ => T::with_bits(T::from_f64(f64::INFINITY).bits() | rng.u64(..)),
            },
            Self::SignedZeros => T::with_bits((rng.u64(..) & sign) | u64::from(rng.u8(..4) == 0)),
            Self::Clustered if rng.u8(..64) == 0 => T::with_bits(rng.u64(..)),
            Self::Clustered => T::with_bits(few[0] ^ (rng.u64(..) & cluster)),
        };
        let mut data: Vec<T> = repeat_with(next).take(len).collect();
        if matches!(self, Self::Sorted | Self::Reversed) {
            data.sort_by(|a, b| oracle::compare(a, b, self == Self::Reversed));
        }
        data
    }
}

/// A sample of the standard normal distribution, by the Box-Muller transform.
pub(super) fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos()
}

/// Row lengths up to `max`, in order: each power of two with its neighbours, and a few that are far from any.
pub fn awkward_lengths(max: usize) -> Vec<usize> {
    let powers = (1..usize::BITS).map(|exponent| 1 << exponent).flat_map(|power| [power - 1, power, power + 1]);
    let mut lengths: Vec<_> = powers.chain([6, 12, 24, 48, 100, 200, 384, 777, 1500, 3000, 6000]).collect();
    lengths.retain(|&len| len <= max);
    lengths.sort_unstable();
    lengths.dedup();
    lengths
}

#[cfg(test)]
mod tests {
    use half::f16;

    use super::*;

    #[test]
    fn special_values_are_really_there() {
        let nans = Kind::Nans.generate::<f16>(200, 1);
        for bits in [0x7c01, 0xfc01, 0x7fff, 0xffff, 0x7c00] {
            assert!(nans.iter().any(|key| key.bits() == bits), "{bits:#x}");
        }
        let zeros = Kind::SignedZeros.generate::<f64>(50, 1);
        assert!([0.0, -0.0].map(f64::to_bits).iter().all(|&bits| zeros.iter().any(|key| key.bits() == bits)));
        assert!(Kind::Normal.generate::<i32>(50, 1).iter().any(|&key| key < -50));
        assert!(Kind::Uniform.generate::<f32>(50, 1).iter().all(|key| (0.0..=1.0).contains(key)));
    }

    #[test]
    fn the_seed_decides_the_data() {
        for kind in Kind::ALL {
            assert_eq!(kind.generate::<i64>(40, 7), kind.generate::<i64>(40, 7), "{kind:?}");
            assert_ne!(kind.generate::<i64>(40, 7), kind.generate::<i64>(40, 8), "{kind:?}");
        }
    }
}
