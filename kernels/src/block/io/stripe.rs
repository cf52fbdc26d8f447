//! The wave-striped arrangement, in which accesses to device memory coalesce.
//!
//! Each wave has a stretch of the tile, with `N` slots for each lane. The lanes take turns through it, a vector at a
//! time. For example, with 32 lanes and vectors of 4, lane 1 has slots 4 to 7 of its wave's stretch, then 132 to 135.

use crate::wave;

/// The `N` slots that one thread moves, as vectors of `width`.
#[derive(Clone, Copy)]
pub(super) struct Stripe<const N: usize> {
    /// The first slot of the wave's stretch, and the thread's own first slot.
    pub(super) wave_start: u32,
    pub(super) first: u32,
    lane: u32,
    width: u32,
}

impl<const N: usize> Stripe<N> {
    pub(super) fn new(thread: u32, width: u32) -> Self {
        let (wave_start, lane) = ((thread & !(wave::SIZE - 1)) * N as u32, thread % wave::SIZE);
        Self { wave_start, first: wave_start + lane * width, lane, width }
    }

    /// The first slot of one of the thread's vectors, counted from the wave's.
    pub(super) fn in_wave(self, vector: usize) -> u32 {
        (vector as u32 * wave::SIZE + self.lane) * self.width
    }

    /// How far one of the thread's vectors is from its first. That is the same for every thread, so it can be an
    /// instruction's constant offset.
    pub(super) fn step(self, vector: usize) -> u32 {
        vector as u32 * wave::SIZE * self.width
    }

    /// The same for one of the thread's items.
    pub(super) fn offset(self, item: usize) -> u32 {
        self.step(item / self.width as usize) + item as u32 % self.width
    }
}
