//! Moving items and votes between lanes.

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

/// Every lane's vote, that of lane 0 in the lowest bit.
pub fn ballot(vote: bool) -> u64 {
    arch::ballot(vote)
}

/// Whether any lane votes true.
pub fn any(vote: bool) -> bool {
    ballot(vote) != 0
}
