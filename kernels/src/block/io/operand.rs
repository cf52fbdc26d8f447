//! The keys, values or indices of long rows, whose width is known only at run time.

use wavekit_shared::word::Word;

/// TileRows of elements, which start `stride` apart. It is null if the call has no such operand.
#[derive(Clone, Copy)]
pub(crate) struct Operand {
    start: *mut u8,
    stride: u64,
    pub(crate) bytes: u32,
}

impl Operand {
    pub(crate) fn new(start: *const u8, stride: u64, bytes: u32) -> Self {
        Self { start: start.cast_mut(), stride, bytes }
    }

    pub(crate) fn exists(self) -> bool {
        !self.start.is_null()
    }

    /// The address of the element at `place`, in the row that starts `origin` strides into the operand.
    pub(crate) fn at(self, origin: u64, place: u32) -> *mut u8 {
        self.start.wrapping_add(((origin * self.stride + u64::from(place)) * u64::from(self.bytes)) as usize)
    }

    /// The same rows without their first `count` elements.
    pub(crate) fn skip(self, count: u32) -> Self {
        Self { start: self.at(0, count), ..self }
    }

    /// The elements at `places` in a row, at the top of words.
    ///
    /// # Safety
    ///
    /// They must be readable, and no wider than `W`.
    pub(crate) unsafe fn gather<W: Word, const N: usize>(self, origin: u64, places: [u32; N]) -> [W; N] {
        unsafe fn read<E: Word, W: Word, const N: usize>(row: *mut u8, places: [u32; N]) -> [W; N] {
            // SAFETY: the caller vouches for the places.
            places.map(|place| unsafe { row.cast::<E>().add(place as usize).read() }.align())
        }
        let row = self.at(origin, 0);
        // SAFETY: each type has the size of the elements.
        unsafe {
            match self.bytes {
                8 if W::BITS == 64 => read::<u64, W, N>(row, places),
                1 => read::<u8, W, N>(row, places),
                2 => read::<u16, W, N>(row, places),
                _ => read::<u32, W, N>(row, places),
            }
        }
    }

    /// Writes the tops of the first `count` words to their `places` in a row.
    ///
    /// # Safety
    ///
    /// Those must be writable, and no wider than `W`.
    pub(crate) unsafe fn scatter<W: Word, const N: usize>(
        self,
        origin: u64,
        places: [u32; N],
        words: [W; N],
        count: u32,
    ) {
        unsafe fn write<E: Word, W: Word, const N: usize>(row: *mut u8, places: [u32; N], words: [W; N], count: u32) {
            for index in 0..N {
                if (index as u32) < count {
                    // SAFETY: the caller vouches for the places.
                    unsafe { row.cast::<E>().add(places[index] as usize).write(words[index].align()) }
                }
            }
        }
        let row = self.at(origin, 0);
        // SAFETY: each type has the size of the elements.
        unsafe {
            match self.bytes {
                bytes if bytes == W::BITS / 8 && count >= N as u32 => write::<W, W, N>(row, places, words, N as u32),
                8 if W::BITS == 64 => write::<u64, W, N>(row, places, words, count),
                1 => write::<u8, W, N>(row, places, words, count),
                2 => write::<u16, W, N>(row, places, words, count),
                _ => write::<u32, W, N>(row, places, words, count),
            }
        }
    }
}
