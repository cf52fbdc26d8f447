//! Where one tile of a long row lies, and loading it with each wave striped over its own stretch.

use core::array;

use wavekit_shared::segments::LongTile;
use wavekit_shared::tuning::THREADS;
use wavekit_shared::word::Word;

use super::operand::Operand;
use crate::block::Arrangement;
use crate::{Item, arch, wave};

/// The keys of a tile, in a row of `row_len`.
#[derive(Clone, Copy)]
pub(crate) struct Extent<const N: usize> {
    pub(crate) origin: u64,
    pub(crate) row_len: u32,
    pub(crate) start: u32,
    pub(crate) len: u32,
    /// The slot of this thread's first item. Each wave has a stretch of the tile, striped over its lanes.
    first_slot: u32,
}

impl<const N: usize> Extent<N> {
    pub(crate) const TILE_LEN: u32 = THREADS * N as u32;

    pub(crate) fn new(tile: LongTile) -> Self {
        let start = tile.number * Self::TILE_LEN;
        let (len, first_slot) = ((tile.row_len - start).min(Self::TILE_LEN), Arrangement::WaveStriped.places::<N>().0);
        Self { origin: tile.origin, row_len: tile.row_len, start, len, first_slot }
    }

    /// The same, such that slots are computed from here on, and not kept in registers from earlier.
    pub(crate) fn pinned(self) -> Self {
        Self { first_slot: arch::pin(self.first_slot) % Self::TILE_LEN, ..self }
    }

    pub(crate) fn is_full(self) -> bool {
        self.len == Self::TILE_LEN
    }

    pub(crate) fn slot(self, index: usize) -> u32 {
        self.first_slot + index as u32 * wave::SIZE
    }

    /// Whether the slot of one of this thread's items has a key.
    pub(crate) fn holds(self, index: usize) -> bool {
        (index as i32 * wave::SIZE as i32) < self.len as i32 - self.first_slot as i32
    }

    /// This thread's elements of an operand, at the top of words. Slots beyond the end get the last.
    ///
    /// # Safety
    ///
    /// The operand must be readable, with elements no wider than `W`.
    pub(crate) unsafe fn load<W: Word + Item>(self, operand: Operand) -> [W; N] {
        let extent = self.pinned();
        // SAFETY: the slots are within the row.
        unsafe {
            if operand.bytes == W::BITS / 8 && self.is_full() {
                let own = operand.at(self.origin, self.start).cast::<W>().add(extent.first_slot as usize);
                // Without the hiding, LLVM would merge these loads with those below, and lose their constant offsets.
                let words: [W; N] = array::from_fn(|index| own.add(index * wave::SIZE as usize).read());
                return words.map_words(arch::hide);
            }
            operand.skip(self.start).gather(self.origin, array::from_fn(|index| extent.slot(index).min(self.len - 1)))
        }
    }
}
