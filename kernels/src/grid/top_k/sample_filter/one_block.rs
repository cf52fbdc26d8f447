//! Sampling and filtering with one block for each row.
//!
//! It serves a `k` so large that the best chunks of a pyramid would be much of the row to read again. If fewer than `k`
//! keys meet the bound, or more than the block has room for, it leaves the row to the [chunk
//! maxima](crate::grid::top_k::chunk_max).
//!
//! For example, for the best 2,048 of 131,072 keys, the sample is 8,192 keys and its 178th best is the bound. About
//! 2,850 keys of the row meet that, and the block has room for 4,096.

use core::array;

use wavekit_shared::abi::top_k as abi;
use wavekit_shared::tuning::top_k::{Room, SAMPLE_LEN, TeamSize};

use super::sample::SAMPLED;
use crate::block::io::row::{self, Row};
use crate::block::ordinal::{Entry, NONE};
use crate::block::radix_select::Window;
use crate::block::radix_select::shortlist::Shortlist;
use crate::block::team::{ITEMS, Team, VECTOR, VECTORS, mask};
use crate::grid::common::entry::entry_points;
use crate::grid::top_k::RESIDENT_THREADS;
use crate::grid::top_k::results::Results;
use crate::{Min, arch, block};

const THREADS: u32 = TeamSize::MAX.0;
const SLOTS: usize = Room::LONG.slots as usize;

/// The sample is made of runs of this many keys, spread evenly over the row.
const RUN: u32 = 32;

entry_points! {
    #[threads(THREADS, resident_blocks = RESIDENT_THREADS / THREADS)]
    unsafe fn [sieve](arguments: abi::SampleFilter) {
        let abi::SampleFilter { keys, lengths, outputs, len, k, format, pending } = arguments;
        let row = block::index();
        // SAFETY: the host has checked the operands against the rows, and shaped the launch.
        unsafe {
            let team = Team::new(Some(THREADS), THREADS, Room::LONG);
            let keys = Row::among(keys.start, keys.stride, lengths, row, len, format);
            let (count, bound) = guess(team, keys, k).map_or((0, 0), |bound| (keep(team, keys, bound), bound));
            let failed = team.must(count < k || count > team.list_len());
            if team.thread == 0 {
                pending.add(row as usize).write(failed.into());
            }
            if !failed {
                let (places, indices_kept, keys_kept) = order(team, keys, count, bound);
                Results::new(outputs, format).put(row, k, places, indices_kept, keys_kept);
            }
        }
    }
}

/// Guesses a bound that about `4 * k / 3` keys meet. Returns `None` if the row is too short to sample, or if ties make
/// it likely that too many keys meet the bound.
fn guess(team: Team, keys: Row, k: u32) -> Option<u32> {
    if team.must(keys.len < SAMPLE_LEN) {
        return None;
    }
    let spacing = keys.len / (SAMPLE_LEN / RUN);
    let spread = |position: u32| ((position / RUN * spacing) & !(RUN - 1)) + position % RUN;
    let starts: [_; SAMPLED / VECTOR] = row::striped(0, team.thread, THREADS).map(spread);
    let ordinals: [u32; SAMPLED] = keys.ordinal(keys.load(starts));

    let in_sample = |count: u32| count * SAMPLE_LEN / keys.len;
    let wanted = in_sample(k + k / 3) + 8;
    let all = Window { low: 0, high: u32::MAX, before: 0, through: SAMPLE_LEN };
    let window = all.refine(team, &ordinals, wanted, wanted + wanted / 16, keys.idle_bits::<u32>());
    (!team.must(window.through > in_sample(team.list_len()))).then_some(window.high)
}

/// Lists the indices of the keys that meet `bound`, and their bits on the other list, and syncs.
///
/// Returns how many, which is too many if any did not fit.
fn keep(team: Team, keys: Row, bound: u32) -> u32 {
    team.clear_counters();
    let (mut first, mut full) = (0, false);
    while first < keys.len && !full {
        let starts: [_; VECTORS] = row::striped(first, team.thread, THREADS);
        let loaded: [u32; ITEMS] = keys.load(starts);
        let chosen = keys.present(starts) & mask(&loaded, |key| keys.ordinal([key])[0] <= bound);
        let slot = team.add(0, chosen.count_ones());
        full = slot + chosen.count_ones() > team.list_len();
        let (chosen, mut next) = (arch::pin(if full { 0 } else { chosen }), team.list(0).wrapping_add(slot as usize));
        // Without the hiding, the indices would be computed when the keys are loaded, and wait in registers until here.
        let own = arch::add_aside(starts[0], arch::pin(0));
        for item in 0..ITEMS {
            if chosen >> item & 1 != 0 {
                let index = own + (item / VECTOR) as u32 * THREADS * VECTOR as u32 + (item % VECTOR) as u32;
                // SAFETY: the slots are on the lists, and the counter gave them to this thread alone.
                unsafe {
                    next.write(index);
                    next.add(team.list_len() as usize).write(loaded[item]);
                }
                next = next.wrapping_add(1);
            }
        }
        first += THREADS * ITEMS as u32;
    }
    team.sync();
    // SAFETY: counting is over.
    unsafe { team.counter(0).read() }
}

/// The places, indices and bits of this thread's share of the `count` keys that were kept.
///
/// # Safety
///
/// Those must be on the team's lists.
unsafe fn order(team: Team, keys: Row, count: u32, bound: u32) -> ([u32; SLOTS], [u32; SLOTS], [u32; SLOTS]) {
    let read = |list: u32, absent: u32| {
        team.slots::<SLOTS>().map(|slot| {
            // SAFETY: the caller vouches for the slot.
            if slot < count { unsafe { team.list(list).add(slot as usize).read() } } else { absent }
        })
    };
    let (indices, bits) = (read(0, NONE), read(1, 0));
    let ordinals = keys.ordinal(bits);
    let entries: [_; SLOTS] =
        array::from_fn(|item| Entry { index: indices[item], ordinal: ordinals[item] }.or_padding());
    // This also syncs, so all have read the count and the tile before ordering overwrites them.
    let [best] = team.fold([entries.iter().fold(u32::MAX, |best, entry| best.min(entry.ordinal))], Min);
    (Shortlist { count, best, bound }.places(team, keys, entries), indices, bits)
}
