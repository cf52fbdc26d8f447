//! A token's shared memory.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use wavekit_shared::tuning::route::{Preset, Recipe};

use crate::block::ordinal::Entry;
use crate::grid::route::merit::BestTwo;
use crate::grid::route::token::Choice;

/// The bytes from one candidate's entry to the next. Their logits are as far apart, so one address serves both.
pub(super) const SLOT_BYTES: u32 = 8;
const COUNTERS: u32 = 4;
/// The distance from the pairs of one group to those of the next. The gap spreads the groups over the banks.
const GROUP_PITCH: u32 = 10;

// Where each part starts, in bytes. The pairs of the groups come first in time, and overlay all but the counters.
const PAIRS: u32 = COUNTERS * 4;
const CHOICES: u32 = PAIRS;
const ENTRIES: u32 = CHOICES + Preset::MAX_K * 8;

/// Whether the host gives a token of this preset all that it needs.
pub(super) const fn fits(preset: Preset) -> bool {
    let pairs = if matches!(preset.recipe, Recipe::Grouped) { Preset::GROUPS * GROUP_PITCH * 8 } else { 0 };
    PAIRS + pairs <= preset.bytes() && ENTRIES + preset.candidates() * (2 * SLOT_BYTES + 4) <= preset.bytes()
}

#[derive(Clone, Copy)]
pub(super) struct Memory {
    start: *mut u8,
    candidates: u32,
}

/// Neighbouring items, which are read 16 bytes at a time.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Aligned<T>(T);

/// # Safety
///
/// The `N` items must be valid to read, and `first` be aligned to 16 bytes.
pub(super) unsafe fn read_together<T: Copy, const N: usize>(first: *mut T) -> [T; N] {
    // SAFETY: the caller vouches for the items.
    unsafe { first.cast::<Aligned<[T; N]>>().read().0 }
}

impl Memory {
    /// # Safety
    ///
    /// The preset's bytes from `start` on must be the token's own, and aligned to 16.
    pub(super) unsafe fn new(start: *mut u8, preset: Preset) -> Self {
        Self { start, candidates: preset.candidates() }
    }

    /// The lanes must sync before they [`reserve`](Self::reserve).
    pub(super) fn clear_counters(self, lane: u32) {
        if lane < COUNTERS {
            // SAFETY: each counter has one writer.
            unsafe { self.at::<u32>(0, lane).write(0) };
        }
    }

    /// The first of `count` slots that no other lane gets in the same `attempt`, which is 0 or 1.
    pub(super) fn reserve(self, attempt: u32, count: u32) -> u32 {
        // SAFETY: once the counters are cleared, all access to them is atomic.
        if count == 0 { 0 } else { unsafe { AtomicU32::from_ptr(self.at(0, attempt)) }.fetch_add(count, Relaxed) }
    }

    /// The best two merits of one of a group's vectors.
    pub(super) fn pair(self, group: u32, vector: u32) -> *mut BestTwo<f32> {
        self.at(PAIRS, group * GROUP_PITCH + vector)
    }

    /// The expert that has a place below the greatest `k`.
    pub(super) fn choice(self, place: u32) -> *mut Choice {
        self.at(CHOICES, place)
    }

    /// A candidate's ordinal and id.
    pub(super) fn entry(self, slot: u32) -> *mut Entry<u32> {
        self.at(ENTRIES, slot)
    }

    /// A candidate's logit.
    pub(super) fn logit(self, slot: u32) -> *mut f32 {
        self.at(ENTRIES + self.candidates * SLOT_BYTES, 2 * slot)
    }

    /// Fills the slot that is `offset` bytes from the first.
    ///
    /// # Safety
    ///
    /// The slot must exist, and no other lane may be using it.
    pub(super) unsafe fn list(self, offset: u32, entry: Entry<u32>, logit: f32) {
        // SAFETY: the caller vouches for the slot.
        unsafe {
            self.entry(0).byte_add(offset as usize).write(entry);
            self.logit(0).byte_add(offset as usize).write(logit);
        }
    }

    /// A spare word for each candidate.
    pub(super) fn word(self, slot: u32) -> *mut u32 {
        self.at(ENTRIES + self.candidates * 2 * SLOT_BYTES, slot)
    }

    fn at<T>(self, offset: u32, index: u32) -> *mut T {
        self.start.wrapping_add(offset as usize).cast::<T>().wrapping_add(index as usize)
    }
}
