//! Finding the slots of packed rows that are not made of whole vectors.

use super::Slots;
use crate::grid::run::Run;
use crate::wave::{self, Group};
use crate::{Item, Sum, arch};

/// The elements that a lane moves in one turn of the loop.
pub(super) const BATCH: usize = 8;

/// Runs that are one stretch of elements, in rows of one length that each take the same number of slots.
///
/// Lanes then go through the elements and work out their slots, which is cheaper than asking who has each slot.
#[derive(Clone, Copy)]
pub(super) struct Packed {
    first: u64,
    count: u32,
    /// One over the length of a row, in fixed point, and the slots that each leaves empty.
    inverse: u32,
    spare: u32,
}

impl Packed {
    /// Enough to divide the number of any of a wave's elements exactly.
    const FRACTION_BITS: u32 = 22;

    /// `row_threads` is the same in every lane.
    pub(super) fn of<const N: usize>(run: Run<N>, row_threads: u32) -> Option<Self> {
        let (lanes, lane) = (row_threads.min(wave::SIZE), arch::pin(wave::lane()));
        let (first, count) = (wave::broadcast(run.first, 0), Group::WAVE.reduce(run.len, Sum));
        let row_len = Group::WAVE.only(lane < lanes).reduce(run.len, Sum);
        let place = (lane & (lanes - 1)) * N as u32;
        let start = (lane >> lanes.trailing_zeros()) * row_len + place;
        let len = row_len.saturating_sub(place).min(count.saturating_sub(start)).min(N as u32);
        wave::all((run.len == len) & ((len == 0) | (run.first == first + u64::from(start)))).then(|| Self {
            first,
            count,
            inverse: (1u32 << Self::FRACTION_BITS).div_ceil(row_len.max(1)),
            spare: lanes * N as u32 - row_len,
        })
    }

    /// Calls `visit` for each batch of this lane's elements, with their slots and, where there are so many, their addresses.
    pub(super) fn for_batches<T: Item, const N: usize>(
        self,
        elements: *mut T,
        slots: Slots<T, N>,
        visit: impl Fn([(*mut T, Option<*mut T>); BATCH]),
    ) {
        const STEP: u32 = BATCH as u32 * wave::SIZE;

        // What the loop carries stays in registers. Unrolled, it would be computed afresh for every element.
        let (mut number, mut slot, mut done) = (slots.number(1, 0), slots.first_of_wave() + slots.number(1, 0), 0);
        let mut address = elements.wrapping_add(self.first as usize + number as usize);
        while done < self.count {
            visit(core::array::from_fn(|index| {
                let offset = index as u32 * wave::SIZE;
                let row = (number + offset).wrapping_mul(self.inverse) >> Self::FRACTION_BITS;
                (
                    slots.any(slot + offset + row * self.spare),
                    (number + offset < self.count).then(|| address.wrapping_add(offset as usize)),
                )
            }));
            (number, slot, done) = (arch::hide(number + STEP), arch::hide(slot + STEP), arch::pin_uniform(done + STEP));
            address = address.wrapping_add(STEP as usize);
        }
    }
}
