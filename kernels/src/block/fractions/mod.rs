//! Estimating where each key of a row belongs, from its value alone.
//!
//! A key's *fraction* is the share of its row that is expected to precede it, out of 2³². A later key never has a lower
//! fraction, so a poor estimate costs time and never gives a wrong order. There are two estimates:
//!
//! - A [`Line`] from the least key to the greatest costs three instructions a key, and suits evenly spread keys.
//! - The [`Quantiles`] of a sample cost about ten times as much, and suit keys that are skewed, tied or clustered.
//!
//! A few fractions on the line tell whether [it will do](look_even).

mod line;
mod quantiles;

use core::array;

pub(crate) use self::line::Line;
pub(crate) use self::quantiles::{Quantiles, Resolution};
use super::mailbox::Mailbox;
use super::rows::TileRows;
use crate::Sum;
use crate::wave::{self, Group};

/// The number of its keys that each thread tests.
const PROBES: usize = 4;

/// The items of a thread that [`look_even`] tests.
pub(crate) fn probes<T: Copy, const N: usize>(items: [T; N]) -> [T; PROBES] {
    array::from_fn(|probe| items[probe * (N - 1) / (PROBES - 1)])
}

/// Whether the block's keys seem to be spread evenly, given the fractions of each thread's [`probes`].
///
/// This is a collision test. It pairs each probe with one from elsewhere in the row, and counts the pairs that fall in
/// the same 256th of the range. Of the 128 pairs in a wave of 32 lanes, 0.5 collide on average if the keys are uniform, 1 if
/// they are normal, and 7 if they are log-normal.
pub(crate) fn look_even<const N: usize>(fractions: [u32; PROBES], rows: TileRows, mailbox: Mailbox) -> bool {
    /// Normal keys reach this in about one wave in 10,000.
    const TOO_MANY: u32 = 5 + wave::SIZE / 16;
    /// The keys of lanes that are this far apart differ, even in a row that is already sorted.
    const DISTANCE: u32 = 8;

    let others = wave::shuffle_xor(fractions, DISTANCE);
    let collides = |probe: usize| u32::from((fractions[probe] ^ others[(probe + 1) % PROBES]) >> 24 == 0);
    let collisions = if rows.fills_thread::<N>() { (0..PROBES).map(collides).sum() } else { 0 };
    !mailbox.any(Group::WAVE.reduce(collisions, Sum) >= TOO_MANY)
}
