//! A tile in shared memory that avoids bank conflicts by an XOR swizzle, and not by padding.

mod packed;
mod transfer;
mod window;

use wavekit_shared::tuning::{THREADS, fold};

pub use self::window::Window;
use crate::item::in_registers;
use crate::{Item, arch, block, wave};

/// The items that a thread takes from its slots at a time.
pub(crate) const BATCH: usize = 8;

const LINE_BYTES: u32 = 128;
const VECTOR_BYTES: u32 = 16;
/// The bits of an address that say which vector of its line it is in.
const VECTOR_BITS: u32 = LINE_BYTES - VECTOR_BYTES;

/// What a lane moves at once, where runs are aligned.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(crate) struct Vector(pub(crate) [u32; 4]);

impl Item for Vector {
    fn zip_words(self, other: Self, f: &mut impl FnMut(u32, u32) -> u32) -> Self {
        Self(self.0.zip_words(other.0, f))
    }
}

/// Room for `N` items of every thread, in which neither blocked nor striped access conflicts.
///
/// A [`Tile`](block::Tile) avoids conflicts by padding. But NVIDIA's direct copies from device memory lose a twentieth
/// of their speed unless each cache line lands on a line of shared memory. So here the vectors are permuted within
/// their line: vector 2 of line 3 is stored as vector `2 ^ 3`, which is 1.
#[derive(Clone, Copy, Debug)]
pub struct Slots<T, const N: usize> {
    start: *mut T,
    thread: u32,
}

/// Shared memory for [`Slots`], aligned to a line.
#[derive(Debug)]
#[repr(C, align(128))]
pub struct Lines<const BYTES: usize>([u8; BYTES]);

impl<T: Item, const N: usize> Slots<T, N> {
    pub(crate) const SLOT_BYTES: u32 = if size_of::<T>() < 2 { 2 } else { size_of::<T>().next_power_of_two() as u32 };
    /// The shared memory that the slots take.
    pub const BYTES: usize = (THREADS * Self::SLOT_BYTES) as usize * N;

    /// A block of any other size than [`THREADS`] traps.
    pub fn new<const BYTES: usize>(memory: *mut Lines<BYTES>) -> Self {
        const { assert!(BYTES == Self::BYTES && BYTES < fold::SHARED_BYTES as usize) };
        assert!(block::threads() == THREADS);
        Self { start: memory.cast(), thread: block::thread() }
    }

    /// The same, such that addresses are computed from here on, and not kept in registers from earlier.
    pub(crate) fn pinned(self) -> Self {
        Self { thread: arch::pin(self.thread) % THREADS, ..self }
    }

    /// One of this thread's blocked slots.
    pub(crate) fn own(self, index: usize) -> *mut T {
        self.at(self.thread * N as u32, index as u32)
    }

    /// The items in the batch of this thread's slots that starts at `first`.
    ///
    /// # Safety
    ///
    /// `first` must be a multiple of [`BATCH`] below `N`, and the slots filled.
    pub(crate) unsafe fn read_batch(self, first: usize) -> [T; BATCH] {
        // SAFETY: the caller vouches for the slots. Items of two bytes fill theirs, so a batch of them is an aligned
        // vector.
        unsafe {
            // The optimiser joins the reads of wider items by itself, but not those of half a word.
            if size_of::<[T; BATCH]>() == size_of::<Vector>() {
                return in_registers(core::mem::transmute_copy(&in_registers(self.own(first).cast::<Vector>().read())));
            }
            core::array::from_fn(|offset| in_registers(self.own(first + offset).read()))
        }
    }

    /// One of this lane's stripes of `width` slots, among those of its wave.
    pub(crate) fn stripe(self, width: u32, index: usize) -> *mut T {
        self.at(self.first_of_wave() + self.number(width, 0), index as u32 * wave::SIZE * width)
    }

    /// The slot that comes `offset` slots after `byte`, whatever their bits. The whole lines of a constant offset cost
    /// no instruction.
    pub(crate) fn after(self, byte: u32, offset: u32) -> *mut T {
        let (lines, byte) = (offset * Self::SLOT_BYTES / LINE_BYTES, byte + offset * Self::SLOT_BYTES % LINE_BYTES);
        let twist = (byte / (LINE_BYTES / VECTOR_BYTES) + lines * VECTOR_BYTES) & VECTOR_BITS;
        self.start.wrapping_byte_add(arch::pin(byte ^ twist) as usize).wrapping_byte_add((lines * LINE_BYTES) as usize)
    }

    /// Writes `item` to all the wave's slots. As they are then alike, their order within a line can be ignored.
    ///
    /// # Safety
    ///
    /// They must be free, and the wave must sync before it uses them.
    pub(crate) unsafe fn fill(self, item: T) {
        let width = VECTOR_BYTES / Self::SLOT_BYTES;
        let first =
            self.start.wrapping_byte_add(((self.first_of_wave() + self.number(width, 0)) * Self::SLOT_BYTES) as usize);
        for index in 0..N as u32 {
            let offset = index / width * wave::SIZE * VECTOR_BYTES + index % width * Self::SLOT_BYTES;
            // SAFETY: the lanes share out the wave's vectors.
            unsafe { first.byte_add(offset as usize).write(in_registers(item)) }
        }
    }

    /// The number of the wave's first slot.
    pub(crate) fn first_of_wave(self) -> u32 {
        (self.thread & !(wave::SIZE - 1)) * N as u32
    }

    /// The number of a [`stripe`](Self::stripe)'s first slot, counted from the wave's.
    pub(crate) fn number(self, width: u32, index: usize) -> u32 {
        (index as u32 * wave::SIZE + self.thread % wave::SIZE) * width
    }

    /// The slot `first + offset`, where they have no bit in common. Most of a constant offset costs no instruction.
    pub(crate) fn at(self, first: u32, offset: u32) -> *mut T {
        let [first, offset] = [first, offset].map(|slot| slot * Self::SLOT_BYTES);
        let [first, offset] = [first, offset].map(|byte| byte ^ ((byte / LINE_BYTES * VECTOR_BYTES) & VECTOR_BITS));
        let varying = self.start.wrapping_byte_add((first ^ (offset & VECTOR_BITS)) as usize);
        varying.wrapping_byte_add((offset & !VECTOR_BITS) as usize)
    }
}

/// Whether such items fill both their slots and a vector.
pub(super) const fn has_vectors<T>() -> bool {
    size_of::<T>() >= 2 && size_of::<T>().is_power_of_two()
}
