//! Deterministic look-back: passing totals between the tiles of a row in one pass, in an order that timing cannot
//! change.
//!
//! Decoupled look-back walks over earlier tiles until it finds a finished prefix, so the grouping of a float sum
//! depends on timing. Here the tiles are the leaves of a fixed tree, the *chain*, with 32 children to a node. Each tile
//! publishes its total, and the last tile under a node publishes the node's total. A tile's prefix is then the earlier
//! siblings of its ancestors, which takes one load in each lane at each level, all at once. So no block's delay is
//! handed down the row, and a float result is the same in every run.
//!
//! For example, tile 70 adds up the two nodes for tiles 0 to 31 and 32 to 63, and then the six tiles 64 to 69.

use wavekit_shared::lookback::{FAN, FAN_BITS, LEVELS, TICKET_BYTES, level_start};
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
    /// The number of tiles that the tree has room for.
    tiles: u32,
    /// The ticket of the row's first tile.
    first: u32,
    /// The tiles before this one in its row.
    number: u32,
}

impl Link {
    /// # Safety
    ///
    /// `memory` must have been zeroed for this launch and for this many `tiles`, with room for the words of what is
    /// passed. The `number` tickets before this one must be those of the same row.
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
            // This node is published before the barrier. Otherwise each node of level 1 would wait for the node before
            // it.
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

    /// Publishes the total of the node at `level` that this tile ends. Each word has a flag of its own, so no fence has
    /// to order the words.
    fn publish<T: Item>(self, level: u32, total: T) {
        let mut slot = self.node(level, self.number, total);
        let _ = total.map_words(|word| {
            // SAFETY: the node is in the tree, and all access to it is atomic.
            unsafe { arch::global::store(slot, arch::join(word, 1)) };
            slot = slot.wrapping_add(1);
            word
        });
    }

    /// Reads the node at `level` that ends with `last_tile`. Also returns whether any of its words is still
    /// unpublished.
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

    /// The address of a node. The last tiles of two nodes of one level are at least a node's width apart, even in
    /// different rows, so no two nodes share an address.
    fn node<T: Item>(self, level: u32, last_tile: u32, like: T) -> *mut u64 {
        let node = level_start(level, self.tiles) + ((self.first + last_tile) >> (level * FAN_BITS)) as usize;
        self.nodes.wrapping_add(node * words(like))
    }
}

/// The number of words that an item moves as. The optimiser reduces this to a constant.
pub(in crate::grid) fn words<T: Item>(item: T) -> usize {
    let mut count = 0;
    let _ = item.map_words(|word| {
        count += 1;
        word
    });
    count
}
