//! Moving rows that lie end to end but are not made of whole vectors.
//!
//! Lanes read consecutive elements, and compute the slot of each. For example, rows of 50 elements take 64 slots each,
//! so element 120 is at place 20 of row 2 and goes to slot 148.

use super::Slots;
use crate::block::io::run::Run;
use crate::wave::{self, Group};
use crate::{Item, Sum, arch};

/// The elements that a lane moves in one turn of the loop: fewer where rows leave slots empty, and more where they do
/// not. At worst just over half of 32 slots are filled, which three of the shorter batches cover with little to spare.
const SPARSE_BATCH: usize = 6;
const DENSE_BATCH: usize = 8;

/// Runs that are one stretch of elements, in rows of one length that each take the same number of slots.
///
/// Lanes then go through the elements and work out their slots, which is cheaper than asking who has each slot.
#[derive(Clone, Copy)]
pub(super) struct PackedRows {
    first: u64,
    count: u32,
    /// The wave's elements of its first row, and the slots that they leave empty.
    row_len: u32,
    spare: u32,
}

/// An element's slot, and its address unless the element lies beyond the last.
type Move<T> = (*mut T, Option<*mut T>);

impl PackedRows {
    /// This precision divides exactly. An element's number is below 2¹¹, a row that shares its wave has at most 2¹⁰
    /// elements, and the [`inverse`](Self::inverse) is too great by less than 4.
    const FRACTION_BITS: u32 = 23;

    /// `row_threads` is a power of two, and the same in every lane.
    pub(super) fn of<const N: usize>(run: Run<N>, row_threads: u32) -> Option<Self> {
        let (lanes, lane) = (row_threads.min(wave::SIZE), arch::pin(wave::lane()));
        let (first, count) = (wave::broadcast(run.first, 0), Group::WAVE.reduce(run.len, Sum));
        let row_len = Group::WAVE.only(lane < lanes).reduce(run.len, Sum);
        let place = (lane & (lanes - 1)) * N as u32;
        let start = (lane >> (lanes - 1).count_ones()) * row_len + place;
        let len = row_len.saturating_sub(place).min(count.saturating_sub(start)).min(N as u32);
        let packed = Self { first, count, row_len, spare: lanes * N as u32 - row_len };
        wave::all((run.len == len) & ((len == 0) | (run.first == first + u64::from(start)))).then_some(packed)
    }

    /// Calls `visit` for each batch of this lane's elements.
    pub(super) fn for_batches<T: Item, const N: usize>(
        self,
        elements: *mut T,
        slots: Slots<T, N>,
        visit: impl Fn(&[Move<T>]),
    ) {
        let slot_bytes = Slots::<T, N>::SLOT_BYTES;
        let dense = |number: u32| arch::hide((slots.first_of_wave() + number) * slot_bytes);
        if self.spare == 0 || self.count == self.row_len {
            return self.walk::<T, DENSE_BATCH>(elements, visit, |number, offset| slots.after(dense(number), offset));
        }
        let (inverse, spare_bytes) = (self.inverse(), arch::hide(self.spare * slot_bytes));
        self.walk::<T, SPARSE_BATCH>(elements, visit, |number, offset| {
            let row = (number + offset).wrapping_mul(inverse) >> Self::FRACTION_BITS;
            slots.after(dense(number) + row * spare_bytes, offset)
        });
    }

    /// One over the length of a row, in fixed point, and never less. A division would take five times the instructions.
    fn inverse(self) -> u32 {
        let scaled = arch::reciprocal(self.row_len.max(1) as f32) * (1 << Self::FRACTION_BITS) as f32;
        // SAFETY: it is positive, and at most about the scale.
        unsafe { scaled.to_int_unchecked::<u32>() + 2 }
    }

    /// `slot` takes an element's number in two parts: that of the lane's first in the batch, and a constant.
    fn walk<T, const BATCH: usize>(
        self,
        elements: *mut T,
        visit: impl Fn(&[Move<T>]),
        slot: impl Fn(u32, u32) -> *mut T,
    ) {
        let step = BATCH as u32 * wave::SIZE;
        // What the loop carries stays in registers. Unrolled, it would be computed afresh for every element.
        let (mut number, mut done) = (arch::pin(wave::lane()), 0);
        let mut present = !u32::MAX.unbounded_shl((self.count + wave::SIZE - 1 - number) / wave::SIZE);
        let mut address = elements.wrapping_add(self.first as usize + number as usize);
        while done < self.count {
            visit(&core::array::from_fn::<_, BATCH, _>(|index| {
                let offset = index as u32 * wave::SIZE;
                (slot(number, offset), (present >> index & 1 != 0).then(|| address.wrapping_add(offset as usize)))
            }));
            (number, present, done) = (arch::hide(number + step), present >> BATCH, arch::pin_uniform(done + step));
            address = address.wrapping_add(step as usize);
        }
    }
}
