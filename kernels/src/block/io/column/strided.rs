//! A column of equal rows, which start a stride apart.

use wavekit_shared::word::Word;

use super::{Column, Half, load_blocked, unblock};
use crate::arch;
use crate::block::io::operand::{Operand, with_element};
use crate::block::io::stripe::Stripe;
use crate::block::io::vector;
use crate::block::pitch::locate;
use crate::block::rows::TileRows;
use crate::block::{self, Tile};

/// The block's rows span less than 4 GiB, so offsets have 32 bits.
#[derive(Clone, Copy)]
pub(crate) struct Strided {
    start: *mut u8,
    bytes: u32,
    /// The elements from one row to the next.
    stride: u32,
    rows: TileRows,
}

/// Work on a column, written once for every type and number of elements that a lane may move at a time.
trait Transfer {
    /// `FULL` is [`Strided::is_full`].
    unsafe fn run<E: Word, const V: usize, const FULL: bool>(self, column: Strided);
}

impl Column for Strided {
    fn bytes(self) -> u32 {
        self.bytes
    }

    fn address(self, slot: u32) -> *const u8 {
        let (row, place) = self.rows.locate(slot);
        self.start.wrapping_add(((row * self.stride + place) * self.bytes) as usize)
    }

    unsafe fn load<W: Word, const N: usize>(self, half: Half, tile: Tile<u32, N>) {
        // SAFETY: the caller vouches for the column and the tile.
        unsafe { self.transfer::<W, N>(Load { half, tile }) }
    }

    unsafe fn load_unordered<const N: usize>(self, tile: Tile<u32, N>) -> [u32; N] {
        // SAFETY: the type has the size of the column's elements, and the caller vouches for the column.
        let words = unsafe {
            match self.bytes {
                4 => self.load_lines::<u32, 4, N>(),
                2 => self.load_lines::<u16, 8, N>(),
                _ => None,
            }
        };
        if let Some(words) = words {
            return words;
        }
        // SAFETY: the caller's promises are the same.
        unsafe { load_blocked(self, tile) }
    }

    unsafe fn store<W: Word, const N: usize>(self, items: [W; N], tile: Tile<u32, N>) {
        // SAFETY: the caller vouches for the column and the tile.
        unsafe { self.transfer::<W, N>(Store { items, tile }) }
    }
}

impl Strided {
    /// The block's part of the operand at `start`.
    pub(crate) fn new(start: *const u8, stride: u64, bytes: u32, rows: TileRows) -> Self {
        let start = Operand::new(start, stride, bytes).at(rows.first, rows.skipped);
        // The stride of a lone row means nothing, and should not keep it from the fastest path.
        Self { start, bytes, stride: if rows.count == 1 { rows.len } else { stride as u32 }, rows }
    }

    /// Loads vectors of `V` elements straight into registers, if the rows fill the tile and eight lanes share each row.
    /// Those lanes read a whole cache line together.
    unsafe fn load_lines<E: Word, const V: usize, const N: usize>(self) -> Option<[u32; N]> {
        const LANES: u32 = 8;
        if !(self.is_full::<N>() && self.has_vectors::<E, V>() && self.rows.len.is_multiple_of(LANES * N as u32)) {
            return None;
        }
        let first = (block::thread() & !(LANES - 1)) * (N / V) as u32 + block::thread() % LANES;
        let vectors = self.start.cast::<[E; V]>().wrapping_add(first as usize);
        let mut words = [0; N];
        for (index, words) in words.as_chunks_mut::<V>().0.iter_mut().enumerate() {
            // SAFETY: the lanes share out the elements of their own slots, which are aligned.
            *words = unsafe { vector::read::<E, V>(vectors.add(index * LANES as usize).cast()) }.map(Word::align);
        }
        // Without the hiding, LLVM would merge these loads with those from the tile, into slower loads that can reach
        // either memory.
        Some(words.map(arch::hide))
    }

    unsafe fn transfer<W: Word, const N: usize>(self, transfer: impl Transfer) {
        let column = Self { rows: self.rows.pinned(), ..self };
        // SAFETY: the type has the size of the column's elements.
        with_element!(E: self.bytes, W => unsafe {
            column.widest::<E, { if size_of::<E>() == 8 { 2 } else { 4 } }, N>(transfer);
        });
    }

    /// Runs a transfer in vectors of `V` elements if it can, and otherwise an element at a time.
    unsafe fn widest<E: Word, const V: usize, const N: usize>(self, transfer: impl Transfer) {
        // SAFETY: the conditions were just checked.
        unsafe {
            match (self.has_vectors::<E, V>(), self.is_full::<N>()) {
                (true, true) => transfer.run::<E, V, true>(self),
                (true, false) => transfer.run::<E, V, false>(self),
                (false, _) => transfer.run::<E, 1, false>(self),
            }
        }
    }

    /// Whether vectors of `V` elements are aligned, and never straddle the end of a row.
    fn has_vectors<E, const V: usize>(self) -> bool {
        vector::is_aligned::<E, V>(self.start.cast())
            && (self.rows.len | self.stride | self.rows.row_slots()).is_multiple_of(V as u32)
    }

    /// Whether the rows fill the tile, with no padding there and no gaps in memory.
    fn is_full<const N: usize>(self) -> bool {
        self.stride == self.rows.len && self.rows.count * self.rows.len == block::threads() * N as u32
    }

    /// The offset, in [`unit`]s, of the last vector of the block's rows.
    fn last_offset<E, const V: usize>(self) -> u32 {
        ((self.rows.count - 1) * self.stride + self.rows.len - V as u32) * (size_of::<E>() / unit::<E>()) as u32
    }

    /// The offset of one of a lane's vectors. If the vector's slots are padding, the offset may be anything.
    fn offset<E, const N: usize>(self, stripe: Stripe<N>, vector: usize) -> u32 {
        let (pitch, scale) = (self.rows.pitch, (size_of::<E>() / unit::<E>()) as u32);
        let row = (self.rows_before(stripe, vector) >> 32) as u32;
        let gap = self.stride.wrapping_sub(pitch.slots).wrapping_mul(scale);
        let offset = row.wrapping_mul(gap).wrapping_add(stripe.first * scale);
        arch::hide(offset).wrapping_add(stripe.step(vector) * scale)
    }

    /// The [rows](wavekit_shared::pitch::Pitch::rows) before one of a lane's vectors.
    fn rows_before<const N: usize>(self, stripe: Stripe<N>, vector: usize) -> u64 {
        let (pitch, first) = (self.rows.pitch, stripe.first);
        arch::join(pitch.rows(first) as u32, locate(pitch, first).0) + pitch.rows(stripe.step(vector))
    }

    /// Whether the slots of one of a lane's vectors hold elements, and not padding.
    fn is_occupied<const N: usize>(self, stripe: Stripe<N>, vector: usize) -> bool {
        let TileRows { pitch, count, len, .. } = self.rows;
        let in_rows = arch::hide((count * pitch.slots).saturating_sub(stripe.first));
        (stripe.step(vector) < in_rows) & (self.rows_before(stripe, vector) as u32 <= pitch.last_fraction(len))
    }
}

/// The bytes that an offset counts in. A spare multiplier scales one and adds it to an address in a single instruction.
const fn unit<E>() -> usize {
    if arch::HAS_IDLE_MULTIPLIER { size_of::<E>() } else { 1 }
}

/// The slots that this lane moves, in vectors of `V`.
fn own_stripe<const V: usize, const N: usize>() -> Stripe<N> {
    // Were addresses computed once for all transfers, they would sit in registers throughout the sort.
    Stripe::new(arch::pin(block::thread()) % 1024, V as u32)
}

/// The offset in bytes of a vector, in a full column, which is laid out as the tile is.
fn full_offset<E, const N: usize>(stripe: Stripe<N>, vector: usize) -> usize {
    (stripe.first as usize + stripe.step(vector) as usize) * size_of::<E>()
}

struct Load<const N: usize> {
    half: Half,
    tile: Tile<u32, N>,
}

impl<const N: usize> Transfer for Load<N> {
    unsafe fn run<E: Word, const V: usize, const FULL: bool>(self, column: Strided) {
        let (stripe, last) = (own_stripe::<V, N>(), column.last_offset::<E, V>());
        let mut words = [0; N];
        for (index, words) in words.as_chunks_mut::<V>().0.iter_mut().enumerate() {
            // Clamping needs no branch, so all the loads are in flight together.
            let clamped = column.offset::<E, N>(stripe, index).min(last);
            let offset = if FULL { full_offset::<E, N>(stripe, index) } else { clamped as usize * unit::<E>() };
            // SAFETY: the vector is aligned, and lies between the first element of the block's rows and the last.
            let vector = unsafe { vector::read::<E, V>(column.start.add(offset).cast()) };
            *words = vector.map(|element| self.half.of(element));
        }
        for (item, word) in words.into_iter().enumerate() {
            // SAFETY: the lanes' stripes share out the wave's part of the tile.
            unsafe { self.tile.offset(stripe.first).write(stripe.offset(item), word) }
        }
    }
}

struct Store<W, const N: usize> {
    items: [W; N],
    tile: Tile<u32, N>,
}

impl<W: Word, const N: usize> Transfer for Store<W, N> {
    unsafe fn run<E: Word, const V: usize, const FULL: bool>(self, column: Strided) {
        let stripe = own_stripe::<V, N>();
        let slot = |item| self.tile.offset(stripe.first).offset(stripe.offset(item));
        // SAFETY: the lanes' stripes share out the wave's part of the tile.
        let elements: [E; N] = unsafe { unblock(self.items, self.tile, slot) };

        for (index, &vector) in elements.as_chunks::<V>().0.iter().enumerate() {
            let offset = column.offset::<E, N>(stripe, index);
            let offset = if FULL { full_offset::<E, N>(stripe, index) } else { offset as usize * unit::<E>() };
            if FULL || column.is_occupied(stripe, index) {
                // SAFETY: the vector is aligned, and lies within one of the block's rows.
                unsafe { vector::write(column.start.add(offset).cast(), vector) }
            }
        }
    }
}
