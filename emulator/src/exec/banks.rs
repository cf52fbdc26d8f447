//! A model of LDS bank conflicts.
//!
//! Each bank delivers one word a cycle. A wave is served in groups of consecutive lanes, as many as the banks could
//! satisfy at once: with 32 banks, 32 lanes that want a word or less, 16 that want two words, or 8 that want more.

use super::access::Addresses;
use crate::lanes::active;

/// The cycles that an access of `N` bytes takes beyond one for each group. With `broadcast`, lanes that want the same
/// word share a cycle.
pub(super) fn conflicts<const N: usize>(banks: usize, addresses: &Addresses, lanes: u64, broadcast: bool) -> u64 {
    let width = N.max(4).next_power_of_two();
    let group = 4 * banks / width;
    let element = |lane: usize| addresses[lane] as u32 / width as u32;
    let bank = |lane: usize| element(lane) as usize & (group - 1) & 63;
    let extra_cycles = |lanes: u64| {
        // Most accesses have no conflict, and this is much quicker than counting.
        if active(lanes).fold(0u64, |used, lane| used | 1 << bank(lane)).count_ones() == lanes.count_ones() {
            return 0;
        }
        let (mut cycles, mut served, mut count) = ([0u8; 64], [0; 64], 0);
        for lane in active(lanes) {
            if cycles[bank(lane)] == 0 || !broadcast || !served[..count].contains(&element(lane)) {
                cycles[bank(lane)] += 1;
                served[count] = element(lane);
                count += 1;
            }
        }
        u64::from(cycles.into_iter().fold(1, u8::max) - 1)
    };
    (0..64).step_by(group).map(|first| extra_cycles(lanes & u64::MAX >> (64 - group) << first)).sum()
}
