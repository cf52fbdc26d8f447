//! Moving items and votes between the lanes of a whole wave. [`Group`] has the same for part of one.

use super::Group;
use crate::{Item, arch};

/// The number of lanes in a wave: 32 or 64.
pub const SIZE: u32 = arch::WAVE_SIZE;

/// This lane's number in its wave.
pub fn lane() -> u32 {
    arch::lane()
}

/// Makes each lane's earlier writes to memory visible to the other lanes of its wave.
pub fn sync() {
    arch::sync_wave();
}

/// The item of lane `source`, modulo [`SIZE`].
pub fn shuffle<T: Item>(item: T, source: u32) -> T {
    item.map_words(|word| arch::shuffle(word, source))
}

/// The item of lane `lane() ^ mask`, for a mask below [`SIZE`]. A constant mask gets the cheapest instruction for it.
pub fn shuffle_xor<T: Item>(item: T, mask: u32) -> T {
    item.map_words(|word| arch::shuffle_xor(word, mask))
}

/// The item of the lane `distance` lower, if there is one.
///
/// ```no_run
/// use wavekit_kernels::wave;
///
/// # let key = 0u64;
/// let starts_run = wave::shuffle_up(key, 1) != Some(key);
/// ```
pub fn shuffle_up<T: Item>(item: T, distance: u32) -> Option<T> {
    Group::WAVE.shuffle_up(item, distance)
}

/// The item of the lane `distance` higher, if there is one.
pub fn shuffle_down<T: Item>(item: T, distance: u32) -> Option<T> {
    Group::WAVE.shuffle_down(item, distance)
}

/// [`shuffle`] from a `source` that is the same in every lane. On AMD it is cheaper, and the result is scalar.
pub fn broadcast<T: Item>(item: T, source: u32) -> T {
    item.map_words(|word| arch::broadcast(word, source))
}

/// Every lane's vote, that of lane 0 in the lowest bit.
pub fn ballot(vote: bool) -> u64 {
    arch::ballot(vote)
}

/// Whether any lane votes true.
pub fn any(vote: bool) -> bool {
    ballot(vote) != 0
}

/// Whether every lane votes true.
pub fn all(vote: bool) -> bool {
    !any(!vote)
}

/// How many of `lanes`, a bit for each, are lower than this one.
///
/// ```no_run
/// use wavekit_kernels::wave;
///
/// # let keep = true;
/// // Where this lane's item goes, if the wave packs those that it keeps.
/// let place = wave::rank(wave::ballot(keep));
/// ```
pub fn rank(lanes: u64) -> u32 {
    arch::count_below(lanes)
}

/// The lanes whose item has the same bits as this one's. On AMD it takes a round for each distinct item.
pub fn matching<T: Item>(item: T) -> u64 {
    let mut same = u64::MAX;
    if arch::HAS_MATCH {
        for_words(item, item, |word, _| same &= arch::matching(word));
        return same;
    }
    let mut waiting = ballot(true);
    while waiting != 0 {
        let mut equal = true;
        for_words(item, broadcast(item, waiting.trailing_zeros()), |own, other| equal &= own == other);
        let found = ballot(equal);
        same = if equal { found } else { same };
        waiting &= !found;
    }
    same
}

/// The lanes whose `word` has the same lowest `bits` as this one's. It takes a ballot a bit, which suits short digits.
pub fn matching_bits(word: u32, bits: u32) -> u64 {
    assert!(bits <= u32::BITS);
    arch::matching_bits(word, bits)
}

/// The mask of the first `count` lanes, or of the whole wave if it has fewer.
pub(super) fn lowest(count: u32) -> u64 {
    u64::MAX.unbounded_shr(u64::BITS - count.min(SIZE))
}

/// The lowest lane of a mask that is not empty. Narrow waves are spared the 64-bit arithmetic.
pub(super) fn first_of(lanes: u64) -> u32 {
    if SIZE == 32 { (lanes as u32).trailing_zeros() } else { lanes.trailing_zeros() }
}

/// The highest lane of a mask that is not empty.
pub(super) fn last_of(lanes: u64) -> u32 {
    (SIZE - 1) ^ if SIZE == 32 { (lanes as u32).leading_zeros() } else { lanes.leading_zeros() }
}

/// Moves an item by a shuffle that also says whether it had a source.
pub(super) fn shift<T: Item>(item: T, shuffle: impl Fn(u32) -> (u32, bool)) -> (T, bool) {
    let mut found = None;
    let moved = item.map_words(|word| {
        let (moved, has_source) = shuffle(word);
        found.get_or_insert(has_source);
        moved
    });
    (moved, found.unwrap_or_else(|| shuffle(0).1))
}

fn for_words<T: Item>(a: T, b: T, mut f: impl FnMut(u32, u32)) {
    let _ = a.zip_words(b, &mut |a, b| {
        f(a, b);
        a
    });
}
