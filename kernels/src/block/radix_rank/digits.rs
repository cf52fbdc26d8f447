//! Taking digits from keys, and packing a thread's digits or ranks into few registers.

use core::array;

use wavekit_shared::codec::{Codec, Format};
use wavekit_shared::word::Word;

use crate::{Item, arch};

/// The bits of keys that the sort goes by.
#[derive(Clone, Copy)]
pub(crate) struct SortBits<W> {
    format: Format,
    /// The bits that give an ordinal its direction, and an integer its sign. They are flipped last, four digits at a
    /// time.
    flip: W,
    mask: W,
}

impl<W: Word + Item> SortBits<W> {
    /// `mask` has a key's bits at its top.
    pub(crate) fn new(format: Format, mask: u64) -> Self {
        let zero = |format| Codec::<W>::new(format).ordinal(W::ZERO);
        let flip = if format.is_float() { zero(format) ^ zero(format.ascending()) } else { zero(format) };
        Self { format, flip, mask: W::from_top(mask) }
    }

    pub(crate) fn ordinals<const N: usize>(self, keys: [W; N]) -> [W; N] {
        self.unflipped(keys, |ordinals| ordinals).map(|ordinal| (ordinal ^ self.flip) & self.mask)
    }

    /// The digits that start at bit `shift` of the keys' ordinals.
    pub(crate) fn digits<const N: usize>(self, keys: [W; N], shift: u32) -> Digits<N> {
        let digits = self.unflipped(keys, |ordinals| Digits::from_fn(|index| bits_from(ordinals[index], shift)));
        let [flip, mask] = [self.flip, self.mask].map(|word| arch::pick_bytes(bits_from(word, shift), 0, [0; 4]));
        Fields(digits.0.map(|word| (word ^ flip) & mask))
    }

    fn unflipped<R, const N: usize>(self, keys: [W; N], finish: impl Fn([W; N]) -> R) -> R {
        if !self.format.is_float() {
            return finish(keys);
        }
        // The pin keeps this work inside the branch, so that integer keys do not pay for it.
        let codec = Codec::<W>::new(self.format.ascending());
        finish(keys.map(|key| codec.ordinal(key.map_words(arch::pin))))
    }
}

/// The 32 bits of a word from bit `shift` up.
pub(crate) fn bits_from<W: Word>(word: W, shift: u32) -> u32 {
    ((word >> shift).to_top() >> (u64::BITS - W::BITS)) as u32
}

/// A field of `BYTES` bytes for each of a thread's `N` items, packed into the first words of the array.
#[derive(Clone, Copy)]
pub(crate) struct Fields<const BYTES: usize, const N: usize>([u32; N]);

pub(crate) type Digits<const N: usize> = Fields<1, N>;
pub(crate) type Ranks<const N: usize> = Fields<2, N>;

impl<const BYTES: usize, const N: usize> Fields<BYTES, N> {
    const PER_WORD: usize = 4 / BYTES;

    /// Calls `field` for each item in turn, and keeps the lowest bytes.
    pub(crate) fn from_fn(mut field: impl FnMut(usize) -> u32) -> Self {
        let mut half = |index: usize| match BYTES {
            1 => arch::pick_bytes(field(2 * index), field(2 * index + 1), [0, 4, 0, 0]),
            _ => field(index),
        };
        let word = |index| {
            if index < N / Self::PER_WORD {
                arch::pick_bytes(half(2 * index), half(2 * index + 1), [0, 1, 4, 5])
            } else {
                0
            }
        };
        Self(array::from_fn(word))
    }

    /// The same fields, hidden from the optimiser, so that they are unpacked again and not kept unpacked in registers.
    pub(crate) fn pinned(self) -> Self {
        Self(array::from_fn(
            |index| if index < N / Self::PER_WORD { arch::add_aside(0, arch::pin(self.0[index])) } else { 0 },
        ))
    }

    pub(crate) fn get(self, index: usize) -> u32 {
        const ZERO: u8 = 4;
        let byte = |at: usize| if at < BYTES { (index % Self::PER_WORD * BYTES + at) as u8 } else { ZERO };
        arch::hide(arch::pick_bytes(self.0[index / Self::PER_WORD], 0, array::from_fn(byte)))
    }
}

impl<const N: usize> Digits<N> {
    /// The first eight digits, as the bytes of one word.
    pub(crate) fn words(self) -> u64 {
        arch::join(self.0[0], self.0[1])
    }

    pub(crate) fn from_words(words: u64) -> Self {
        Self(array::from_fn(|index| words.unbounded_shr(32 * index as u32) as u32))
    }
}
