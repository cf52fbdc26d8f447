//! Logits that break routers: those whose scores underflow, saturate or round to the same number, and those that are
//! not finite.

use fastrand::Rng;

use super::data::Kind;

const INFINITY: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;
/// Near the greatest number of `f32` and `bf16`. The difference of this and its negative overflows.
const HUGE: f64 = 3e38;

/// Packed rows of `experts` logits, one of each hard kind, for a router that chooses `k`.
pub(super) fn hard_rows(experts: usize, k: usize, seed: u64) -> Vec<f64> {
    let mut rng = Rng::with_seed(seed);
    let mut seeds = rng.fork();
    let mut normal = |mean: f64, deviation: f64| -> Vec<f64> {
        let sample = Kind::Normal.generate::<f64>(experts, seeds.u64(..));
        sample.into_iter().map(|x| mean + deviation * x).collect()
    };
    // Puts values at random places of a row, as far as it has room.
    let mut with = |mut row: Vec<f64>, values: &[f64]| {
        let mut places: Vec<_> = (0..experts).collect();
        rng.shuffle(&mut places);
        places.into_iter().zip(values).for_each(|(place, &value)| row[place] = value);
        row
    };
    let (all, half) = (|value| vec![value; experts], |value| vec![value; experts / 2]);

    let mut rows = Vec::from([-INFINITY, -HUGE, -100.0, HUGE, INFINITY, NAN].map(all));
    rows.extend([-1e4, -200.0, -100.0, -85.0, -50.0, -2.0, 20.0, 100.0].map(|mean| normal(mean, 1.0)));
    rows.extend([1e-41, 1e-8, 40.0, 1e30].map(|deviation| normal(0.0, deviation)));
    rows.extend([
        with(all(0.0), &[18.0, 20.0, 25.0, 30.0]),
        with(all(-0.0), &half(0.0)),
        with(all(-HUGE), &[HUGE, 0.0]),
        with(normal(-40.0, 10.0), &[70.1]),
        with(normal(0.0, 1.0), &[NAN]),
        with(normal(0.0, 1.0), &[INFINITY]),
        with(normal(0.0, 1.0), &[INFINITY, HUGE, INFINITY, -NAN, INFINITY]),
        with(normal(-120.0, 1.0), &half(NAN)),
        with(normal(0.0, 1.0), &[half(-INFINITY), vec![110.0]].concat()),
        with(all(-INFINITY), &half(NAN)),
        with(all(-INFINITY), &[-HUGE]),
    ]);
    for unmasked in [k - 1, k, k + 1] {
        let masked = with(all(-INFINITY), &half(NAN));
        rows.push(with(masked, &normal(-60.0, 30.0)[..unmasked.min(experts)]));
    }
    rows.concat()
}
