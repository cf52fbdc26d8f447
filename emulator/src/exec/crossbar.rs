//! The LDS instructions that move values between lanes and touch no memory.

use super::registers::Registers;
use crate::isa::Access;
use crate::lanes::{self, active, is_set};
use crate::ops::Transfer;

/// A lane that no lane writes to gets zero. So does one that reads an inactive lane, unless there is `poison`: LLVM does
/// not promise that zero, and turns a `ds_bpermute` of a uniform lane into a `v_readlane`, which gives none.
pub(super) fn execute(registers: &mut Registers, access: &Access, poison: Option<u32>) {
    let (Some(address), Some(destination)) = (access.address, access.destination) else { return };
    let (size, exec, offset) = (registers.size, registers.exec(), access.offset as usize);
    // A swizzle's value is in its address field.
    let [addresses, values] =
        [address, access.data[0].unwrap_or(address)].map(|first| &registers.vectors_from(first)[0]);
    let reach = size.lanes().min(access.crossbar_lanes.into()) - 1;
    let addressed = |lane: usize| lane & !reach | (addresses[lane] as usize).wrapping_add(offset) >> 2 & reach;
    let read = |lane: usize| if is_set(exec, lane) { values[lane % 64] } else { poison.unwrap_or(0) };

    let mut results = [0; 64];
    match access.op.transfer {
        Transfer::Swizzle => {
            (0..size.lanes()).for_each(|lane| results[lane] = read(lane & 32 | swizzled(offset, lane % 32)))
        }
        Transfer::Gather => (0..size.lanes()).for_each(|lane| results[lane] = read(addressed(lane))),
        _ => active(exec).for_each(|lane| results[addressed(lane)] = values[lane]),
    }
    lanes::blend(size, exec, &results, &mut registers.vectors[usize::from(destination)]);
}

/// The lane that `lane` reads, within 32.
#[inline(always)]
fn swizzled(pattern: usize, lane: usize) -> usize {
    let [mask, middle, high] = [0, 5, 10].map(|shift| pattern >> shift & 31);
    match pattern {
        // Bit masks: AND, OR and XOR.
        ..0x8000 => (lane & mask | middle) ^ high,
        // Any permutation of four lanes.
        0x8000..0xc000 => lane & !3 | pattern >> (lane % 4 * 2) & 3,
        // Rotation of the bits outside the mask.
        0xc000..0xe000 => lane & mask | (if high & 1 == 0 { lane + middle } else { lane + 32 - middle }) & !mask & 31,
        // The order of an FFT.
        _ => usize::from((lane as u8).reverse_bits() >> 3) >> mask.count_ones() | lane & mask,
    }
}
