//! Loading and storing the keys of one row, whose width is known only at run time.

use core::array;

use wavekit_shared::codec::{Codec, Format};
use wavekit_shared::word::Word;

use super::operand::with_element;
use super::vector;
use crate::arch;
use crate::block::ordinal::Ordinal;
use crate::block::team::{VECTOR, pad};

/// A row of keys in device memory. Each is loaded into the top bits of a 32-bit word, or into a 64-bit word if it is
/// that wide.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    start: *mut u8,
    pub(crate) len: u32,
    pub(crate) format: Format,
    /// Whether the row is made of whole, aligned vectors.
    vectors: bool,
}

impl Row {
    /// The `len` keys from element `offset` on.
    ///
    /// # Safety
    ///
    /// The keys must stay valid for as long as the row is used, and an empty row must not be loaded from.
    pub(crate) unsafe fn new(keys: *const u8, offset: u64, len: u32, format: Format) -> Self {
        let start = keys.cast_mut().wrapping_add((offset * u64::from(format.bytes())) as usize);
        let alignment = (format.bytes() * VECTOR as u32).min(16);
        let vectors = (start.addr() as u32 & (alignment - 1)) | (len % VECTOR as u32) == 0;
        Self { start, len, format, vectors }
    }

    /// One of the rows of `len` that start `stride` apart, cut to its entry in `lengths` unless that is null.
    ///
    /// # Safety
    ///
    /// As [`new`](Self::new), and any `lengths` must have an element for the row.
    pub(crate) unsafe fn among(
        keys: *const u8,
        stride: u64,
        lengths: *const u32,
        row: u32,
        len: u32,
        format: Format,
    ) -> Self {
        // SAFETY: the caller vouches for the keys and the length.
        unsafe {
            let limit = if lengths.is_null() { len } else { lengths.add(row as usize).read() };
            Self::new(keys, u64::from(row) * stride, len, format).limited(limit)
        }
    }

    /// The same row, cut short if it is longer than `len`.
    pub(crate) fn limited(self, len: u32) -> Self {
        Self { len: self.len.min(len), ..self }
    }

    /// The same row, where vectors may start afresh after every `len` keys.
    pub(crate) fn in_pieces(self, len: u32) -> Self {
        Self { vectors: self.vectors && len.is_multiple_of(VECTOR as u32), ..self }
    }

    /// The keys at `indices`. An index beyond the row, such as [`NONE`](crate::block::ordinal::NONE), gives zero.
    pub(crate) fn gather<W: Ordinal, const N: usize>(self, indices: [u32; N]) -> [W; N] {
        with_element!(E: key of self.format.bytes(), W => indices.map(|index| {
            // SAFETY: the index is in the row.
            if index < self.len { unsafe { self.at::<E>(index).read() }.align() } else { W::ZERO }
        }))
    }

    /// The same as [`gather`](Self::gather), with no branch.
    ///
    /// # Safety
    ///
    /// Every index must be in the row.
    pub(crate) unsafe fn gather_within<W: Ordinal, const N: usize>(self, indices: [u32; N]) -> [W; N] {
        // SAFETY: the caller vouches for the indices.
        with_element!(E: key of self.format.bytes(), W => indices.map(|index| unsafe { self.at::<E>(index).read() }.align()))
    }

    /// Writes each key whose index is in the row.
    ///
    /// # Safety
    ///
    /// The row must be writable, and no other thread may use those places.
    pub(crate) unsafe fn scatter<W: Ordinal, const N: usize>(self, indices: [u32; N], keys: [W; N]) {
        with_element!(E: key of self.format.bytes(), W => for item in 0..N {
            if indices[item] < self.len {
                // SAFETY: the index is in the row.
                unsafe { self.at::<E>(indices[item]).write(keys[item].align()) }
            }
        });
    }

    /// Loads the vectors that begin at `starts`. Each start is a whole number of vectors into its piece of the row, or
    /// is `NONE`.
    ///
    /// What lies beyond the row's end is replaced by other keys. That needs no branch, so all loads are in flight
    /// together.
    pub(crate) fn load<W: Ordinal, const V: usize, const N: usize>(self, starts: [u32; V]) -> [W; N] {
        self.load_with(starts, |_, key| key)
    }

    /// Maps each key that [`load`](Self::load) gives, with its number, so that it need not wait in a register for the
    /// rest.
    pub(crate) fn load_with<W: Ordinal, T, const V: usize, const N: usize>(
        self,
        starts: [u32; V],
        map: impl Fn(usize, W) -> T,
    ) -> [T; N] {
        const { assert!(N == V * VECTOR) };
        with_element!(E: key of self.format.bytes(), W => if self.vectors {
            let starts = starts.map(|start| start.min(self.last() & !(VECTOR as u32 - 1)));
            // SAFETY: each vector is aligned, and lies in the row as it was before any limit.
            let vectors = starts.map(|start| unsafe { vector::read::<E, VECTOR>(self.at(start)) });
            array::from_fn(|item| map(item, vectors[item / VECTOR][item % VECTOR].align()))
        } else {
            let index = |item: usize| starts[item / VECTOR].wrapping_add((item % VECTOR) as u32).min(self.last());
            // SAFETY: each index is in the row, or zero.
            array::from_fn(|item| map(item, unsafe { self.at::<E>(index(item)).read() }.align()))
        })
    }

    /// The same as [`load`](Self::load), in fewer instructions.
    ///
    /// # Safety
    ///
    /// The vectors must lie wholly within the row.
    pub(crate) unsafe fn load_within<W: Ordinal, const V: usize, const N: usize>(self, starts: [u32; V]) -> [W; N] {
        if self.vectors {
            // SAFETY: the caller vouches for the vectors, and the row is aligned.
            return unsafe { self.load_aligned(starts) };
        }
        let keys: [W; N] = with_element!(E: key of self.format.bytes(), W => array::from_fn(|item| {
            // SAFETY: the caller vouches for the vectors.
            unsafe { self.at::<E>(starts[item / VECTOR]).add(item % VECTOR).read() }.align()
        }));
        // Without the hiding, LLVM would merge these loads with those of whole vectors, which would lose their alignment.
        keys.map(|key| key.map_words(arch::hide))
    }

    /// Whether the row is made of whole, aligned vectors.
    pub(crate) fn is_aligned(self) -> bool {
        self.vectors
    }

    /// The same as [`load_within`](Self::load_within), with no code for rows that are not aligned.
    ///
    /// # Safety
    ///
    /// The vectors must lie wholly within the row, which must be [aligned](Self::is_aligned).
    pub(crate) unsafe fn load_aligned<W: Ordinal, const V: usize, const N: usize>(self, starts: [u32; V]) -> [W; N] {
        with_element!(E: key of self.format.bytes(), W => {
            // SAFETY: the caller vouches for the vectors and their alignment.
            let vectors = starts.map(|start| unsafe { vector::read::<E, VECTOR>(self.at(start)) });
            array::from_fn(|item| vectors[item / VECTOR][item % VECTOR].align())
        })
    }

    /// A bit for each key that [`load`](Self::load) gives, set if it is in the row.
    pub(crate) fn present<const V: usize>(self, starts: [u32; V]) -> u32 {
        if self.len >= VECTOR as u32
            && starts.iter().fold(0, |last, &start| start.max(last)) <= self.len - VECTOR as u32
        {
            return u32::MAX;
        }
        let bits = |vector: usize| (1 << self.len.saturating_sub(starts[vector]).min(VECTOR as u32)) - 1;
        (0..V).fold(0, |present, vector| present | bits(vector) << (vector * VECTOR))
    }

    /// The ordinals of the keys that [`load`](Self::load) gives, and which are present. The others get the last
    /// ordinal.
    pub(crate) fn ordinals<W: Ordinal, const V: usize, const N: usize>(self, starts: [u32; V]) -> ([W; N], u32) {
        let (mut ordinals, present) = (self.ordinal(self.load(starts)), self.present(starts));
        pad(&mut ordinals, present, W::MAX);
        (ordinals, present)
    }

    /// The ordinals of keys from this row.
    pub(crate) fn ordinal<W: Ordinal, const N: usize>(self, keys: [W; N]) -> [W; N] {
        let codec = Codec::new(self.format);
        keys.map(|key| codec.ordinal_by_choice(key))
    }

    /// The number of low bits that are the same in all ordinals, because the keys are narrower than `W`.
    pub(crate) fn idle_bits<W: Ordinal>(self) -> u32 {
        W::BITS - self.format.bits()
    }

    /// The greatest word up to `bound` whose idle bits are those of an ordinal. If there is none, a word that no key's
    /// ordinal is below.
    pub(crate) fn ordinal_up_to<W: Ordinal>(self, bound: W) -> W {
        let excess = bound.wrapping_sub(self.ordinal([W::ZERO])[0]) & !(W::MAX << self.idle_bits::<W>());
        bound.wrapping_sub(excess.min(bound))
    }

    fn last(self) -> u32 {
        self.len.saturating_sub(1)
    }

    fn at<E>(self, index: u32) -> *mut E {
        self.start.cast::<E>().wrapping_add(index as usize)
    }
}

/// The starts of a thread's vectors, where `threads` take turns from `first` on.
pub(crate) fn striped<const V: usize>(first: u32, thread: u32, threads: u32) -> [u32; V] {
    array::from_fn(|vector| first + (vector as u32 * threads + thread) * VECTOR as u32)
}
