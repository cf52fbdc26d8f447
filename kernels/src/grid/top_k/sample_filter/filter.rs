//! Testing the keys of one tile of a row against a cutoff. A *tile* is as many keys as the team holds.

use wavekit_shared::codec::{Codec, Format};

use crate::block::io::row::{self, Row};
use crate::block::ordinal::{Entry, Ordinal};
use crate::block::radix_select::reader::KeyBatch;
use crate::block::team::{ITEMS, Team, VECTORS, mask, repeat};

/// A bit for each of this thread's keys of a tile, set if the key meets `cutoff`. The thread's vectors are
/// [striped](row::striped).
///
/// An irregular tile is read `V` vectors at a time, which make `N` keys.
pub(super) fn marks<W: Ordinal, const V: usize, const N: usize>(
    team: Team,
    keys: Row,
    tile: u32,
    cutoff: Entry<W>,
) -> u32 {
    let first = tile * team.size.keys();
    let last = first + (team.size.keys() - 1);
    // Most tiles are whole, and have all their ties on one side of the cutoff.
    let (all_ties, no_ties) = (last <= cutoff.index, first > cutoff.index && cutoff.ordinal != W::ZERO);
    if team.must(last < keys.len && (all_ties || no_ties)) {
        let bound = if all_ties { cutoff.ordinal } else { cutoff.ordinal.wrapping_sub(W::ONE) };
        // SAFETY: the tile is whole.
        let loaded = unsafe { keys.load_within::<_, VECTORS, _>(row::striped(first, team.thread, team.size.0)) };
        return meeting(&loaded, keys.format, bound);
    }
    let mut marks = 0;
    repeat(0, (keys.len.saturating_sub(first).div_ceil(team.size.0)).min(ITEMS as u32), N as u32, |item| {
        let starts = row::striped(first + item * team.size.0, team.thread, team.size.0);
        marks |= KeyBatch::<W, V, N>::load(keys, starts).meeting(cutoff) << item;
    });
    marks
}

/// A bit for each key whose ordinal meets `bound`.
fn meeting<W: Ordinal>(keys: &[W; ITEMS], format: Format, bound: W) -> u32 {
    if W::BITS == 32
        && let Some((range, is_outside)) = Codec::float_range(format, bound.align())
    {
        // Two comparisons take half the instructions of an ordinal and one comparison.
        let inside = mask(keys, |key| {
            let number = f32::from_bits(key.align());
            (*range.start() <= number) & (number <= *range.end())
        });
        return if is_outside { !inside } else { inside };
    }
    let codec = Codec::new(format);
    mask(keys, |key| codec.ordinal_by_choice(key) <= bound)
}
