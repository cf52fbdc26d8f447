//! A thread's digits, four to a register.

use core::array;

use wavekit_shared::codec::{Codec, Format};
use wavekit_shared::word::Word;

use crate::arch;

/// The bits of keys that the sort goes by.
#[derive(Clone, Copy)]
pub(super) struct Ranking<W> {
    /// An integer's rank is itself with some bits flipped, which can wait until its digits are packed.
    float_codec: Option<Codec<W>>,
    flip: W,
    mask: W,
}

impl<W: Word> Ranking<W> {
    /// `mask` has a key's bits at its top.
    pub(super) fn new(format: Format, mask: u64) -> Self {
        let (codec, mask) = (Codec::new(format), W::from_top(mask));
        match format.is_float() {
            true => Self { float_codec: Some(codec), flip: W::ZERO, mask },
            false => Self { float_codec: None, flip: codec.rank(W::ZERO), mask },
        }
    }

    /// The digits that start at bit `shift` of the keys' ranks.
    pub(super) fn digits<const N: usize>(self, keys: [W; N], shift: u32) -> Digits<N> {
        let low_bits = |word: W| ((word >> shift).to_top() >> (u64::BITS - W::BITS)) as u32;
        let digits = match self.float_codec {
            Some(codec) => Digits::from_fn(|index| low_bits(codec.rank(keys[index]))),
            None => Digits::from_fn(|index| low_bits(keys[index])),
        };
        let [flip, mask] = [self.flip, self.mask].map(|word| arch::pick_bytes(low_bits(word), 0, [0; 4]));
        Packed(digits.0.map(|word| (word ^ flip) & mask))
    }
}

/// `BYTES` for each of a thread's `N` items. Only the first words are of use.
#[derive(Clone, Copy)]
pub(super) struct Packed<const BYTES: usize, const N: usize>([u32; N]);

pub(super) type Digits<const N: usize> = Packed<1, N>;
pub(super) type Slots<const N: usize> = Packed<2, N>;

impl<const BYTES: usize, const N: usize> Packed<BYTES, N> {
    const PER_WORD: usize = 4 / BYTES;

    /// Calls `field` for each item in turn, and keeps the lowest bytes.
    pub(super) fn from_fn(mut field: impl FnMut(usize) -> u32) -> Self {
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

    /// The same fields, but no compiler knows it. So they are unpacked anew, and not kept in registers from earlier.
    pub(super) fn pinned(self) -> Self {
        Self(array::from_fn(
            |index| if index < N / Self::PER_WORD { arch::add_aside(0, arch::pin(self.0[index])) } else { 0 },
        ))
    }

    pub(super) fn get(self, index: usize) -> u32 {
        const ZERO: u8 = 4;
        let byte = |at: usize| if at < BYTES { (index % Self::PER_WORD * BYTES + at) as u8 } else { ZERO };
        arch::hide(arch::pick_bytes(self.0[index / Self::PER_WORD], 0, array::from_fn(byte)))
    }
}
