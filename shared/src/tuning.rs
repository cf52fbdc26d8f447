//! The shapes of the built-in kernels. The host sizes its launches by them, and the device its arrays.
//!
//! They are the same for every architecture. What differs by architecture is in the `wavekit` crate's own `tuning`.

/// The longest row that one block sorts on every device.
pub const MAX_ROW_LEN: u32 = 8192;

/// The bytes that a tile of `len` items takes in shared memory, where 16 bytes of padding follow every 128.
pub const fn tile_bytes(len: u32, item_bytes: u32) -> u32 {
    len * item_bytes + (len * item_bytes).div_ceil(128) * 16
}

/// The shape of a kernel that sorts rows.
#[derive(Clone, Copy, Debug)]
pub struct RowSort {
    /// Keys a thread. More of them move comparisons from between lanes to within one, at the price of registers.
    pub items: u32,
    /// Bytes of shared memory a thread for small exchanges.
    pub scratch_bytes: u32,
    /// Rows longer than this are dealt into buckets first, if their keys allow it.
    pub deal_above: u32,
    /// Whether a thread keeps two buckets' numbers in a register, which costs instructions.
    pub pack_buckets: bool,
    /// Those of the largest block, if a device has the shared memory for it.
    pub max_threads: u32,
    /// How many threads must fit in a multiprocessor's registers.
    pub resident_threads: u32,
}

impl RowSort {
    /// Keys alone, of up to 32 bits.
    pub const SORT: Self = Self {
        items: 32,
        scratch_bytes: 1,
        deal_above: 256,
        pack_buckets: true,
        max_threads: 768,
        resident_threads: 768,
    };
    /// Keys with indices or values, where nothing is wider than 32 bits.
    pub const RANK: Self =
        Self { scratch_bytes: 16, pack_buckets: false, max_threads: 512, resident_threads: 512, ..Self::SORT };
    /// Anything with 64-bit keys or values.
    pub const RANK_WIDE: Self = Self { items: 16, scratch_bytes: 32, deal_above: u32::MAX, ..Self::RANK };

    /// The first two for short rows that lie end to end, and would leave many of a power of two of slots empty.
    pub const SLIM_SORT: [Self; 2] = [Self::SORT.slim(20, 1280), Self::SORT.slim(28, 1024)];
    pub const SLIM_RANK: [Self; 2] = [Self::RANK.slim(20, 768), Self::RANK.slim(28, 640)];

    /// Buckets a thread. An odd multiple of four, so that threads read their own with no bank conflict.
    pub const BUCKETS: u32 = 20;

    /// The smallest block: a whole number of waves on every target.
    pub const MIN_THREADS: u32 = 64;

    const fn slim(self, items: u32, resident_threads: u32) -> Self {
        Self { items, deal_above: u32::MAX, max_threads: Self::MIN_THREADS, resident_threads, ..self }
    }

    /// The threads of the smallest block that holds a row with this many slots.
    pub const fn threads(self, pitch: u32) -> u32 {
        pitch.div_ceil(self.items).next_multiple_of(Self::MIN_THREADS)
    }

    /// The shared memory of a block: a tile of 32-bit words, the scratch, and any buckets.
    pub const fn shared_bytes(self, threads: u32, pitch: u32) -> u32 {
        self.buckets_offset(threads) + if pitch > self.deal_above { threads * Self::BUCKETS * 4 } else { 0 }
    }

    /// Where the scratch starts.
    pub const fn scratch_offset(self, threads: u32) -> u32 {
        tile_bytes(threads * self.items, 4)
    }

    /// Where the buckets start.
    pub const fn buckets_offset(self, threads: u32) -> u32 {
        self.scratch_offset(threads) + threads * self.scratch_bytes
    }
}

/// The threads of a block that reduces, scans, selects, or makes a pass of the radix sort.
pub const THREADS: u32 = 256;

/// The items that each of those threads holds, if none is larger than this.
pub const fn items(item_bytes: usize) -> usize {
    match item_bytes {
        ..=4 => 32,
        5..=8 => 16,
        _ => 8,
    }
}

/// The items that such a block holds.
pub const fn tile_len(item_bytes: usize) -> u32 {
    THREADS * items(item_bytes) as u32
}

/// The shape of the radix sort.
pub mod radix {
    pub const DIGIT_BITS: u32 = 8;
    /// A thread looks after each.
    pub const DIGITS: u32 = 1 << DIGIT_BITS;
    const _: () = assert!(DIGITS == super::THREADS);

    /// The shared memory of a block that makes histograms: all that some GPUs have.
    pub const HISTOGRAM_SHARED_BYTES: u32 = 64 << 10;

    /// That of a block that makes a pass is at most this.
    pub const PASS_SHARED_BYTES: u32 = 48 << 10;

    /// From this length on, a place in a row and two flags no longer fit 32 bits.
    pub const WIDE_STATUS_LEN: u64 = 1 << 30;
}

/// The shape of a pass that merges sorted runs.
pub mod merge {
    pub const ITEMS: u32 = 16;
    /// The elements that a block writes. They never span two pairs of runs.
    pub const TILE_LEN: u32 = super::THREADS * ITEMS;
    const _: () = assert!(super::MAX_ROW_LEN.is_multiple_of(TILE_LEN));
}

/// The shape of a fold, and its arguments.
pub mod fold {
    /// The shared memory of a block is at most this: a tile, and a little for totals.
    pub const SHARED_BYTES: u32 = 33 << 10;

    /// The most tiles of a row that one block takes by itself. Beyond that, sharing a row among blocks is as fast.
    pub const CARRIED_TILES: u32 = 8;
    const _: () = assert!(CARRIED_TILES.is_power_of_two() && CARRIED_TILES <= crate::chain::FAN);

    /// What a launch writes.
    pub const REDUCE: u32 = 0;
    pub const INCLUSIVE: u32 = 1;
    pub const EXCLUSIVE: u32 = 2;

    /// Bits of the built-in folds' option, above a key's format.
    pub const INDEX: u32 = 1 << 24;
    pub const AND: u32 = 1 << 25;
    pub const XOR: u32 = 1 << 26;
}
