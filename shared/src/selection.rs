//! The shapes of the kernels for top-k and routing.

use crate::codec::Format;
use crate::tuning::tile_bytes;

/// The keys that a thread holds.
pub const ITEMS: u32 = 32;
/// The consecutive keys that a thread loads together.
pub const VECTOR: u32 = 4;
/// The buckets that a thread counts, and the keys that it puts in order.
pub const PLACES: u32 = 4;

/// The threads of a block that holds several rows, or that takes the bests of chunks.
pub const THREADS: u32 = 128;

/// The keys that a lane holds where rows are simply sorted.
pub const NETWORK_ITEMS: u32 = 8;
/// The longest row that can be: that of the narrowest wave.
pub const MAX_NETWORK_LEN: u32 = 32 * NETWORK_ITEMS;

/// The threads that select from one row, a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TeamSize(pub u32);

impl TeamSize {
    pub const MIN: Self = Self(4);
    pub const MAX: Self = Self(512);

    /// The smallest team that holds `keys` and has `places`, or else the largest.
    pub fn fitting(keys: u32, places: u32) -> Self {
        Self(keys.div_ceil(ITEMS).max(places.div_ceil(PLACES)).clamp(Self::MIN.0, Self::MAX.0).next_power_of_two())
    }

    pub const fn keys(self) -> u32 {
        self.0 * ITEMS
    }

    pub const fn places(self) -> u32 {
        self.0 * PLACES
    }

    /// The threads of a block. A team that may be wider than a wave needs the block's barrier to itself.
    pub const fn block_threads(self) -> u32 {
        if self.0 <= 32 { THREADS } else { self.0 }
    }

    /// The shared memory of the team's counters and messages.
    pub const fn header_bytes(self) -> u32 {
        self.0 * (PLACES + 2) * 4
    }

    /// All its shared memory, for ranks of `rank_bytes`: the header, then a tile of ranks with their indices.
    pub const fn shared_bytes(self, rank_bytes: u32) -> u32 {
        self.header_bytes() + self.0 * (tile_bytes(Self::MIN.places(), 2 * rank_bytes) / Self::MIN.0)
    }
}

/// The levels above a row that is too long for a team. Each holds the best key of every chunk of the one below.
///
/// The best `k` keys of a level lie in the chunks that the best `k` of the next stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pyramid {
    /// The base-2 logarithm of a chunk's length.
    pub chunk_bits: u32,
    /// The number of the top level. The row itself is level 0.
    pub top: u32,
}

impl Pyramid {
    /// A chunk is at least a vector, and at most a vector in each lane of the narrowest wave.
    pub const MAX_CHUNK_BITS: u32 = (32 * VECTOR).ilog2();

    /// What the levels above such keys hold: the top bits of ranks.
    pub const fn format(keys: Format) -> Format {
        Format::integer(keys.bits(), false)
    }

    /// The length of a level above a row of `len`.
    pub const fn len(self, level: u32, len: u32) -> u32 {
        if len == 0 { 0 } else { (len - 1).unbounded_shr(level * self.chunk_bits) + 1 }
    }

    /// Where a level from 1 up starts among the levels of its row. Each is a whole number of vectors.
    pub fn offset(self, level: u32, len: u32) -> u32 {
        (1..level).map(|level| self.len(level, len).next_multiple_of(VECTOR)).sum()
    }

    /// The elements in all the levels of a row.
    pub fn stride(self, len: u32) -> u32 {
        self.offset(self.top + 1, len)
    }
}

/// How a token's experts are shared out among threads. Each group of experts has threads of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seating {
    pub team: TeamSize,
    /// The threads of a group, a power of two.
    pub group_threads: u32,
}

impl Seating {
    pub fn new(groups: u32, group_len: u32, k: u32) -> Self {
        let seats = groups.next_power_of_two();
        let team = TeamSize::fitting(seats * group_len.next_multiple_of(ITEMS).next_power_of_two(), 2 * k);
        Self { team, group_threads: team.0 / seats }
    }
}

/// Options of the routing kernel, as bits.
pub mod route {
    pub const SOFTMAX: u32 = 1;
    pub const RENORMALIZE: u32 = 2;
}
