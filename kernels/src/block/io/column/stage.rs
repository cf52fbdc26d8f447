//! Gathering a block's operands in sorted order, by staging them in its tile.
//!
//! An operand is loaded into the tile with coalesced accesses, and each thread then reads the slots that it wants. For
//! example, a thread whose sorted positions are `[7, 2]` reads slots 7 and 2 of its row.

use core::array;

use wavekit_shared::word::Word;

use super::{Column, Half};
use crate::block::rows::TileRows;
use crate::block::{self, Tile};

/// A tile with `N` slots a thread, and the keys that it may still hold.
///
/// A *position* counts slots from the start of a *scope*: a row, or a thread's slots if those are more.
pub(crate) struct Stage<C, const N: usize> {
    tile: Tile<u32, N>,
    keys: C,
    holds_keys: bool,
    rows: TileRows,
}

impl<C: Column, const N: usize> Stage<C, N> {
    /// # Safety
    ///
    /// `keys` must be readable, and nothing but [`lend`](Self::lend) may lead to other use of the tile.
    pub(crate) unsafe fn new(tile: Tile<u32, N>, keys: C, rows: TileRows) -> Self {
        Self { tile, keys, holds_keys: false, rows }
    }

    pub(crate) fn last_position(&self) -> u32 {
        self.rows.row_slots().max(N as u32) - 1
    }

    pub(crate) fn position_bits(&self) -> u32 {
        u32::BITS - self.last_position().leading_zeros()
    }

    pub(crate) fn position_mask(&self) -> u32 {
        u32::MAX >> self.last_position().leading_zeros()
    }

    /// This thread's keys, as they lie in memory.
    pub(crate) fn keys<W: Word>(&mut self) -> [W; N] {
        let tile = self.tile;
        // SAFETY: the thread's own slots are in the tile, which `halves` has filled.
        self.halves(None, || unsafe { tile.read_blocked(block::thread()) })
    }

    /// This thread's keys, read from the tile with no code for loading them.
    ///
    /// # Safety
    ///
    /// They must be at most 32 bits wide, and the tile must not have been used since [`keys`](Self::keys).
    pub(crate) unsafe fn keys_again(&self) -> [u32; N] {
        // SAFETY: the caller vouches that the tile holds the keys.
        unsafe { self.tile.read_blocked(block::thread()) }
    }

    /// The key in a slot of this thread's row, read from device memory.
    ///
    /// # Safety
    ///
    /// The slot must not be padding.
    pub(crate) unsafe fn key<W: Word>(&self, slot: u32) -> W {
        // SAFETY: the caller vouches for the slot, and `new`'s for the keys.
        unsafe { self.keys.element(slot) }
    }

    /// The keys at these positions.
    pub(crate) fn gather_keys<W: Word>(&mut self, order: [u32; N]) -> [W; N] {
        self.halves(None, self.reader(order))
    }

    /// The elements of `column` at these positions.
    ///
    /// # Safety
    ///
    /// The column must be readable.
    pub(crate) unsafe fn gather<W: Word>(&mut self, column: C, order: [u32; N]) -> [W; N] {
        self.halves(Some(column), self.reader(order))
    }

    /// Swaps each blocked word that has a bit in `pairs` with the next, if `precedes` holds for their keys in reverse.
    ///
    /// This reads single keys from device memory, so it suits only a few pairs.
    ///
    /// # Safety
    ///
    /// The pairs must not overlap, and each must hold positions of two keys of its own row.
    pub(crate) unsafe fn order_pairs<W: Word>(
        &mut self,
        words: &mut [u32; N],
        mut pairs: u32,
        precedes: impl Fn(W, W) -> bool,
    ) {
        let (tile, first, mask) = (self.clear(), block::thread() * N as u32, self.position_mask());
        // SAFETY: between the barriers each slot belongs to one pair at most, and the caller vouches for the keys.
        unsafe {
            tile.write_blocked(*words);
            block::sync();
            while pairs != 0 {
                let slot = first + pairs.trailing_zeros();
                let (a, b) = (tile.read(slot), tile.read(slot + 1));
                let key = |word: u32| self.keys.element(self.scope_start() + (word & mask));
                if precedes(key(b), key(a)) {
                    tile.write(slot, b);
                    tile.write(slot + 1, a);
                }
                pairs &= pairs - 1;
            }
            block::sync();
            *words = tile.read_blocked(block::thread());
        }
    }

    /// The entries of the block's `order` at the positions in `moves`.
    pub(crate) fn permute(&mut self, order: [u32; N], moves: [u32; N]) -> [u32; N] {
        // SAFETY: each thread writes its own slots, between two barriers.
        unsafe { self.clear().write_blocked(order) };
        block::sync();
        self.reader(moves)()
    }

    /// # Safety
    ///
    /// The column must be writable, and the block must have read all that it needs of it.
    pub(crate) unsafe fn store<W: Word>(&mut self, column: C, items: [W; N]) {
        // SAFETY: the tile is free, and the caller vouches for the column.
        unsafe { column.store(items, self.clear()) }
    }

    /// Lends the tile to work that overwrites it if `is_used`, and else leaves it alone. The block must sync before it does.
    pub(crate) fn lend(&mut self, is_used: bool) -> Tile<u32, N> {
        self.holds_keys &= !is_used;
        self.tile
    }

    /// The first slot of this thread's scope. A thread after the block's last row gets an earlier scope, as its own
    /// would end beyond the tile.
    fn scope_start(&self) -> u32 {
        let first_thread = block::thread() - self.rows.own_place::<N>() / N as u32;
        first_thread.min(block::threads() - 1 - self.last_position() / N as u32) * N as u32
    }

    /// Waits until no thread needs what is in the tile.
    fn clear(&mut self) -> Tile<u32, N> {
        self.holds_keys = false;
        block::sync();
        self.tile
    }

    /// A function that reads these positions, for when the tile has been filled.
    fn reader(&self, positions: [u32; N]) -> impl Fn() -> [u32; N] + use<C, N> {
        let (tile, scope) = (self.tile, self.scope_start());
        // The tile's padding adds up only from the start of a line of words.
        let (tile, first) = if N.is_multiple_of(32) { (tile.offset(scope), 0) } else { (tile, scope) };
        // SAFETY: positions lie in their scope.
        move || positions.map(|position| unsafe { tile.at(first + position).read(0) })
    }

    /// Brings each half of a column, or else of the keys, into the tile in turn, and joins what `read` takes from
    /// there.
    fn halves<W: Word>(&mut self, other: Option<C>, read: impl Fn() -> [u32; N]) -> [W; N] {
        let column = other.unwrap_or(self.keys);
        let fill = |stage: &mut Self, half| {
            // SAFETY: the tile is free, and callers vouch for the column.
            unsafe { column.load::<W, N>(half, stage.clear()) };
            block::sync();
        };
        if other.is_some() || !self.holds_keys {
            fill(self, Half::High);
        }
        let (high, mut low) = (read(), [0; N]);
        if column.is_wide::<W>() {
            fill(self, Half::Low);
            low = read();
        }
        self.holds_keys = other.is_none() && !column.is_wide::<W>();
        array::from_fn(|index| Half::join(high[index], low[index]))
    }
}
