//! Passing totals between the tiles of a row, in one pass and in an order that timing cannot change.
//!
//! The tiles are the leaves of a tree. Each publishes its total, and the last under a node publishes that node's. What
//! precedes a tile is then the earlier siblings of its ancestors: one load a lane at each level, all at once. Nothing is
//! walked, so no block's delay is handed down the row, and a float result is the same in every run.

use wavekit_shared::chain::{FAN, FAN_BITS, LEVELS, TICKET_BYTES, level_start};
use wavekit_shared::tuning::THREADS;

use crate::wave::{self, Group};
use crate::{Item, Operator, arch, block};

/// Gives the block the next number from `counter`. The block must sync before it takes another.
///
/// A block that waits only for tiles with lower tickets waits only for blocks that have started, so it cannot hang.
///
/// # Safety
///
/// `counter` must be device memory that the launch uses for nothing else.
pub(in crate::grid) unsafe fn take_ticket(counter: *mut u32) -> u32 {
    let slot = block::shared!(u32);
    // SAFETY: one thread writes the slot before the barrier, and the caller vouches for the counter.
    unsafe {
        if block::thread() == 0 {
            slot.write(arch::global::fetch_add(counter, 1));
        }
        block::sync();
        arch::pin_uniform(slot.read())
    }
}

/// One tile's place in the tree.
#[derive(Clone, Copy)]
pub(in crate::grid) struct Link {
    nodes: *mut u64,
    /// The room for tiles.
    tiles: u32,
    /// The ticket of the row's first tile.
    first: u32,
    /// The tiles before this one in its row.
    number: u32,
}

impl Link {
    /// # Safety
    ///
    /// `memory` must have been zeroed for this launch and for so many `tiles`, with room for the words of what is passed.
    /// The `number` tickets before this one must be those of the same row.
    pub(in crate::grid) unsafe fn new(memory: *mut u8, tiles: u32, ticket: u32, number: u32) -> Self {
        Self { nodes: memory.wrapping_add(TICKET_BYTES).cast(), tiles, first: ticket - number, number }
    }

    /// Publishes the tile's `total`, and combines those of the earlier tiles if that is `wanted`.
    ///
    /// The block must sync before it calls this again.
    pub(in crate::grid) fn pass<T: Item>(self, total: T, operator: impl Operator<T>, wanted: bool) -> T {
        const { assert!(size_of::<T>() <= 16 && align_of::<T>() <= 16) };
        let sums = block::shared!([u128; LEVELS as usize]).cast::<T>();
        let leads = block::thread() == 0;
        if leads {
            self.publish(0, total);
        }
        // The highest level at which this tile is the last under a node.
        let closes = self.number.trailing_ones() / FAN_BITS;
        if self.number == 0 || (!wanted && closes == 0) {
            return operator.identity();
        }

        let mut level = arch::pin(block::thread()) / wave::SIZE;
        while level < LEVELS {
            let sum = self.earlier_siblings(level, wanted || level < closes, operator);
            // This node must not wait for the barrier, or each would wait for the one before it.
            if leads && level == 0 && closes > 0 {
                self.publish(1, operator.combine(sum, total));
            }
            if wave::lane() == 0 {
                // SAFETY: each level has one wave.
                unsafe { sums.add(level as usize).write(sum) }
            }
            level += THREADS / wave::SIZE;
        }
        block::sync();

        let mut before = operator.identity();
        for level in 0..LEVELS {
            // SAFETY: every level was written before the barrier.
            before = operator.combine(crate::item::in_registers(unsafe { sums.add(level as usize).read() }), before);
            if leads && (1..closes).contains(&level) {
                self.publish(level + 1, operator.combine(before, total));
            }
        }
        before
    }

    /// Waits for the siblings before this tile's ancestor at `level` and combines them, if they are `needed`.
    fn earlier_siblings<T: Item>(self, level: u32, needed: bool, operator: impl Operator<T>) -> T {
        let ancestor = self.number >> (level * FAN_BITS);
        let counts = needed && wave::lane() < ancestor % FAN;
        let last_tile = (((ancestor & !(FAN - 1)) + wave::lane() + 1) << (level * FAN_BITS)) - 1;
        let (mut sibling, mut waiting) = (operator.identity(), counts);
        while wave::any(waiting) {
            if waiting {
                (sibling, waiting) = self.peek(level, last_tile, sibling);
            }
        }
        Group::new(FAN).reduce(sibling, operator)
    }

    /// Each word has a flag of its own, so no fence has to order them.
    fn publish<T: Item>(self, level: u32, total: T) {
        let mut slot = self.node(level, self.number, total);
        let _ = total.map_words(|word| {
            // SAFETY: the node is in the tree, and all access to it is atomic.
            unsafe { arch::global::store(slot, arch::join(word, 1)) };
            slot = slot.wrapping_add(1);
            word
        });
    }

    /// A node, and whether any of it is still missing.
    fn peek<T: Item>(self, level: u32, last_tile: u32, like: T) -> (T, bool) {
        let (mut slot, mut missing) = (self.node(level, last_tile, like), false);
        let node = like.map_words(|_| {
            // SAFETY: the node is in the tree, and all access to it is atomic.
            let flagged: u64 = unsafe { arch::global::load(slot) };
            (slot, missing) = (slot.wrapping_add(1), missing | (flagged >> 32 == 0));
            flagged as u32
        });
        (node, missing)
    }

    /// The last tiles of two nodes are at least a node's tiles apart, in whichever rows they are.
    fn node<T: Item>(self, level: u32, last_tile: u32, like: T) -> *mut u64 {
        let node = level_start(level, self.tiles) + ((self.first + last_tile) >> (level * FAN_BITS)) as usize;
        self.nodes.wrapping_add(node * words(like))
    }
}

/// The words that an item moves as. The optimiser makes a constant of it.
pub(in crate::grid) fn words<T: Item>(item: T) -> usize {
    let mut count = 0;
    let _ = item.map_words(|word| {
        count += 1;
        word
    });
    count
}
