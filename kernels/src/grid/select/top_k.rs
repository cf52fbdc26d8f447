//! The best `k` keys of each row, by a team a row.
//!
//! If the row has a [`Pyramid`], the team starts at its top, and at each level below reads only the chunks that it listed.

use core::array;

use wavekit_shared::codec::{Codec, Format};
use wavekit_shared::selection::{Pyramid, TeamSize};

use super::row::{self, Results, Row};
use super::shortlist::{Goal, Shortlist};
use super::team::Team;
use super::{Entry, LEAN_THREADS, NONE, PLACES, Rank, VECTOR, VECTORS, mask, pad};

macro_rules! entry_point {
    ($feature:literal, $name:ident, $word:ty, $threads:expr, $long:literal) => {
        #[cfg(feature = $feature)]
        crate::kernel! {
            /// The team holds the top level, and the chunks of `k` keys. With no levels, `k` may exceed its places.
            #[threads($threads)]
            unsafe fn $name(
                keys: *const u8,
                stride: u64,
                lengths: *const u32,
                values: *mut u8,
                indices: *mut u32,
                output_stride: u64,
                rows: u32,
                len: u32,
                k: u32,
                format: u32,
                team_size: u32,
                levels: *const u8,
                chunk_bits: u32,
                top: u32,
            ) {
                let (format, pyramid) = (Format(format), Pyramid { chunk_bits, top: if $long { top } else { 0 } });
                let results = Results { values, indices, stride: output_stride, format };
                // SAFETY: the host has checked the operands against the rows, filled the levels and shaped the launch.
                unsafe {
                    let team = Team::new::<$word>(TeamSize(team_size));
                    let (row, own) = team.row(rows);
                    let keys = Row::new(keys, u64::from(row) * stride, len, format);
                    let keys = keys.limited(row::length(lengths, row, len));
                    Search { team, keys, pyramid, levels, row, full_len: len }.run::<$word, $long>(k, own, results);
                }
            }
        }
    };
}
// `top_k` leaves out the code for levels and for more than one round. Wide keys need twice the registers.
entry_point!("top-k", top_k, u32, LEAN_THREADS, false);
entry_point!("top-k", top_k_long, u32, LEAN_THREADS, true);
entry_point!("top-k-wide", top_k_long, u64, TeamSize::MAX.0, true);

/// One row, and the levels above it.
#[derive(Clone, Copy)]
struct Search {
    team: Team,
    keys: Row,
    pyramid: Pyramid,
    /// The levels of all rows.
    levels: *const u8,
    row: u32,
    /// The row's length before any limit, which is what the levels are laid out for.
    full_len: u32,
}

impl Search {
    /// Fills the row's results if it is the team's `own`, in `ROUNDS` of as many as the team has places for.
    ///
    /// # Safety
    ///
    /// The results must have `k` places for the row.
    unsafe fn run<W: Rank, const ROUNDS: bool>(self, k: u32, own: bool, results: Results) {
        let (mut done, mut last) = (0, Entry::PADDING);
        loop {
            let wanted = (k - done).min(self.team.size.places());
            let (goal, shortlist) = self.descend::<W>(wanted, (done > 0).then_some(last));
            let (team, codec) = (self.team.pinned(), Codec::new(self.keys.format));
            // SAFETY: the list of level 0 was the last to be made.
            let indices = unsafe { shortlist.indices(team, team.list(0)) };
            let values = self.keys.gather(indices);
            let entries = array::from_fn(|item| Entry { index: indices[item], rank: codec.rank(values[item]) });
            let places = shortlist.places::<false>(team, goal, entries);

            let end = done + wanted;
            // SAFETY: no two entries of the team have the same place.
            unsafe {
                results.put(self.row, if own { end } else { 0 }, places.map(|place| done + place), indices, values)
            };
            if !ROUNDS || end == k {
                break;
            }
            let is_last = |item: usize| places[item] == wanted - 1;
            let own_last =
                (0..PLACES).fold(None, |found, item| if is_last(item) { Some(entries[item]) } else { found });
            (done, last) = (end, team.broadcast(own_last.map(Entry::or_padding)));
        }
    }

    /// Lists the best `k` keys of the row that come `after` an entry, if one is given.
    fn descend<W: Rank>(self, k: u32, after: Option<Entry<W>>) -> (Goal<W>, Shortlist<W>) {
        let Pyramid { chunk_bits, top } = self.pyramid;
        let idle_bits = W::BITS - self.keys.format.bits();
        let (mut level, mut above) = (top, None::<Shortlist<W>>);
        loop {
            let team = self.team.pinned();
            let (keys, chunks) = (self.level(level), team.list(level + 1));
            // A position counts through the top level, or else through the listed chunks.
            let locate = |position: u32| match above {
                None => position,
                Some(above) if position >> chunk_bits >= above.count => NONE,
                Some(_) => {
                    // SAFETY: the chunk is on the list of the level above.
                    let chunk = unsafe { chunks.add((position >> chunk_bits) as usize).read() };
                    chunk << chunk_bits | position & !(u32::MAX << chunk_bits)
                }
            };
            let start_of = |vector: u32| locate((vector * team.size.0 + team.thread) * VECTOR as u32);
            let starts: [_; VECTORS] = array::from_fn(|vector| start_of(vector as u32));
            let (mut ranks, mut present) = keys.ranks(starts);
            if let Some(after) = after {
                let entry =
                    |item: usize| Entry { index: starts[item / VECTOR] + (item % VECTOR) as u32, rank: ranks[item] };
                present &= mask(&array::from_fn(entry), |entry| after.precedes(entry));
                pad(&mut ranks, present, W::MAX);
            }

            let room = if level == 0 { u32::MAX } else { team.size.keys() >> chunk_bits };
            let goal = Goal {
                k,
                capacity: (2 * k + 8).min(team.size.places()).min(room),
                len: keys.len.max(1),
                idle_bits,
                holders: team.size.0.min(keys.len / VECTOR as u32),
                bound: above.map_or(W::MAX, |above| !(!above.bound & W::MAX << idle_bits)),
            };
            // SAFETY: levels take turns with the two lists.
            let shortlist = unsafe { goal.shortlist(team, ranks, present, start_of, team.list(level)) };
            if level == 0 {
                return (goal, shortlist);
            }
            (level, above) = (level - 1, Some(shortlist));
        }
    }

    fn level(self, level: u32) -> Row {
        let Self { keys, pyramid, full_len, .. } = self;
        if level == 0 {
            return keys;
        }
        let offset =
            u64::from(self.row) * u64::from(pyramid.stride(full_len)) + u64::from(pyramid.offset(level, full_len));
        let len = pyramid.len(level, full_len).next_multiple_of(VECTOR as u32);
        // SAFETY: that is where the level lies.
        unsafe { Row::new(self.levels, offset, len, Pyramid::format(keys.format)) }
            .limited(pyramid.len(level, keys.len))
    }
}
