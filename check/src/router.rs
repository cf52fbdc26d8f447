//! The right routing, worked out in `f64` with plain `std`.

use anyhow::{Result, ensure};
use wavekit::Route;

use super::oracle;

/// How far a device's score may be from the right one, as a share of it.
const TOLERANCE: f64 = 2e-5;
/// Scores below this may have been flushed to zero.
const TINY: f64 = 1e-30;

/// The settings of a mixture-of-experts router.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Router {
    pub experts: usize,
    pub k: usize,
    pub softmax: bool,
    pub biased: bool,
    pub groups: usize,
    pub kept: usize,
    pub renormalize: bool,
    pub scale: f32,
}

#[allow(missing_docs)]
impl Router {
    pub const DEEPSEEK_V3: Self = Self { groups: 8, kept: 4, scale: 2.5, ..Self::sigmoid(256, 8) };
    pub const KIMI_K2: Self = Self { scale: 2.827, ..Self::sigmoid(384, 8) };
    pub const QWEN3: Self = Self { softmax: true, biased: false, ..Self::sigmoid(128, 8) };
    pub const GPT_OSS: Self = Self { k: 4, ..Self::QWEN3 };

    /// The routers of well-known models, and a larger one.
    pub const MODELS: [Self; 5] =
        [Self::DEEPSEEK_V3, Self::KIMI_K2, Self::QWEN3, Self::GPT_OSS, Self::sigmoid(896, 16)];

    /// With a bias and renormalised weights, and no groups.
    pub const fn sigmoid(experts: usize, k: usize) -> Self {
        Self { experts, k, softmax: false, biased: true, groups: 1, kept: 1, renormalize: true, scale: 1.0 }
    }

    /// Gives `route` these settings, all but `k` and the bias.
    pub fn configure(self, mut route: Route<'_>) -> Route<'_> {
        route = if self.softmax { route.softmax() } else { route };
        route = if self.renormalize { route.renormalize() } else { route };
        route.experts(self.experts).groups(self.groups, self.kept).scale(self.scale)
    }

    /// Checks one token's result. Returns false if rounding could have changed the ids, which then need only be valid.
    pub fn check(self, logits: &[f64], bias: &[f32], weights: &[f32], ids: &[u32]) -> Result<bool> {
        let distinct = ids.iter().enumerate().all(|(place, id)| !ids[..place].contains(id));
        ensure!(distinct && ids.iter().all(|&id| (id as usize) < self.experts), "the ids are invalid: {ids:?}");

        let scores = self.scores(logits);
        let expected = self.ids(&scores, bias);
        if let Some(expected) = &expected {
            ensure!(ids == expected, "the ids are {ids:?}, not {expected:?}");
        }
        let scores = oracle::gather(&scores, ids);
        let sum = if self.renormalize { scores.iter().sum() } else { 1.0 };
        for (&found, score) in weights.iter().zip(scores) {
            let (found, right) = (f64::from(found), score / sum * f64::from(self.scale));
            let close = (found - right).abs() <= TOLERANCE * right.abs() + 1e-7;
            ensure!(close || sum < TINY || (found.is_nan() && right.is_nan()), "a weight is {found}, not {right}");
        }
        Ok(expected.is_some())
    }

    fn scores(self, logits: &[f64]) -> Vec<f64> {
        if !self.softmax {
            return logits.iter().map(|logit| 1.0 / (1.0 + (-logit).exp())).collect();
        }
        let max = logits.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let sum: f64 = logits.iter().map(|logit| (logit - max).exp()).sum();
        logits.iter().map(|logit| (logit - max).exp() / sum).collect()
    }

    fn ids(self, scores: &[f64], bias: &[f32]) -> Option<Vec<u32>> {
        let nan_lowest = |x: f64| if x.is_nan() { f64::NEG_INFINITY } else { x };
        let bias = |id: usize| if self.biased { f64::from(bias[id]) } else { 0.0 };
        let merits: Vec<_> = scores.iter().enumerate().map(|(id, score)| nan_lowest(score + bias(id))).collect();

        let group_len = self.experts / self.groups;
        let worth = |group: &[f64]| {
            let best = oracle::gather(group, &oracle::argsort(group, true));
            nan_lowest(best.iter().take(if self.biased { 2 } else { 1 }).sum())
        };
        let mut kept = self.best(&merits.chunks(group_len).map(worth).collect::<Vec<_>>(), self.kept)?;
        kept.sort_unstable();
        let group_len = group_len as u32;
        let staying: Vec<_> = kept.iter().flat_map(|group| group * group_len..(group + 1) * group_len).collect();
        Some(oracle::gather(&staying, &self.best(&oracle::gather(&merits, &staying), self.k)?))
    }

    /// The places of the `count` greatest, unless one of them is too close to another value to call.
    fn best(self, values: &[f64], count: usize) -> Option<Vec<u32>> {
        // A bias can cancel a score and leave its error.
        let slack = if self.biased { 1e-6 } else { TINY };
        let order = oracle::argsort(values, true);
        let sorted = oracle::gather(values, &order);
        let is_clear = |&value: &f64| {
            let next = sorted.iter().find(|&&next| next < value);
            next.is_none_or(|next| value == f64::INFINITY || value - next > TOLERANCE * value.abs() + slack)
        };
        sorted[..count].iter().all(is_clear).then(|| order[..count].into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_right_ids_and_weights_pass() {
        let router = Router { groups: 2, kept: 1, scale: 2.0, ..Router::sigmoid(4, 2) };
        // The best expert is in the worse group.
        let check = |weights: &[f32], ids: &[u32]| router.check(&[0.0; 4], &[0.9, -0.9, 0.1, 0.2], weights, ids);
        assert!(check(&[1.0, 1.0], &[3, 2]).is_ok_and(|clear| clear));
        for ids in [[0, 3], [2, 3], [3, 3], [3, 4]] {
            assert!(check(&[1.0, 1.0], &ids).is_err(), "{ids:?}");
        }
        assert!(check(&[1.0, 1.001], &[3, 2]).is_err());
    }
}
