//! The shape of a pass that merges sorted runs.

use super::sort::MAX_ROW_LEN;
use super::{Gpu, THREADS};
use crate::abi::Width;

/// The elements that a thread merges.
pub const fn items(gpu: Gpu, keys: Width) -> usize {
    match (gpu, keys) {
        // With 16, only one block would fit a compute unit.
        (Gpu::Cdna, Width::Wide) => 8,
        _ => 16,
    }
}

/// The elements that a block writes. They never span two pairs of runs.
pub const fn tile_len(gpu: Gpu, keys: Width) -> u32 {
    let len = THREADS * items(gpu, keys) as u32;
    assert!(MAX_ROW_LEN.is_multiple_of(len));
    len
}
