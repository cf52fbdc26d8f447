//! Choosing how to select, from the length of a row and `k`.

use wavekit_shared::tuning::sort::MAX_ROW_LEN;
use wavekit_shared::tuning::top_k::{ITEMS, Pyramid, SAMPLE_LEN, THREADS, TeamSize};

use crate::tuning::Selection;

/// The teams that there are kernels for, where a row has levels above it.
const LONG_TEAMS: [TeamSize; 2] = [TeamSize(128), TeamSize::MAX];

/// The shortest chunk for which a team is worth having, if it is not the largest. Shorter ones make large levels.
const MIN_CHUNK_BITS: u32 = 5;

/// With fewer of the best `k` in its sample, a filter would often guess its bound wrong.
const MIN_SAMPLED_BEST: u32 = 64;

/// The keys that one block reads at a time to find the maxima of their chunks.
pub(super) const CHUNK_MAX_BLOCK_KEYS: u32 = THREADS * ITEMS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    /// A block sorts each row, and writes only its start.
    BlockSort,
    /// A team selects from each row, through the levels of chunk maxima above it if there are any.
    InRegisters(TeamSize, Pyramid),
    /// A team reads each row once for a bound, and a part of it again.
    TwoPass(TeamSize),
    /// A few more than `k` keys of each row are kept, and sorted.
    SampleFilter,
}

impl Method {
    /// `k` is from 1 to `len`.
    pub(super) fn choose(len: u32, k: u32, has_lengths: bool, tuning: Selection) -> Self {
        if !has_lengths && len <= MAX_ROW_LEN && (len <= tuning.sorted_len || k > len / tuning.sorted_share) {
            return Self::BlockSort;
        }
        if k > TeamSize::MAX.places() {
            return Self::SampleFilter;
        }
        if let Some(team) = two_pass_team(len, k, tuning) {
            return Self::TwoPass(team);
        }
        if len <= TeamSize::MAX.keys() {
            // With room for more than `k` on its list, a team can stop at a rough bound.
            return Self::InRegisters(TeamSize::fitting(len, k + k / 16), Pyramid::NONE);
        }
        let through = |chunks: u32| {
            let least = TeamSize::fitting(chunks << MIN_CHUNK_BITS, chunks);
            let teams = LONG_TEAMS.into_iter().filter(move |team| team.0 >= least.0);
            teams.map(move |team| (team, pyramid(team, len, chunks)))
        };
        // Each level costs a launch, which is worth more than that room or a smaller team.
        let options = through((k + k / 4).min(TeamSize::MAX.places())).chain(through(k));
        let (team, pyramid) = options.min_by_key(|(_, pyramid)| pyramid.top).expect("the largest team is among them");
        Self::InRegisters(team, pyramid)
    }

    /// The most threads that a launch has for each row of `len`, which limits the rows of a launch.
    pub(super) fn row_threads(self, len: u32) -> u32 {
        match self {
            // The sort splits its rows among launches by itself.
            Self::BlockSort => 1,
            Self::InRegisters(team, _) => team.0.max(len.div_ceil(CHUNK_MAX_BLOCK_KEYS) * THREADS),
            Self::TwoPass(team) => team.0,
            Self::SampleFilter => len.min(1 << 31),
        }
    }
}

/// The team that reads such rows in two passes, if that is faster than to hold them or to find their chunks' maxima.
fn two_pass_team(len: u32, k: u32, tuning: Selection) -> Option<TeamSize> {
    let holders = TeamSize::fitting(len, 0);
    let (pays, most) = if len <= holders.keys() {
        let fill = tuning.two_pass_percent[usize::from(holders.0 > 2 * TeamSize::MIN.0)];
        (100 * len <= fill * holders.keys(), holders.0 / 2)
    } else {
        (tuning.two_pass_long.iter().any(|&(most_k, most_len)| k <= most_k && len <= most_len), holders.0)
    };
    // Two to four rounds are best, but a bound is rough unless there are many more strands than `k`.
    let threads = TeamSize::fitting(len / 4 + 1, 2 * k).0.max(2 * TeamSize::MIN.0).min(most);
    let fits = threads >= TeamSize::MIN.0 && k <= 3 * threads && len <= TeamSize::MAX_ROUNDS * TeamSize(threads).keys();
    (pays && fits).then_some(TeamSize(threads))
}

/// Whether to try filtering each row by a sampled bound before finding its chunks' maxima. That pays if the sample would hold
/// enough of the best `k`, and if a block for each row is enough to keep the device busy.
pub(super) fn filters_first(rows: u64, len: u32, k: u32, multiprocessors: u32) -> bool {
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
    use wavekit_shared::tuning::top_k::Quota;

    use super::*;
    use crate::Target;
    use crate::tuning::Tuning;

    #[test]
    fn every_method_has_room_for_its_rows_and_needs_little_scratch() {
        let lens = (0..32).flat_map(|bits| {
            [1 << bits, (1 << bits) + 1, (1 << bits) + (1 << bits >> 1), (1 << bits) - 1 + (1 << bits)]
        });
        let ks = |len: u32| (1..=len.min(2050)).chain((0..20).map(move |bits| (len >> bits).max(1)));
        for (len, k) in lens.flat_map(|len| ks(len).map(move |k| (len, k))) {
            match Method::choose(len, k, k % 2 == 0, Tuning::of(Target::Sm80).selection) {
                Method::BlockSort => assert!(len <= MAX_ROW_LEN && k % 2 == 1),
                Method::TwoPass(team) => {
                    assert!(len <= TeamSize::MAX_ROUNDS * team.keys() && k <= team.places(), "{len} {k}");
                }
                Method::SampleFilter => assert!((k..=len).contains(&Quota::new(len, k).capacity), "{len} {k}"),
                Method::InRegisters(team, pyramid) => {
                    assert!(pyramid.len(pyramid.top, len) <= team.keys(), "{len} {k}");
                    assert!(k <= team.places() && k << pyramid.chunk_bits <= team.keys(), "{len} {k}");
                    assert!(pyramid.stride(len) <= len / 7 + 16, "{len} {k}");
                }
            }
        }
    }
}
