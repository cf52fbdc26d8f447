//! A column of segments, which may lie anywhere in the operand. All of a thread's slots belong to one segment.

use core::array;

use wavekit_shared::word::Word;

use super::{Column, Half, unblock};
use crate::block::io::operand::with_element;
use crate::block::io::run::Run;
use crate::block::io::stripe::Stripe;
use crate::block::rows::TileRows;
use crate::block::{self, Tile};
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
            let read = |item| self.elements.cast::<E>().add(run.clamped_index(in_wave(item))).read();
            let elements: [E; N] = if self.is_vacant { [E::ZERO; N] } else { array::from_fn(read) };
            (0..N).for_each(|item| striped(tile, item).write(0, half.of(elements[item])));
        }
    }

    unsafe fn store_as<E: Word, W: Word, const N: usize>(self, items: [W; N], tile: Tile<u32, N>) {
        // SAFETY: as above.
        unsafe {
            let (elements, run) = (unblock::<W, E, N>(items, tile, |item| striped(tile, item)), self.run::<N>());
            for item in 0..N {
                if let Some(index) = run.index(in_wave(item)) {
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
        with_element!(E: self.bytes, W => unsafe { self.load_as::<E, N>(half, tile) });
    }

    unsafe fn store<W: Word, const N: usize>(self, items: [W; N], tile: Tile<u32, N>) {
        // SAFETY: the type has the size of the column's elements.
        with_element!(E: self.bytes, W => unsafe { self.store_as::<E, W, N>(items, tile) });
    }
}

/// The tile from one of this lane's striped slots on.
fn striped<const N: usize>(tile: Tile<u32, N>, item: usize) -> Tile<u32, N> {
    let stripe = Stripe::<N>::new(block::thread(), 1);
    tile.offset(stripe.first).offset(stripe.step(item))
}

/// The number of that slot, among those of its wave.
fn in_wave(item: usize) -> u32 {
    item as u32 * wave::SIZE + wave::lane()
}
