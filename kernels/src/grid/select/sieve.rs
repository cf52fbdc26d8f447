//! The best `k` keys of a long row in one pass, where a sample of it gives a good enough bound.
//!
//! It is for a `k` so large that the listed chunks of a pyramid would be much of the row to read again. It keeps the keys
//! that meet the bound. If those are fewer than `k` or more than it has room for, it leaves the row to the pyramid.

use core::array;

use wavekit_shared::codec::Format;
use wavekit_shared::selection::{Room, SAMPLE_LEN, TeamSize};

use super::radix::Window;
use super::row::{self, Results, Row};
use super::shortlist::Shortlist;
use super::team::Team;
use super::{Entry, ITEMS, NONE, RESIDENT_THREADS, VECTOR, VECTORS, mask};
use crate::{Min, block};

const THREADS: u32 = TeamSize::MAX.0;
const SLOTS: usize = Room::LONG.slots as usize;
const SAMPLED: usize = (SAMPLE_LEN / THREADS) as usize;

/// The sample is made of runs of so many keys, spread evenly over the row.
const RUN: u32 = 32;

crate::kernel! {
    /// A block takes a row, and writes to `pending` whether its results are still to be found.
    #[threads(THREADS, resident_blocks = RESIDENT_THREADS / THREADS)]
    unsafe fn sieve(
        keys: *const u8,
        stride: u64,
        lengths: *const u32,
        values: *mut u8,
        indices: *mut u32,
        output_stride: u64,
        len: u32,
        k: u32,
        format: u32,
        pending: *mut u32,
    ) {
        let (row, format) = (block::index(), Format(format));
        // SAFETY: the host has checked the operands against the rows, and shaped the launch.
        unsafe {
            let team = Team::new(Some(THREADS), THREADS, Room::LONG);
            let keys = Row::new(keys, u64::from(row) * stride, len, format).limited(row::length(lengths, row, len));
            let (count, bound) = guess(team, keys, k).map_or((0, 0), |bound| (keep(team, keys, bound), bound));
            let failed = team.must(count < k || count > team.list_len());
            if team.thread == 0 {
                pending.add(row as usize).write(failed.into());
            }
            if !failed {
                let (places, indices_kept, keys_kept) = order(team, keys, count, bound);
                Results { values, indices, stride: output_stride, format }.put(row, k, places, indices_kept, keys_kept);
            }
        }
    }
}

/// A key's index and its bits.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Kept(u32, u32);

/// A rank that a third more than `k` keys are likely to meet, unless ties make it likely that too many do.
fn guess(team: Team, keys: Row, k: u32) -> Option<u32> {
    if team.must(keys.len < SAMPLE_LEN) {
        return None;
    }
    let spacing = keys.len / (SAMPLE_LEN / RUN);
    let spread = |position: u32| ((position / RUN * spacing) & !(RUN - 1)) + position % RUN;
    let starts: [_; SAMPLED / VECTOR] = row::striped(0, team.thread, THREADS).map(spread);
    let ranks: [u32; SAMPLED] = keys.rank(keys.load(starts));

    let in_sample = |count: u32| count * SAMPLE_LEN / keys.len;
    let wanted = in_sample(k + k / 3) + 8;
    let all = Window { low: 0, high: u32::MAX, before: 0, through: SAMPLE_LEN };
    let window = all.refine(team, &ranks, wanted, wanted + wanted / 16, keys.idle_bits::<u32>());
    (!team.must(window.through > in_sample(team.list_len()))).then_some(window.high)
}

/// Puts the keys that meet `bound` in the team's tile, and syncs. Returns how many, which is too many if any did not fit.
fn keep(team: Team, keys: Row, bound: u32) -> u32 {
    team.clear_counters();
    let (mut first, mut full) = (0, false);
    while first < keys.len && !full {
        let starts: [_; VECTORS] = row::striped(first, team.thread, THREADS);
        let ranks: [u32; ITEMS] = keys.rank(keys.load(starts));
        let mut chosen = keys.present(starts) & mask(&ranks, |rank| rank <= bound);
        while chosen != 0 && !full {
            let (item, slot) = (chosen.ilog2(), team.count(0));
            let index = starts[0] + item / VECTOR as u32 * THREADS * VECTOR as u32 + item % VECTOR as u32;
            (chosen, full) = (chosen ^ 1 << item, slot >= team.list_len());
            if !full {
                // Registers cannot be indexed, but the key is still in the cache.
                let [key] = keys.gather([index]);
                // SAFETY: the slot is in the tile, and the counter gave it to this thread alone.
                unsafe { team.tile().cast::<Kept>().add(slot as usize).write(Kept(index, key)) };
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
/// Those must be in the team's tile.
unsafe fn order(team: Team, keys: Row, count: u32, bound: u32) -> ([u32; SLOTS], [u32; SLOTS], [u32; SLOTS]) {
    let kept: [_; SLOTS] = team.slots().map(|slot| {
        // SAFETY: the caller vouches for the slot.
        if slot < count { unsafe { team.tile().cast::<Kept>().add(slot as usize).read() } } else { Kept(NONE, 0) }
    });
    let (indices, bits) = (kept.map(|kept| kept.0), kept.map(|kept| kept.1));
    let ranks = keys.rank(bits);
    let entries: [_; SLOTS] = array::from_fn(|item| Entry { index: indices[item], rank: ranks[item] }.or_padding());
    // This also syncs, so all have read the count and the tile before ordering overwrites them.
    let [best] = team.fold([entries.iter().fold(u32::MAX, |best, entry| best.min(entry.rank))], Min);
    (Shortlist { count, best, bound }.places(team, keys, entries), indices, bits)
}
