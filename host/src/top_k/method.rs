//! Choosing how to select, from the length of a row and `k`.

use wavekit_shared::selection::{MAX_NETWORK_LEN, NETWORK_ITEMS, Pyramid, SAMPLE_LEN, TeamSize, VECTOR};
use wavekit_shared::tuning::MAX_ROW_LEN;

/// Rows up to this length are always sorted whole: even the smallest team would hold mostly padding.
const ALWAYS_SORTED: u32 = 32;

/// The teams that there are kernels for, where a row has levels above it.
const LONG_TEAMS: [TeamSize; 2] = [TeamSize(128), TeamSize::MAX];

/// The shortest chunk for which a team is worth having, if it is not the largest. Shorter ones make large levels.
const MIN_CHUNK_BITS: u32 = 5;

/// With fewer of the best `k` in its sample, the sieve would often guess wrong.
const MIN_SAMPLED_BEST: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    /// A block sorts each row, and writes only its start.
    Rows,
    /// So many lanes sort each row, which may have a length of its own.
    Network { lanes: u32 },
    /// A team selects from each row, through the levels above it if there are any.
    Team(TeamSize, Pyramid),
    /// The device-wide sort orders each row, or else the one level above it and then the best `k` chunks.
    Sort(Pyramid),
}

impl Method {
    /// `k` is from 1 to `len`.
    pub(super) fn choose(len: u32, k: u32, has_lengths: bool) -> Self {
        // With room for more than `k` on its list, a team can stop at a rough bound.
        let places = k.saturating_add(k / 16);
        let team = TeamSize::fitting(len, places);
        let is_mostly_idle = len <= ALWAYS_SORTED || places > 2 * TeamSize::fitting(len, 0).places();
        if !has_lengths && len <= MAX_ROW_LEN && is_mostly_idle {
            return Self::Rows;
        }
        if len <= ALWAYS_SORTED || (len <= MAX_NETWORK_LEN && 2 * k > len) {
            return Self::Network { lanes: len.div_ceil(NETWORK_ITEMS).next_power_of_two() };
        }
        if k > TeamSize::MAX.places() {
            // This makes the two sorts about as long as each other.
            let chunk_bits = ((len / k).ilog2() / 2).min(Pyramid::MAX_CHUNK_BITS);
            return Self::Sort(if chunk_bits < VECTOR.ilog2() {
                Pyramid::NONE
            } else {
                Pyramid { chunk_bits, top: 1 }
            });
        }
        if len <= TeamSize::MAX.keys() {
            return Self::Team(team, Pyramid::NONE);
        }
        let through = |chunks: u32| {
            let least = TeamSize::fitting(chunks << MIN_CHUNK_BITS, chunks);
            let teams = LONG_TEAMS.into_iter().filter(move |team| team.0 >= least.0);
            teams.map(move |team| (team, pyramid(team, len, chunks)))
        };
        // Each level costs a launch, which is worth more than that room or a smaller team.
        let options = through((k + k / 4).min(TeamSize::MAX.places())).chain(through(k));
        let (team, pyramid) = options.min_by_key(|(_, pyramid)| pyramid.top).expect("the largest team is among them");
        Self::Team(team, pyramid)
    }
}

/// Whether to try the sieve before a pyramid: its sample would hold enough of the best `k`, and a block a row is enough to
/// keep a device busy.
pub(super) fn sieves(rows: u64, len: u32, k: u32, multiprocessors: u32) -> bool {
    k * SAMPLE_LEN / len >= MIN_SAMPLED_BEST && rows >= multiprocessors.into()
}

/// The lowest pyramid over `len` keys of which `team` can hold the top, or so many `chunks`.
fn pyramid(team: TeamSize, len: u32, chunks: u32) -> Pyramid {
    let mut pyramid = Pyramid { chunk_bits: (team.keys() / chunks).ilog2().min(Pyramid::MAX_CHUNK_BITS), top: 1 };
    while pyramid.len(pyramid.top, len) > team.keys() {
        pyramid.top += 1;
    }
    pyramid
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_method_has_room_for_its_rows_and_needs_little_scratch() {
        let lens = (0..32).flat_map(|bits| [1 << bits, (1 << bits) + 1, (1 << bits) - 1 + (1 << bits)]);
        let ks = |len: u32| (1..=len.min(2050)).chain((0..20).map(move |bits| (len >> bits).max(1)));
        for (len, k) in lens.flat_map(|len| ks(len).map(move |k| (len, k))) {
            match Method::choose(len, k, k % 2 == 0) {
                Method::Rows => assert!(len <= MAX_ROW_LEN && k % 2 == 1),
                Method::Network { lanes } => assert!(lanes <= 32 && lanes * NETWORK_ITEMS >= len),
                Method::Sort(pyramid) => assert!(pyramid.len(pyramid.top, len) >= k, "{len} {k}"),
                Method::Team(team, pyramid) => {
                    assert!(pyramid.len(pyramid.top, len) <= team.keys(), "{len} {k}");
                    assert!(k <= team.places() && k << pyramid.chunk_bits <= team.keys(), "{len} {k}");
                    assert!(pyramid.stride(len) <= len / 7 + 16, "{len} {k}");
                }
            }
        }
    }
}
