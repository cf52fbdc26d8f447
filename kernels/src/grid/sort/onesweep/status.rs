//! Decoupled look-back (Merrill and Garland): how a tile learns where its keys of one digit go.
//!
//! A tile first publishes the count of its keys. Once it knows where those keys start, it publishes where they end. So
//! a tile only has to add up the counts of earlier tiles as far back as the nearest that has published its end. For
//! example, if tile 2 has published a count of 30 and tile 1 an end of 100, the keys of tile 3 start at 130.

use core::array;

use wavekit_shared::tuning::onesweep::DIGITS;

use crate::arch::global::{self, Atomic};
use crate::block;

/// The two lowest bits of a status are a flag that says what the other bits hold. A flag of zero means that nothing is
/// published yet.
const COUNT: u32 = 1;
/// Even passes flag an end with this value, and odd passes with the next. So each pass ignores the ends of the pass
/// before it, and the table needs no clearing in between.
const END: u32 = 2;

/// The status of this thread's digit in one tile.
#[derive(Clone, Copy)]
pub(super) struct Status {
    table: *mut u8,
    is_wide: bool,
    end_flag: u32,
    ticket: u32,
}

impl Status {
    /// # Safety
    ///
    /// `table` must have a word of that width for each digit of each tile, zero before pass 0 and since left to the
    /// passes.
    pub(super) unsafe fn new(table: *mut u8, is_wide: bool, pass: u32, ticket: u32) -> Self {
        Self { table, is_wide, end_flag: END + pass % 2, ticket }
    }

    pub(super) fn publish_count(self, count: u32) {
        self.publish(COUNT, count);
    }

    pub(super) fn publish_end(self, end: u32) {
        self.publish(self.end_flag, end);
    }

    /// Where the keys of the tile before this one end.
    ///
    /// It asks for `BATCH` statuses at once, as tiles may finish faster than single loads walk past them.
    ///
    /// # Safety
    ///
    /// The `earlier` tickets before this one, at least one, must be of the same row. The first must publish only its
    /// end.
    pub(super) unsafe fn look_back<const BATCH: usize>(self, earlier: u32) -> u32 {
        // SAFETY: the caller's promises are passed on.
        unsafe {
            if self.is_wide {
                self.look_back_as::<u64, BATCH>(earlier)
            } else {
                self.look_back_as::<u32, BATCH>(earlier)
            }
        }
    }

    unsafe fn look_back_as<S: Atomic + Into<u64>, const BATCH: usize>(self, earlier: u32) -> u32 {
        let (mut sum, mut distance) = (0u32, 1);
        loop {
            // SAFETY: the tile is of this row, and all access to the table is atomic.
            let read = |step: usize| unsafe {
                global::load(self.word::<S>(self.ticket - earlier.min(distance + step as u32)))
            };
            let (mut counting, mut found) = (true, false);
            let batch: [S; BATCH] = array::from_fn(read);
            for &status in &batch {
                let status: u64 = status.into();
                let (is_count, is_end) = (status as u32 % 4 == COUNT, status as u32 % 4 == self.end_flag);
                let counts = counting & (is_count | is_end);
                sum = sum.wrapping_add(if counts { (status / 4) as u32 } else { 0 });
                distance += u32::from(counts);
                found |= counting & is_end;
                counting &= is_count;
            }
            if found {
                return sum;
            }
        }
    }

    fn publish(self, flag: u32, value: u32) {
        let status = u64::from(value) * 4 + u64::from(flag);
        // SAFETY: the word is in the table, and all access to that is atomic.
        unsafe {
            match self.is_wide {
                true => global::store(self.word(self.ticket), status),
                false => global::store(self.word(self.ticket), status as u32),
            }
        }
    }

    fn word<S>(self, ticket: u32) -> *mut S {
        self.table.cast::<S>().wrapping_add(ticket as usize * DIGITS as usize + block::thread() as usize)
    }
}
