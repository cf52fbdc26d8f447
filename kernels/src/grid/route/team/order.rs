//! Putting a shortlist in order. It is so short that comparing every two experts is quickest.

use super::Router;
use crate::block::ordinal::Entry;
use crate::block::team::repeat;
use crate::grid::route::merit;
use crate::grid::route::score::Score;
use crate::grid::route::token::Choice;

/// The entries of a pair of experts, for one read.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Entries([Entry<u32>; 2]);

/// The logits of a pair of experts.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Logits([f32; 2]);

impl Router {
    /// Puts the `count` experts of the first list in order of merit, and syncs. Returns where they are, in shared
    /// memory. A thread takes a pair of them at a time.
    pub(super) fn order(self, count: u32, score: Score) -> *const Choice {
        let (Self { team, token, groups }, pairs) = (self, count.div_ceil(2));
        let (list, logits) = (team.list(0), team.counter(0).cast::<Logits>());
        let (chosen, entries) =
            (list.cast::<Choice>(), list.wrapping_add(2 * team.list_len() as usize).cast::<Entries>());
        // SAFETY: the counters are free, and the tile has room for the entries behind both lists. Each pair and each
        // place has one writer, and syncs come between that and its readers. Only experts' seats are listed.
        unsafe {
            team.share(pairs, |pair| {
                let id = |slot: u32| groups.expert(list.add(slot as usize).read());
                let ids = [id(2 * pair), id((2 * pair + 1).min(count - 1))];
                // Registers cannot be indexed, so the few merits that matter are worked out again.
                let bias = if token.biased { token.bias.gather_within(ids) } else { [0; 2] };
                let own = token.widen(token.logits.gather_within(ids));
                let scores = if token.biased { own.map(|logit| score.of(logit)) } else { own };
                let merit = |at: usize| merit::unless_masked(own[at], scores[at] + f32::from_bits(bias[at]));
                let entry = |at: usize| Entry { index: ids[at], ordinal: merit::ordinal(merit(at)) };
                let second =
                    Entry { ordinal: if 2 * pair + 1 < count { entry(1).ordinal } else { u32::MAX }, ..entry(1) };
                logits.add(pair as usize).write(Logits(own));
                entries.add(pair as usize).write(Entries([entry(0), second]));
            });
            team.sync();
            team.share(pairs, |pair| {
                let (Entries(own), Logits(logits)) =
                    (entries.add(pair as usize).read(), logits.add(pair as usize).read());
                let mut places = [0; 2];
                repeat(0, pairs, 1, |other| {
                    let Entries([a, b]) = entries.add(other as usize).read();
                    places = [0, 1].map(|at| own[at].place_with(b, own[at].place_with(a, places[at])));
                });
                for at in 0..2 {
                    chosen.add(places[at] as usize).write(Choice(own[at].index, logits[at]));
                }
            });
        }
        team.sync();
        chosen
    }
}
