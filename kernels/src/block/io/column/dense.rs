//! A column of short rows with no gaps between them, which moves in vectors whatever the rows' length.
//!
//! A wave copies its rows into the tile as they lie in memory, and each thread then picks out its own elements. For
//! example, 32 rows of 19 keys move as 152 vectors of 4, though most of the rows start within a vector. This needs a
//! tile with no padding, which is free of bank conflicts if each thread has an odd number of vectors.

use core::array;

use wavekit_shared::word::Word;

use super::{Column, Half};
use crate::block::io::operand::{Operand, with_element};
use crate::block::io::stripe::Stripe;
use crate::block::io::vector;
use crate::block::rows::TileRows;
use crate::block::{self, Tile};
use crate::{arch, wave};

/// The elements of a vector.
const V: usize = 4;

/// The elements have at most 32 bits. Each wave has a multiple of four whole rows, or else the operand's last rows, so
/// its first row starts a vector.
#[derive(Clone, Copy)]
pub(crate) struct Dense {
    start: *mut u8,
    bytes: u32,
    rows: TileRows,
}

impl Column for Dense {
    fn bytes(self) -> u32 {
        self.bytes
    }

    fn address(self, slot: u32) -> *const u8 {
        let (row, place) = self.rows.locate(slot);
        self.start.wrapping_add(((row * self.rows.len + place) * self.bytes) as usize)
    }

    unsafe fn load<W: Word, const N: usize>(self, _: Half, tile: Tile<u32, N>) {
        const { assert!(W::BITS == 32) };
        let part = Part::new(self, tile);
        // SAFETY: the caller vouches for the column and the tile, and the sync parts the wave's reading from its
        // writing.
        unsafe {
            part.fill();
            if self.rows.len != self.rows.row_slots() {
                let words = part.pick();
                wave::sync();
                tile.write_blocked(words);
            }
        }
    }

    unsafe fn load_unordered<const N: usize>(self, tile: Tile<u32, N>) -> [u32; N] {
        let part = Part::new(self, tile);
        // SAFETY: the caller vouches for the column and the tile.
        let words = unsafe {
            part.fill();
            part.pick()
        };
        wave::sync();
        words
    }

    unsafe fn store<W: Word, const N: usize>(self, items: [W; N], tile: Tile<u32, N>) {
        let part = Part::new(self, tile);
        // SAFETY: the type has the size of the column's elements, and the caller vouches for the rest.
        unsafe {
            let (words, rest) = part.close_up(items.map(Word::align));
            with_element!(E: self.bytes, u32 => part.drain::<E>(words.map(Word::align), rest.align()));
        }
    }
}

impl Dense {
    /// The block's part of the operand at `start`, which is aligned to 16 bytes. Its `stride` is the length of a row.
    pub(crate) fn new(start: *const u8, stride: u64, bytes: u32, rows: TileRows) -> Self {
        Self { start: Operand::new(start, stride, bytes).at(rows.first, 0), bytes, rows }
    }
}

/// A wave's part of a column, and of the tile.
#[derive(Clone, Copy)]
struct Part<const N: usize> {
    column: Dense,
    tile: Tile<u32, N>,
    lane: u32,
    /// The index of the wave's first element among the block's, and the number of the wave's elements.
    first: u32,
    len: u32,
}

impl<const N: usize> Part<N> {
    /// A thread's slots are four stretches of this length, each of which lies in one row.
    const STRETCH: usize = N / 4;

    fn new(column: Dense, tile: Tile<u32, N>) -> Self {
        // Were addresses computed once for all transfers, they would sit in registers throughout the sort.
        let (thread, rows) = (arch::pin(block::thread()), column.rows);
        let (wave, wave_slots) = (thread / wave::SIZE, wave::SIZE * N as u32);
        let wave_rows = rows.locate(wave_slots).0;
        let (first, len) =
            (wave * wave_rows * rows.len, rows.count.saturating_sub(wave * wave_rows).min(wave_rows) * rows.len);
        Self { column, tile: tile.offset(wave * wave_slots), lane: thread % wave::SIZE, first, len }
    }

    /// Where one of this lane's vectors starts.
    fn vector(self, index: usize) -> u32 {
        Stripe::<N>::new(self.lane, V as u32).in_wave(index)
    }

    /// This lane's element among those after the last whole vector. There is one only if it is below `len`.
    fn rest(self) -> u32 {
        self.len / V as u32 * V as u32 + self.lane
    }

    /// Copies the elements into the tile, as they lie, and syncs the wave.
    unsafe fn fill(self) {
        // SAFETY: the type has the size of the column's elements.
        with_element!(E: self.column.bytes, u32 => unsafe { self.fill_as::<E>() });
        wave::sync();
    }

    /// A row has at least `V` elements.
    unsafe fn fill_as<E: Word>(self) {
        let (Dense { start, rows, .. }, mut words) = (self.column, [0; N]);
        let (elements, last) = (start.cast::<E>(), (rows.count * rows.len / V as u32 - 1) * V as u32);
        // SAFETY: the vectors are aligned and among the block's elements, and the lanes share out the wave's slots.
        unsafe {
            for (index, words) in words.as_chunks_mut::<V>().0.iter_mut().enumerate() {
                // The slots beyond the wave's rows get real elements too, or they would widen the range of the keys.
                let at = (self.first + self.vector(index)).min(last);
                *words = vector::read::<E, V>(elements.add(at as usize)).map(Word::align);
            }
            for (item, word) in words.into_iter().enumerate() {
                self.tile.offset(self.vector(item / V)).write((item % V) as u32, word);
            }
            wave::sync();
            if self.rest() < self.len {
                self.tile.write(self.rest(), elements.add((self.first + self.rest()) as usize).read().align());
            }
        }
    }

    /// Where the elements for a stretch of this thread's slots start.
    fn stretch(self, index: usize) -> u32 {
        let (row, place) = self.column.rows.locate(self.lane * N as u32 + (index * Self::STRETCH) as u32);
        row * self.column.rows.len + place
    }

    /// Whether each thread's elements are consecutive and start a vector. Single words would then conflict in their
    /// banks.
    fn has_vectors(self) -> bool {
        let (len, pitch) = (self.column.rows.len, self.column.rows.row_slots());
        len == pitch || (len | pitch).is_multiple_of(V as u32)
    }

    /// This thread's blocked words, from a tile that has been filled.
    unsafe fn pick(self) -> [u32; N] {
        // SAFETY: no element is further into the tile than its slot.
        unsafe {
            if self.has_vectors() {
                // Without the hiding, LLVM would merge these loads with those below.
                return array::from_fn(|item| {
                    self.tile.offset(self.stretch(0) / V as u32 * V as u32).read(item as u32)
                })
                .map(arch::hide);
            }
            array::from_fn(|item| {
                self.tile.offset(self.stretch(item / Self::STRETCH)).read((item % Self::STRETCH) as u32)
            })
        }
    }

    /// Turns blocked words into those of this lane's vectors and of its [`rest`](Self::rest).
    unsafe fn close_up(self, words: [u32; N]) -> ([u32; N], u32) {
        let real = self.column.rows.before::<N>(self.column.rows.len);
        // SAFETY: each element has a slot of its own in the wave's part, which is read between two syncs.
        unsafe {
            if self.has_vectors() {
                let own = self.tile.offset(self.stretch(0) / V as u32 * V as u32);
                for (vector, words) in words.as_chunks::<V>().0.iter().enumerate() {
                    if real >> (V * vector) & 1 != 0 {
                        (0..V).for_each(|item| own.write((V * vector + item) as u32, words[item]));
                    }
                }
            } else {
                let stretches: [_; 4] = array::from_fn(|index| self.tile.offset(arch::hide(self.stretch(index))));
                for (item, word) in words.into_iter().enumerate() {
                    if real >> item & 1 != 0 {
                        stretches[item / Self::STRETCH].write((item % Self::STRETCH) as u32, word);
                    }
                }
            }
            wave::sync();
            let words = array::from_fn(|item| self.tile.offset(self.vector(item / V)).read((item % V) as u32));
            let rest = if self.rest() < self.len { self.tile.read(self.rest()) } else { 0 };
            wave::sync();
            (words, rest)
        }
    }

    /// Writes what [`close_up`](Self::close_up) gave.
    unsafe fn drain<E: Word>(self, elements: [E; N], rest: E) {
        let first = self.column.start.cast::<E>().wrapping_add(self.first as usize);
        // SAFETY: the vectors are aligned, and only the wave's elements are written.
        unsafe {
            let own = first.wrapping_add(self.vector(0) as usize);
            for (index, &vector) in elements.as_chunks::<V>().0.iter().enumerate() {
                if self.vector(index) + V as u32 <= self.len {
                    vector::write(own.add(index * V * wave::SIZE as usize), vector);
                }
            }
            if self.rest() < self.len {
                first.add(self.rest() as usize).write(rest);
            }
        }
    }
}
