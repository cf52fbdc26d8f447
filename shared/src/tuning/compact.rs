//! The shape of the kernels that select from rows and segments.

use super::{Gpu, items};

/// The items that a thread holds. They stay in shared memory, where the thread packs them.
pub const fn row_items(gpu: Gpu, item_bytes: usize) -> usize {
    match (gpu, item_bytes) {
        // With the usual number of items, only one block would fit a compute unit.
        (Gpu::Cdna, 4..) => items(item_bytes) / 2,
        _ => items(item_bytes),
    }
}
