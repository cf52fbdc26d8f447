//! The misaligned accesses that go wrong on the hardware.
//!
//! Under amdhsa the memory is in its unaligned mode, so a vector load or store may have any address, whether it is in
//! global memory, LDS or scratch memory. What follows are the exceptions.

use super::Step;
use super::access::Addresses;
use super::dispatch::Dispatch;
use super::registers::Registers;
use crate::FaultKind;
use crate::isa::{Access, ScalarLoad, Space};
use crate::lanes::active;
use crate::processor::Processor;

/// An atomic must be aligned to its size.
pub(super) fn check_atomic(addresses: &Addresses, lanes: u64, bytes: u32) -> Step {
    match active(lanes).find(|&lane| !addresses[lane].is_multiple_of(bytes.into())) {
        Some(lane) => Err(FaultKind::MisalignedAtomic { address: addresses[lane], bytes }.in_lane(lane)),
        None => Ok(()),
    }
}

/// The address that a scalar load reads. The hardware drops the low bits of each term before it adds them, so an
/// aligned sum of misaligned terms goes wrong too.
pub(super) fn scalar_address(dispatch: &Dispatch<'_>, registers: &Registers, load: &ScalarLoad) -> Step<u64> {
    let index = load.index.map_or(0, |index| registers.read(index, false));
    let terms = [registers.read(load.base, true), index, i64::from(load.offset.unwrap_or(0)) as u64];
    let sum = |mask: u64| terms.into_iter().fold(0u64, |sum, term| sum.wrapping_add(term & mask));
    let (address, rounded) = (sum(u64::MAX), sum(!u64::from(load.bytes.min(4) - 1)));
    if rounded != address && dispatch.launch.check_alignment {
        return Err(FaultKind::MisalignedScalarLoad { address, rounded }.in_wave());
    }
    Ok(rounded)
}

/// When gfx11 adds a vector register to a scalar one for an address in scratch memory, a carry out of the two low bits
/// takes it to the wrong place. LLVM calls this the SVS swizzle bug, and avoids the mode unless no carry can arise.
#[inline]
pub(super) fn check_scratch(dispatch: &Dispatch<'_>, registers: &Registers, access: &Access) -> Step {
    let (Space::Scratch, Some(base), Some(first)) = (access.space, access.base, access.address) else { return Ok(()) };
    if dispatch.kernel.image.processor != Processor::Gfx11 || !dispatch.launch.check_alignment {
        return Ok(());
    }
    let scalar = (registers.read(base, false) as u32).wrapping_add_signed(access.offset);
    let vector = &registers.vectors_from(first)[0];
    match active(registers.exec()).find(|&lane| scalar % 4 + vector[lane] % 4 >= 4) {
        Some(lane) => Err(FaultKind::MisalignedScratch { scalar, vector: vector[lane] }.in_lane(lane)),
        None => Ok(()),
    }
}
