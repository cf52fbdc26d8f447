//! A model of LDS bank conflicts.
//!
//! Each bank delivers one word a cycle. A wave is served in groups of consecutive lanes, as many as the banks could
//! satisfy at once: with 32 banks, 32 lanes that want a word or less, 16 that want two words, or 8 that want more.

use super::access::Addresses;
use crate::lanes::active;

/// The cycles that an access of `bytes` bytes takes beyond one for each group. With `broadcast`, lanes that want the
/// same word share a cycle.
#[inline]
pub(super) fn conflicts(banks: usize, bytes: usize, addresses: &Addresses, lanes: u64, broadcast: bool) -> u64 {
    let width = bytes.max(4).next_power_of_two();
    let group = 4 * banks / width;
    let mut extra = 0;
    for first in (0..64).step_by(group) {
        let (mut cycles, mut most) = ([0u8; 64], 1);
        let (mut served, mut count) = ([0; 64], 0);
        for lane in active(lanes & u64::MAX >> (64 - group) << first) {
            let element = addresses[lane] as u32 / width as u32;
            let cycles = &mut cycles[element as usize & (group - 1) & 63];
            if *cycles == 0 || !broadcast || !served[..count].contains(&element) {
                *cycles += 1;
                most = most.max(*cycles);
                served[count % 64] = element;
                count += 1;
            }
        }
        extra += u64::from(most - 1);
    }
    extra
}
