//! A tile's items in shared memory.

use wavekit_shared::tuning::{THREADS, fold};

use crate::{Item, arch, block, wave};

const LINE_BYTES: u32 = 128;
const VECTOR_BYTES: u32 = 16;

/// Room for `N` items of every thread, in which neither blocked nor striped access conflicts.
///
/// A [`Tile`](block::Tile) gets that by padding. But NVIDIA's direct copies from device memory lose a twentieth of their
/// speed unless each cache line lands on a line of shared memory. So here the vectors of a line are permuted within it.
#[derive(Clone, Copy, Debug)]
pub struct Slots<T, const N: usize> {
    start: *mut T,
    thread: u32,
}

/// What holds [`Slots`] of so many bytes.
#[derive(Debug)]
#[repr(C, align(128))]
pub struct Lines<const BYTES: usize>([u8; BYTES]);

impl<T: Item, const N: usize> Slots<T, N> {
    const SLOT_BYTES: u32 = if size_of::<T>() < 2 { 2 } else { size_of::<T>().next_power_of_two() as u32 };
    pub const BYTES: usize = (THREADS * Self::SLOT_BYTES) as usize * N;

    /// A block of any other size than [`THREADS`] traps.
    pub fn new<const BYTES: usize>(memory: *mut Lines<BYTES>) -> Self {
        const { assert!(BYTES == Self::BYTES && BYTES < fold::SHARED_BYTES as usize) };
        assert!(block::threads() == THREADS);
        Self { start: memory.cast(), thread: block::thread() }
    }

    /// The same, such that addresses are computed from here on, and not kept in registers from earlier.
    pub(in crate::grid) fn pinned(self) -> Self {
        Self { thread: arch::pin(self.thread) % THREADS, ..self }
    }

    /// One of this thread's blocked slots.
    pub(in crate::grid) fn own(self, index: usize) -> *mut T {
        self.at(self.thread * N as u32, index as u32)
    }

    /// One of this lane's stripes of `width` slots, among those of its wave.
    pub(in crate::grid) fn stripe(self, width: u32, index: usize) -> *mut T {
        self.at(self.first_of_wave() + self.number(width, 0), index as u32 * wave::SIZE * width)
    }

    pub(super) fn any(self, slot: u32) -> *mut T {
        self.at(slot, 0)
    }

    pub(super) fn first_of_wave(self) -> u32 {
        (self.thread & !(wave::SIZE - 1)) * N as u32
    }

    /// The number of that stripe's first slot, counted from the wave's.
    pub(in crate::grid) fn number(self, width: u32, index: usize) -> u32 {
        (index as u32 * wave::SIZE + self.thread % wave::SIZE) * width
    }

    /// The slot `first + offset`, where they have no bit in common. Most of a constant offset costs no instruction.
    fn at(self, first: u32, offset: u32) -> *mut T {
        const VECTOR_BITS: u32 = LINE_BYTES - VECTOR_BYTES;
        let [first, offset] = [first, offset].map(|slot| slot * Self::SLOT_BYTES);
        let [first, offset] = [first, offset].map(|byte| byte ^ ((byte / LINE_BYTES * VECTOR_BYTES) & VECTOR_BITS));
        let varying = self.start.wrapping_byte_add((first ^ (offset & VECTOR_BITS)) as usize);
        varying.wrapping_byte_add((offset & !VECTOR_BITS) as usize)
    }
}
