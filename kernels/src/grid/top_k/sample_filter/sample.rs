//! Finding a row's cutoff by radix select: an estimate from a stratified sample, or else the true one.
//!
//! For example, to keep about 2,892 of 131,072 keys, the cutoff is the 181st best of a sample of 8,192.

use core::array;

use wavekit_shared::abi::top_k::Sampler;
use wavekit_shared::tuning::top_k::{Quota, SAMPLE_LEN, Sampling, TeamSize};

use crate::block::io::row::{self, Row};
use crate::block::ordinal::{Entry, NONE, Ordinal};
use crate::block::radix_select::Window;
use crate::block::radix_select::reader::Reader;
use crate::block::team::{ITEMS, Team, VECTOR, VECTORS};

/// The keys of the sample that each thread holds.
const SAMPLED: usize = (SAMPLE_LEN / TeamSize::MAX.0) as usize;

/// Estimates a cutoff that about `quota.aim` keys of the row meet. The team must be the largest.
pub(super) fn estimate_cutoff<W: Ordinal>(team: Team, keys: Row, Sampler { quota, seed }: Sampler) -> Entry<W> {
    if team.must(keys.len <= quota.capacity) {
        return Entry::PADDING;
    }
    let sampling = Sampling::new(keys.len, seed);
    let sample = draw::<W>(team, keys, sampling);
    let in_sample = |count: u32| (count as f32 * (sampling.len as f32 / keys.len as f32)) as u32;
    let wanted = in_sample(quota.aim) + 1;
    let most = wanted + in_sample(quota.capacity - quota.aim) / Quota::SLACK;

    // Every thread has a key that meets the worst of the threads' best ordinals. One histogram up to there is usually
    // fine enough, where all ordinals would take two.
    let own = sample.iter().fold(W::MAX, |best, entry| best.min(entry.ordinal));
    let [low, not_high] = team.fold([own, !own], W::better());
    let high = if wanted <= team.size.0 { !not_high } else { W::MAX };
    Window { low, high, before: 0, through: u32::MAX }.cutoff(team, keys, &sample, wanted, most)
}

/// Finds a cutoff that from `k` to `capacity` keys meet, or else all that there are. It reads them several times.
pub(super) fn true_cutoff<W: Ordinal>(team: Team, keys: Row, k: u32, capacity: u32) -> Entry<W> {
    let (vectors, start_of) = (keys.len.div_ceil(VECTOR as u32), |vector| vector * VECTOR as u32);
    let reader = Reader::<_, { VECTORS / 2 }, { ITEMS / 2 }> { team, keys, vectors, start_of };
    Window::all(keys.len).cutoff(team, keys, &reader, k, capacity)
}

/// This thread's share of a sample.
fn draw<W: Ordinal>(team: Team, keys: Row, sampling: Sampling) -> [Entry<W>; SAMPLED] {
    let index_of = |position: u32| if position < sampling.len { sampling.index(position) } else { NONE };
    let (indices, loaded): ([_; SAMPLED], _) = if sampling.run >= VECTOR as u32 {
        let starts: [_; SAMPLED / VECTOR] = row::striped(0, team.thread, team.size.0).map(index_of);
        (array::from_fn(|item| starts[item / VECTOR] | (item % VECTOR) as u32), keys.load(starts))
    } else {
        let indices = team.slots().map(index_of);
        (indices, keys.gather(indices))
    };
    let ordinals: [W; SAMPLED] = keys.ordinal(loaded);
    array::from_fn(|item| Entry { index: indices[item], ordinal: ordinals[item] }.or_padding())
}
