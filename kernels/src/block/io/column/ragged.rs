//! A column of segments, which may lie anywhere in the operand. All of a thread's slots belong to one segment.

use core::array;

use wavekit_shared::word::Word;

use super::{Column, Half, unblock};
use crate::block::Tile;
use crate::block::io::run::Run;
use crate::block::rows::TileRows;
use crate::{Item, arch, wave};

#[derive(Clone, Copy)]
pub(crate) struct Ragged {
    elements: *mut u8,
    bytes: u32,
    /// The index of the first element of this thread's segment.
    start: u64,
    /// Whether the wave has no element, not even one to copy into its padding.
    is_vacant: bool,
    rows: TileRows,
}

impl Ragged {
    /// `start` must be `None` in every lane of a wave or in none, and only where the segments are empty.
    pub(crate) fn new(elements: *const u8, bytes: u32, start: Option<u64>, rows: TileRows) -> Self {
        Self { elements: elements.cast_mut(), bytes, start: start.unwrap_or(0), is_vacant: start.is_none(), rows }
    }

    fn run<const N: usize>(self) -> Run<N> {
        // Were addresses computed once for all transfers, they would sit in registers throughout the sort.
        let run = Run::<N>::in_row(self.start, self.rows.len, self.rows.own_place::<N>());
        Run { first: run.first.map_words(arch::pin), len: arch::pin(run.len) }
    }

    unsafe fn load_as<E: Word, const N: usize>(self, half: Half, tile: Tile<u32, N>) {
        let run = self.run::<N>();
        // SAFETY: the caller vouches for the segments, and the lanes' stripes share out the wave's part of the tile.
        unsafe {
            let read = |item| self.elements.cast::<E>().add(run.clamped_index(stripe(item))).read();
            let elements: [E; N] = if self.is_vacant { [E::ZERO; N] } else { array::from_fn(read) };
            (0..N).for_each(|item| tile.wave_stripe(1, item).write(0, half.of(elements[item])));
        }
    }

    unsafe fn store_as<E: Word, W: Word, const N: usize>(self, items: [W; N], tile: Tile<u32, N>) {
        // SAFETY: as above.
        unsafe {
            let (elements, run) = (unblock::<W, E, N>(items, tile, |item| tile.wave_stripe(1, item)), self.run::<N>());
            for item in 0..N {
                if let Some(index) = run.index(stripe(item)) {
                    self.elements.cast::<E>().add(index).write(elements[item]);
                }
            }
        }
    }
}

impl Column for Ragged {
    fn bytes(self) -> u32 {
        self.bytes
    }

    fn address(self, slot: u32) -> *const u8 {
        self.elements.wrapping_add((self.start + u64::from(self.rows.locate(slot).1)) as usize * self.bytes as usize)
    }

    unsafe fn load<W: Word, const N: usize>(self, half: Half, tile: Tile<u32, N>) {
        // SAFETY: the type has the size of the column's elements.
        unsafe {
            match self.bytes {
                _ if self.is_wide::<W>() => self.load_as::<u64, N>(half, tile),
                1 => self.load_as::<u8, N>(half, tile),
                2 => self.load_as::<u16, N>(half, tile),
                _ => self.load_as::<u32, N>(half, tile),
            }
        }
    }

    unsafe fn store<W: Word, const N: usize>(self, items: [W; N], tile: Tile<u32, N>) {
        // SAFETY: the type has the size of the column's elements.
        unsafe {
            match self.bytes {
                _ if self.is_wide::<W>() => self.store_as::<u64, W, N>(items, tile),
                1 => self.store_as::<u8, W, N>(items, tile),
                2 => self.store_as::<u16, W, N>(items, tile),
                _ => self.store_as::<u32, W, N>(items, tile),
            }
        }
    }
}

/// One of this lane's striped slots, among those of its wave.
fn stripe(item: usize) -> u32 {
    item as u32 * wave::SIZE + wave::lane()
}
