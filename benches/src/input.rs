//! Random keys, distributed as the peers' are.

use std::f64::consts::TAU;
use std::str::FromStr;

use anyhow::{Error, Result, bail};
use fastrand::Rng;

/// How keys are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distribution {
    /// Uniform among the multiples of 2⁻²⁴ in [0, 1).
    Uniform,
    /// Standard normal.
    Normal,
}

impl Distribution {
    /// `len` keys, the same on every run.
    pub fn keys(self, len: usize) -> Vec<f32> {
        let mut rng = Rng::with_seed(0);
        (0..len).map(|_| self.draw(&mut rng)).collect()
    }

    fn draw(self, rng: &mut Rng) -> f32 {
        const STEPS: u32 = 1 << f32::MANTISSA_DIGITS;
        match self {
            Self::Uniform => rng.u32(..STEPS) as f32 / STEPS as f32,
            // Box-Muller. Subtracting from one keeps the logarithm finite.
            Self::Normal => ((-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos()) as f32,
        }
    }
}

impl FromStr for Distribution {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "uniform" => Ok(Self::Uniform),
            "normal" => Ok(Self::Normal),
            _ => bail!("expected `uniform` or `normal`"),
        }
    }
}
