//! A tile in shared memory that avoids bank conflicts by an XOR swizzle, and not by padding.

mod packed;
mod transfer;
mod window;

use wavekit_shared::tuning::{THREADS, fold};

pub use self::window::Window;
use super::stripe::Stripe;
use super::vector::Widest;
use crate::item::in_registers;
use crate::{Item, arch, block};

/// The items that a thread takes from its slots at a time.
pub(crate) const BATCH: usize = 8;

const LINE_BYTES: u32 = 128;
const VECTOR_BYTES: u32 = size_of::<Widest>() as u32;
/// The bits of an address that say which vector of its line it is in.
const VECTOR_BITS: u32 = LINE_BYTES - VECTOR_BYTES;

/// Room for `N` items of every thread, in which neither blocked nor striped access conflicts.
///
/// A [`Tile`](block::Tile) avoids conflicts by padding. But NVIDIA's direct copies from device memory lose a twentieth
/// of their speed unless each cache line lands on a line of shared memory. So here the vectors are permuted within
/// their line: vector 2 of line 3 is stored as vector `2 ^ 3`, which is 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slots<T, const N: usize> {
    start: *mut T,
    thread: u32,
}

/// Shared memory for `Slots`, aligned to a line.
#[derive(Debug)]
#[repr(C, align(128))]
pub struct Lines<const BYTES: usize>([u8; BYTES]);

impl<T: Item, const N: usize> Slots<T, N> {
    const SLOT_BYTES: u32 = block::Tile::<T, N>::SLOT_BYTES;
    /// The shared memory that the slots take.
    pub(crate) const BYTES: usize = (THREADS * Self::SLOT_BYTES) as usize * N;

    /// A block of any other size than [`THREADS`] traps.
    pub(crate) fn new<const BYTES: usize>(memory: *mut Lines<BYTES>) -> Self {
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
            if size_of::<[T; BATCH]>() == size_of::<Widest>() {
                return in_registers(core::mem::transmute_copy(&in_registers(self.own(first).cast::<Widest>().read())));
            }
            core::array::from_fn(|offset| in_registers(self.own(first + offset).read()))
        }
    }

    /// One of the vectors of this lane's [`stripe`](Self::stripe).
    fn striped(self, width: u32, index: usize) -> *mut T {
        self.at(self.stripe(width).first, self.stripe(width).step(index))
    }

    /// The slot that comes `offset` slots after `byte`, whatever their bits. The whole lines of a constant offset cost
    /// no instruction.
    fn after(self, byte: u32, offset: u32) -> *mut T {
        let (lines, byte) = (offset * Self::SLOT_BYTES / LINE_BYTES, byte + offset * Self::SLOT_BYTES % LINE_BYTES);
        let twist = (byte / (LINE_BYTES / VECTOR_BYTES) + lines * VECTOR_BYTES) & VECTOR_BITS;
        self.start.wrapping_byte_add(arch::pin(byte ^ twist) as usize).wrapping_byte_add((lines * LINE_BYTES) as usize)
    }

    /// Writes `item` to all the wave's slots. As they are then alike, their order within a line can be ignored.
    ///
    /// # Safety
    ///
    /// They must be free, and the wave must sync before it uses them.
    unsafe fn fill(self, item: T) {
        let stripe = self.stripe(VECTOR_BYTES / Self::SLOT_BYTES);
        let first = self.start.wrapping_byte_add((stripe.first * Self::SLOT_BYTES) as usize);
        for index in 0..N {
            // SAFETY: the lanes share out the wave's vectors.
            unsafe { first.byte_add((stripe.offset(index) * Self::SLOT_BYTES) as usize).write(in_registers(item)) }
        }
    }

    /// The number of the wave's first slot.
    pub(crate) fn first_of_wave(self) -> u32 {
        self.stripe(1).wave_start
    }

    /// The number of the first slot of a [`striped`](Self::striped) vector, counted from the wave's.
    pub(crate) fn number(self, width: u32, index: usize) -> u32 {
        self.stripe(width).in_wave(index)
    }

    /// The slots that this lane moves, in vectors of `width`.
    fn stripe(self, width: u32) -> Stripe<N> {
        Stripe::new(self.thread, width)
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
const fn has_vectors<T>() -> bool {
    size_of::<T>() >= 2 && size_of::<T>().is_power_of_two()
}
