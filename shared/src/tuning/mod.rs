//! The shapes of the built-in kernels, with a module for each operation. The host sizes its launches by them, and the
//! device its arrays.
//!
//! They are the same for every architecture. What differs by architecture is in the `wavekit` crate's own `tuning`.

pub mod fold;
pub mod merge;
pub mod radix;
pub mod route;
pub mod sort;
pub mod top_k;

/// The bytes that a tile of `len` items takes in shared memory, where 16 bytes of padding follow every 128.
pub const fn tile_bytes(len: u32, item_bytes: u32) -> u32 {
    len * item_bytes + (len * item_bytes).div_ceil(128) * 16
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
