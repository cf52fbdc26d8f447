//! Guessing a cutoff for a row, by a radix select on a stratified sample of its keys.

use core::array;

use wavekit_shared::tuning::top_k::{Quota, SAMPLE_LEN, Sampling, TeamSize};

use crate::block;
use crate::block::io::row::Row;
use crate::block::ordinal::{Entry, NONE, Ordinal};
use crate::block::radix_select::Window;
use crate::block::team::Team;

/// The keys of the sample that each thread of the largest team holds.
pub(super) const SAMPLED: usize = (SAMPLE_LEN / TeamSize::MAX.0) as usize;

/// Guesses a cutoff that about `quota.aim` keys of the row meet.
pub(super) fn cutoff<W: Ordinal>(team: Team, keys: Row, quota: Quota) -> Entry<W> {
    if team.must(keys.len <= quota.capacity) {
        return Entry::PADDING;
    }
    let sampling = Sampling::of(keys.len);
    let wanted = (quota.aim as f32 / keys.len as f32 * sampling.len as f32) as u32 + 1;
    let most =
        wanted + ((quota.capacity - quota.aim) as f32 / keys.len as f32 * sampling.len as f32) as u32 / Quota::SLACK;
    Window::all(u32::MAX).cutoff(team, keys, &draw(keys, sampling), wanted, most)
}

/// This thread's share of a sample.
fn draw<W: Ordinal>(keys: Row, sampling: Sampling) -> [Entry<W>; SAMPLED] {
    let indices = array::from_fn(|item| {
        let position = item as u32 * TeamSize::MAX.0 + block::thread();
        if position < sampling.len { sampling.index(position, keys.len) } else { NONE }
    });
    let ordinals: [W; SAMPLED] = keys.ordinal(keys.gather(indices));
    array::from_fn(|item| Entry { index: indices[item], ordinal: ordinals[item] }.or_padding())
}
