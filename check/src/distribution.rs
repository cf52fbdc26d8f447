//! Seeded rows that are skewed, tied or clustered as real data is, for timing a sort as well as checking it.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use clap::ValueEnum;
use fastrand::Rng;

use super::Element;
use super::data::normal;

/// How the keys of a row are drawn. Below, z is standard normal.
///
/// Every distribution exists for every element type. An integer of `b` bits holds a real number in fixed point, with
/// `b / 2` bits of fraction, and saturates. Its greatest value stands for NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Distribution {
    /// Uniform from 0 to 1.
    Uniform,
    /// z.
    Normal,
    /// exp(z).
    LogNormal,
    /// The softmax of 3z over the row.
    Softmax,
    /// Whole numbers from 0 to 100.
    WholeNumbers,
    /// Whole numbers from 1 by Zipf's law with exponent 1.2. They stay below 2³¹, or 2¹⁵ in a 16-bit type.
    Zipf,
    /// max(z, 0).
    Relu,
    /// z, and then -inf from a random place to the end of the row.
    Masked,
    /// Whole numbers below 2²⁰, and then the type's greatest value from a random place to the end of the row.
    PaddedIds,
    /// z, with one NaN in each row.
    OneNan,
    /// z, with one 10,000 in each row.
    Outlier,
    /// 1000 + z, with one -9999 in each row.
    Sentinel,
    /// sigmoid(6z), which crowds both ends of its range.
    Sigmoid,
}

impl Distribution {
    /// Every distribution.
    pub fn all() -> &'static [Self] {
        Self::value_variants()
    }

    /// Makes `rows` packed rows of `row_len` keys. The same seed gives the same ones.
    ///
    /// A key takes some tens of nanoseconds, so repeat a few hundred rows to fill a large input.
    pub fn generate<T: Element>(self, rows: usize, row_len: usize, seed: u64) -> Vec<T> {
        let rng = &mut Rng::with_seed(seed);
        let bits = 8 * size_of::<T>() as u32;
        let is_whole = matches!(self, Self::WholeNumbers | Self::Zipf | Self::PaddedIds);
        let scale = if T::IS_FLOAT || is_whole { 1.0 } else { (1u64 << (bits / 2)) as f64 };
        let key = |value: f64| T::from_f64(if value.is_nan() && !T::IS_FLOAT { f64::INFINITY } else { scale * value });

        let (mut keys, mut row) = (Vec::with_capacity(rows * row_len), vec![0.0; row_len]);
        while keys.len() < rows * row_len {
            row.fill_with(|| self.draw(rng, bits));
            self.finish(&mut row, rng);
            keys.extend(row.iter().copied().map(key));
        }
        keys
    }

    /// One value, for a type of `bits` bits.
    fn draw(self, rng: &mut Rng, bits: u32) -> f64 {
        match self {
            Self::Uniform => rng.f64(),
            Self::Normal | Self::Masked | Self::OneNan | Self::Outlier => normal(rng),
            Self::LogNormal => normal(rng).exp(),
            Self::Softmax => (3.0 * normal(rng)).exp(),
            Self::WholeNumbers => rng.u8(..=100).into(),
            Self::Zipf => zipf(rng, (1u32 << (bits - 1).min(31)).into()),
            Self::Relu => normal(rng).max(0.0),
            Self::PaddedIds => rng.u32(..1 << (bits - 1).min(20)).into(),
            Self::Sentinel => 1000.0 + normal(rng),
            Self::Sigmoid => 1.0 / (1.0 + (-6.0 * normal(rng)).exp()),
        }
    }

    /// Applies what concerns a whole row, which must not be empty.
    fn finish(self, row: &mut [f64], rng: &mut Rng) {
        let place = rng.usize(..row.len());
        match self {
            Self::Softmax => {
                let sum: f64 = row.iter().sum();
                row.iter_mut().for_each(|value| *value /= sum);
            }
            Self::Masked => row[place..].fill(f64::NEG_INFINITY),
            Self::PaddedIds => row[place..].fill(f64::INFINITY),
            Self::OneNan => row[place] = f64::NAN,
            Self::Outlier => row[place] = 10_000.0,
            Self::Sentinel => row[place] = -9999.0,
            _ => {}
        }
    }
}

/// A sample below `end` of Zipf's law with exponent 1.2, by rejection from the whole part of a Pareto variate.
fn zipf(rng: &mut Rng, end: f64) -> f64 {
    // The law's probability of `n` over the Pareto variate's, up to a constant. It is greatest at 1.
    let weight = |n: f64| 1.0 / (n * (1.0 - (1.0 + 1.0 / n).powf(-0.2)));
    loop {
        let n = (1.0 - rng.f64()).powi(-5).floor();
        if n < end && rng.f64() * weight(1.0) <= weight(n) {
            return n;
        }
    }
}

impl fmt::Display for Distribution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

impl FromStr for Distribution {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        <Self as ValueEnum>::from_str(name, false).ok().with_context(|| {
            let names: Vec<_> = Self::all().iter().map(Self::to_string).collect();
            format!("there is no distribution named {name:?}; there are {}", names.join(", "))
        })
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn the_seed_decides_the_rows() {
        for distribution in Distribution::all() {
            let rows = |seed| distribution.generate::<i64>(3, 40, seed);
            assert_eq!(rows(7).len(), 120, "{distribution}");
            assert_eq!(rows(7), rows(7), "{distribution}");
            assert_ne!(rows(7), rows(8), "{distribution}");
            assert!(distribution.generate::<u8>(3, 0, 7).is_empty(), "{distribution}");
        }
    }

    #[test]
    fn every_row_has_its_special_values() {
        let each_row = |distribution: Distribution, holds: fn(&[f32]) -> bool| {
            assert!(distribution.generate(20, 50, 1).chunks(50).all(holds), "{distribution}");
        };
        each_row(Distribution::OneNan, |row| row.iter().filter(|key| key.is_nan()).count() == 1);
        each_row(Distribution::Outlier, |row| row.iter().filter(|&&key| key > 10.0).eq([&10_000.0]));
        each_row(Distribution::Sentinel, |row| row.iter().filter(|&&key| key < 990.0).eq([&-9999.0]));
        each_row(Distribution::Masked, |row| row.is_sorted_by_key(|key| key.is_infinite()) && row[49] < f32::MIN);
        each_row(Distribution::Softmax, |row| approx::abs_diff_eq!(row.iter().sum::<f32>(), 1.0, epsilon = 1e-5));
        assert!(Distribution::PaddedIds.generate::<i64>(20, 50, 1).chunks(50).all(|row| row[49] == i64::MAX));
        assert!(Distribution::OneNan.generate::<i32>(1, 50, 1).contains(&i32::MAX));
    }

    #[test]
    fn zipf_follows_its_power_law() {
        let keys = Distribution::Zipf.generate::<i32>(1, 100_000, 1);
        let count = |value| keys.iter().filter(|&&key| key == value).count() as f64;
        for value in [2, 5] {
            assert_relative_eq!(count(1) / count(value), f64::from(value).powf(1.2), max_relative = 0.05);
        }
    }

    #[test]
    fn a_distribution_is_found_by_its_name() {
        assert!(Distribution::all().iter().all(|&each| each.to_string().parse().ok() == Some(each)));
        let error = "gauss".parse::<Distribution>().unwrap_err().to_string();
        assert!(error.contains("\"gauss\"") && error.contains("log-normal"), "{error}");
    }
}
