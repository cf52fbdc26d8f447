//! The shapes of the built-in kernels. The host sizes its launches by them, and the device its arrays.

/// The longest row that one block sorts.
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
    /// Bytes of shared memory a thread, beyond the tile.
    pub scratch_bytes: u32,
}

impl RowSort {
    /// Keys alone, of up to 32 bits.
    pub const SORT: Self = Self { items: 32, scratch_bytes: 0 };
    /// Keys with indices or values, where nothing is wider than 32 bits.
    pub const RANK: Self = Self { items: 32, scratch_bytes: 16 };
    /// Anything with 64-bit keys or values.
    pub const RANK_WIDE: Self = Self { items: 16, scratch_bytes: 32 };

    /// The smallest block: a whole number of waves on every target.
    const MIN_THREADS: u32 = 64;

    /// The threads of a block. It holds one row, or as many short rows as fill the smallest block.
    pub const fn threads(self, row_len: u32) -> u32 {
        let threads = row_len.next_power_of_two() / self.items;
        if threads < Self::MIN_THREADS { Self::MIN_THREADS } else { threads }
    }

    /// The shared memory of a block: a tile of 32-bit words, then the scratch.
    pub const fn shared_bytes(self, threads: u32) -> u32 {
        tile_bytes(threads * self.items, 4) + threads * self.scratch_bytes
    }
}
