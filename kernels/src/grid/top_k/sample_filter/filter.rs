//! Testing the keys of one tile of a row against a cutoff. A *tile* is as many keys as the team holds.

use wavekit_shared::codec::{Codec, Format};

use crate::arch;
use crate::block::io::row::{self, Row};
use crate::block::ordinal::{Entry, Ordinal};
use crate::block::team::{ITEMS, Team, VECTORS, mask};

/// A bit for each of this thread's keys of a tile, set if the key meets `cutoff`. The thread's vectors are
/// [striped](row::striped).
pub(super) fn marks<W: Ordinal>(team: Team, keys: Row, tile: u32, cutoff: Entry<W>) -> u32 {
    let first = tile * team.size.keys();
    let starts: [_; VECTORS] = row::striped(first, team.thread, team.size.0);
    let (loaded, mut marks) = (keys.load(starts), 0);
    // A key with the cutoff's own ordinal meets it only up to its index. So only the tile that has that index takes
    // both tests.
    if team.must(first <= cutoff.index) {
        let up_to_index = keys.limited(cutoff.index.saturating_add(1)).present(starts);
        marks = up_to_index & meeting(&loaded, keys.format, cutoff.ordinal);
    }
    if team.must(first + (team.size.keys() - 1) > cutoff.index && cutoff.ordinal != W::ZERO) {
        marks |= keys.present(starts) & meeting(&loaded, keys.format, cutoff.ordinal.wrapping_sub(W::ONE));
    }
    marks
}

/// A bit for each key whose ordinal meets `bound`.
fn meeting<W: Ordinal>(keys: &[W; ITEMS], format: Format, bound: W) -> u32 {
    // Without the pin, two calls would share their ordinals, which would then wait in registers.
    let format = Format(arch::pin_uniform(format.0));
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
