//! Estimating where each key of a row belongs, from its value alone.
//!
//! A key's *fraction* is the share of its row that is expected to precede it, out of 2³². A later key never has a lower
//! fraction, so a poor estimate costs time and never gives a wrong order. There are two estimates:
//!
//! - A [straight line](interpolate) from the least key to the greatest costs three instructions a key, and suits evenly spread keys.
//! - The [`Quantiles`] of a sample cost about ten times as much, and suit keys that are skewed, tied or clustered.
//!
//! A few fractions on the line tell whether [it will do](look_even).

mod line;
mod quantiles;

pub(crate) use self::line::interpolate;
pub(crate) use self::quantiles::{Quantiles, Resolution};
use super::mailbox::Mailbox;
use super::rows::TileRows;
use crate::wave::{self, Group};
use crate::{Sum, arch};

/// Whether the block's keys seem to be spread evenly, given their fractions.
///
/// This is a collision test. Each thread pairs four of its keys with keys from elsewhere in the row, and counts the pairs that
/// fall in the same 256th of the range. Of the 128 pairs in a wave of 32 lanes, 0.5 collide on average if the keys are
/// uniform, 1 if they are normal, and 7 if they are log-normal.
pub(crate) fn look_even<const N: usize>(fractions: [u32; N], rows: TileRows, mailbox: Mailbox) -> bool {
    /// Normal keys reach this in about one wave in 10,000.
    const TOO_MANY: u32 = 5 + wave::SIZE / 16;
    /// The keys of lanes that are this far apart differ, even in a row that is already sorted.
    const DISTANCE: u32 = 8;

    let top_bytes = |first: usize, second: usize| arch::pick_bytes(fractions[first], fractions[second], [3, 7, 3, 7]);
    let own = arch::pick_bytes(top_bytes(0, N / 3), top_bytes(2 * N / 3, N - 1), [0, 1, 4, 5]);
    let differences = own ^ wave::shuffle_xor(own, DISTANCE).rotate_left(8);
    let zero_bytes = differences.wrapping_sub(0x0101_0101) & !differences & 0x8080_8080;
    let collisions = if rows.fills_thread::<N>() { zero_bytes.count_ones() } else { 0 };
    !mailbox.any(Group::WAVE.reduce(collisions, Sum) >= TOO_MANY)
}
