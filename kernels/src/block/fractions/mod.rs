//! Estimating where each key of a row belongs, from its value alone.
//!
//! A key's *fraction* is the share of its row that is expected to precede it, out of 2³². A later key never has a lower
//! fraction, so a poor estimate costs time and never gives a wrong order. A block takes the first of these that suits its keys:
//!
//! | Estimate | It suits |
//! |---|---|
//! | A [straight line](Keys::fractions_on_a_line) from the least key to the greatest | Uniform and normal keys |
//! | The same through the logarithms of floats | Probabilities and sizes |
//! | A line that leaves out the least value and the greatest | A mask, padding, NaN, an outlier, or keys that are clamped |
//! | The [`Quantiles`] of a sample, at several times the cost | Any others |

mod collisions;
mod line;
mod quantiles;

pub(crate) use self::line::Keys;
pub(crate) use self::quantiles::{Quantiles, Resolution};
