//! Choosing how to select, from the length of a row and `k`.

use wavekit_shared::selection::{MAX_NETWORK_LEN, NETWORK_ITEMS, Pyramid, TeamSize};

/// Rows up to this length are always sorted whole: even the smallest team would hold mostly padding.
const ALWAYS_SORTED: u32 = 32;

/// The shortest chunk for which a team is worth having, if it is not the largest. Shorter ones make large levels.
const MIN_CHUNK_BITS: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    /// So many lanes sort each row.
    Network { lanes: u32 },
    /// A team selects from each row, through the levels above it if there are any.
    Team(TeamSize, Pyramid),
}

impl Method {
    /// The greatest `k` for rows of `len`.
    pub(super) fn max_k(len: u32) -> u32 {
        if len <= TeamSize::MAX.keys() { len } else { TeamSize::MAX.places() }
    }

    /// `k` is from 1 to [`max_k`](Self::max_k).
    pub(super) fn choose(len: u32, k: u32) -> Self {
        if len <= ALWAYS_SORTED || (len <= MAX_NETWORK_LEN && 2 * k > len) {
            return Self::Network { lanes: len.div_ceil(NETWORK_ITEMS).next_power_of_two() };
        }
        // With room for more than `k` on its list, a team can stop at a rough bound.
        let places = k + k / 2;
        if len <= TeamSize::MAX.keys() {
            return Self::Team(TeamSize::fitting(len, places), Pyramid { chunk_bits: 0, top: 0 });
        }
        let through = |chunks: u32| {
            let team = TeamSize::fitting(chunks.max(32) << MIN_CHUNK_BITS, places);
            let teams = (team.0.ilog2()..=TeamSize::MAX.0.ilog2()).map(|bits| TeamSize(1 << bits));
            teams.map(move |team| (team, pyramid(team, len, chunks)))
        };
        // Each level costs a launch, which is worth more than that room or a smaller team.
        let options = through((k + k / 4).min(TeamSize::MAX.places())).chain(through(k));
        let (team, pyramid) = options.min_by_key(|(_, pyramid)| pyramid.top).expect("the largest team is among them");
        Self::Team(team, pyramid)
    }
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
        for (len, k) in lens.flat_map(|len| (1..=Method::max_k(len)).map(move |k| (len, k))) {
            match Method::choose(len, k) {
                Method::Network { lanes } => assert!(lanes <= 32 && lanes * NETWORK_ITEMS >= len),
                Method::Team(team, pyramid) => {
                    assert!(pyramid.len(pyramid.top, len) <= team.keys(), "{len} {k}");
                    assert!(pyramid.top == 0 || (k <= team.places() && k << pyramid.chunk_bits <= team.keys()));
                    assert!(pyramid.stride(len) <= len / 7 + 16, "{len} {k}");
                    assert!(team.shared_bytes(8) * (team.block_threads() / team.0) <= 64 << 10);
                }
            }
        }
    }
}
