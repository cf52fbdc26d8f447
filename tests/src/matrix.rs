//! How many targets, sizes and types the tests go through.

use std::env;

use wavekit::Target;

/// Whether `WAVEKIT_TEST_EXHAUSTIVE` is set, as it is by `cargo xtask test --exhaustive`.
pub fn is_exhaustive() -> bool {
    env::var_os("WAVEKIT_TEST_EXHAUSTIVE").is_some()
}

/// One emulated target with waves of 64 lanes and one with waves of 32, or all six in an exhaustive run.
pub fn targets() -> &'static [Target] {
    if is_exhaustive() { Target::AMD } else { &[Target::Gfx942, Target::Gfx11Generic] }
}

/// Every `step`th case from the first, or all of them in an exhaustive run.
///
/// Thin out sizes, types and kinds of data with this, but never methods: every run must reach each of those.
pub fn thinned<T>(cases: impl IntoIterator<Item = T>, step: usize) -> impl Iterator<Item = T> {
    cases.into_iter().step_by(if is_exhaustive() { 1 } else { step })
}
