//! Routing tokens to experts, by a team a token.

use core::array;
use core::f32::consts::LOG2_E;

use wavekit_shared::codec::Format;
use wavekit_shared::selection::TeamSize;
use wavekit_shared::selection::route::{RENORMALIZE, SOFTMAX};
use wavekit_shared::word::Word;

use super::row::{self, Row};
use super::shortlist::Goal;
use super::team::{Team, fold_lanes};
use super::{Entry, ITEMS, LEAN_THREADS, PLACES, VECTOR, VECTORS, pad, vector_bests};
use crate::{Key, arch};

#[cfg(feature = "route")]
crate::kernel! {
    /// `bias` may be null. `k` is at most 32, and at most the experts of the groups that are kept.
    #[threads(LEAN_THREADS)]
    unsafe fn route(
        logits: *const u8,
        stride: u64,
        bias: *const f32,
        weights: *mut f32,
        ids: *mut u32,
        tokens: u32,
        format: u32,
        groups: u32,
        group_len: u32,
        kept: u32,
        k: u32,
        options: u32,
        scale: f32,
        team_size: u32,
        group_threads: u32,
    ) {
        // SAFETY: the host has checked the operands against the tokens and experts, and shaped the launch.
        unsafe {
            let team = Team::new::<u32>(TeamSize(team_size));
            let (token, own) = team.row(tokens);
            let offset = u64::from(token) * stride;
            let router = Router { team, logits, offset, format: Format(format), bias, groups, group_len, group_threads };
            let chosen = router.choose(options & SOFTMAX != 0, kept, k);
            let sum = if options & RENORMALIZE == 0 { 1.0 } else { router.sum(chosen, k) };
            for &Choice { place, id, score } in &chosen {
                if own && place < k {
                    let at = (u64::from(token) * u64::from(k)) as usize + place as usize;
                    weights.add(at).write(score / sum * scale);
                    ids.add(at).write(id);
                }
            }
        }
    }
}

/// One token's logits, and a thread's view of them.
#[derive(Clone, Copy)]
struct Router {
    team: Team,
    logits: *const u8,
    offset: u64,
    format: Format,
    bias: *const f32,
    groups: u32,
    group_len: u32,
    group_threads: u32,
}

/// An expert on the shortlist, or padding, whose place is beyond `k`.
#[derive(Clone, Copy)]
struct Choice {
    place: u32,
    id: u32,
    score: f32,
}

/// What turns a logit into a score.
#[derive(Clone, Copy)]
enum Score {
    Sigmoid,
    Softmax { max: f32, factor: f32 },
}

impl Score {
    fn of(self, logit: f32) -> f32 {
        match self {
            Self::Sigmoid => arch::reciprocal(1.0 + exp(-logit)),
            // Hidden, or a later sum would fuse with the product in one place and not in another.
            Self::Softmax { max, factor } => f32::from_bits(arch::hide((exp(logit - max) * factor).to_bits())),
        }
    }
}

impl Router {
    fn choose(self, softmax: bool, kept: u32, k: u32) -> [Choice; PLACES] {
        let Self { team, groups, group_len, group_threads, .. } = self;
        let (group, seat) = (team.thread >> group_threads.trailing_zeros(), team.thread & (group_threads - 1));
        let (first, starts) = (group.min(groups - 1) * group_len, row::striped::<VECTORS>(0, seat, group_threads));
        let (logits, bias) = self.experts(first, group_len);
        let mut present = if group < groups { logits.present(starts) } else { 0 };

        let mut logits = self.widen(logits.load(starts));
        let (score, mut merits) = if softmax {
            pad(&mut logits, present, f32::NEG_INFINITY);
            let score = self.softmax(logits);
            (score, logits.map(|logit| score.of(logit)))
        } else {
            (Score::Sigmoid, logits.map(|logit| Score::Sigmoid.of(logit)))
        };
        if let Some(bias) = bias {
            // A few at a time, for the sake of registers.
            for (part, merits) in merits.as_chunks_mut::<{ 2 * VECTOR }>().0.iter_mut().enumerate() {
                let bias: [_; 2 * VECTOR] = bias.load(starts.as_chunks::<2>().0[part]);
                *merits = array::from_fn(|item| merits[item] + f32::from_bits(bias[item]));
            }
        }
        let mut ranks = merits.map(rank);
        pad(&mut ranks, present, u32::MAX);
        if kept < groups && self.group_place(group, seat, &ranks) >= kept {
            present = 0;
        }

        let (capacity, len) = ((2 * k + 8).min(team.size.places()), groups * group_len);
        let holders = kept * group_threads.min(group_len.div_ceil(VECTOR as u32));
        let goal = Goal { k, capacity, len, idle_bits: 0, holders, bound: u32::MAX };
        let start_of = |vector: u32| first + (vector * group_threads + seat) * VECTOR as u32;
        // SAFETY: nothing else uses the list.
        let (shortlist, ids) = unsafe {
            let shortlist = goal.shortlist(team, ranks, present, start_of, team.list(0));
            (shortlist, shortlist.indices(team, team.list(0)))
        };

        // Registers cannot be indexed, so the few scores that matter are worked out again.
        let (logits, bias) = self.experts(0, len);
        let (logits, bias) = (self.widen(logits.gather(ids)), bias.map_or([0; PLACES], |bias| bias.gather(ids)));
        let scores = logits.map(|logit| score.of(logit));
        let entries =
            array::from_fn(|item| Entry { index: ids[item], rank: rank(scores[item] + f32::from_bits(bias[item])) });
        let places = shortlist.places::<true>(team, goal, entries);
        array::from_fn(|item| Choice { place: places[item], id: ids[item], score: scores[item] })
    }

    /// The logits and biases of `len` experts.
    fn experts(self, first: u32, len: u32) -> (Row, Option<Row>) {
        // SAFETY: callers ask for a group or for all, and the kernel's caller vouches for those.
        unsafe {
            let bias = (!self.bias.is_null()).then(|| Row::new(self.bias.cast(), first.into(), len, f32::FORMAT));
            (Row::new(self.logits, self.offset + u64::from(first), len, self.format), bias)
        }
    }

    /// Logits as numbers. In the top of a word, a `bf16` already is an `f32`.
    fn widen<const N: usize>(self, logits: [u32; N]) -> [f32; N] {
        if self.format.is_f32_prefix() { logits.map(f32::from_bits) } else { logits.map(widen_f16) }
    }

    fn softmax(self, logits: [f32; ITEMS]) -> Score {
        let max = self.team.fold(logits.iter().copied().fold(f32::NEG_INFINITY, f32::max), f32::max);
        let sum = self.team.fold(logits.map(|logit| exp(logit - max)).iter().sum(), |a: f32, b| a + b);
        Score::Softmax { max, factor: arch::reciprocal(sum) }
    }

    /// The number of groups that beat this thread's.
    fn group_place(self, group: u32, seat: u32, ranks: &[u32; ITEMS]) -> u32 {
        let Self { team, .. } = self;
        let merge = |a: (u32, u32), b: (u32, u32)| (a.0.min(b.0), a.0.max(b.0).min(a.1).min(b.1));
        let best_two =
            |ranks: &[u32]| ranks.iter().fold((u32::MAX, u32::MAX), |two, &rank| merge(two, (rank, u32::MAX)));
        // The best two ranks are in different vectors, or else at different places in one.
        let by_place: [_; VECTOR] = array::from_fn(|place| {
            (0..VECTORS).fold(u32::MAX, |best, vector| best.min(ranks[vector * VECTOR + place]))
        });
        let (best, second) = best_two(&vector_bests(ranks));
        let (best, second) = fold_lanes((best, second.min(best_two(&by_place).1)), self.group_threads, merge);
        let own =
            Entry { index: group, rank: if self.bias.is_null() { best } else { rank(merit(best) + merit(second)) } };

        let list = team.list(1);
        // SAFETY: there are no more groups than threads. The first thread of each writes its slot, before the sync.
        unsafe {
            if seat == 0 {
                list.add(group as usize).write(own.rank);
            }
            team.sync();
            let beats = |index: u32| Entry { index, rank: list.add(index as usize).read() }.precedes(own);
            (0..self.groups).map(|group| u32::from(beats(group))).sum()
        }
    }

    /// The sum of the scores in the first `k` places, in an order that depends on nothing else.
    fn sum(self, chosen: [Choice; PLACES], k: u32) -> f32 {
        let (team, list) = (self.team, self.team.list(0).cast::<f32>());
        team.sync();
        // SAFETY: each of those places has one owner, which writes it between the two syncs.
        unsafe {
            for &Choice { place, score, .. } in &chosen {
                if place < k {
                    list.add(place as usize).write(score);
                }
            }
            team.sync();
            let own = team.slots().map(|place| if place < k { list.add(place as usize).read() } else { 0.0 });
            team.fold(own.iter().sum(), |a: f32, b| a + b)
        }
    }
}

fn exp(x: f32) -> f32 {
    arch::exp2(x * LOG2_E)
}

/// A word that is less for a greater merit. NaN counts as -inf, and no merit is -0.
fn rank(merit: f32) -> u32 {
    flip_positive(merit.max(f32::NEG_INFINITY).to_bits())
}

fn merit(rank: u32) -> f32 {
    f32::from_bits(flip_positive(rank))
}

fn flip_positive(bits: u32) -> u32 {
    bits ^ (!arch::hide(bits.spread_sign()) & u32::MAX >> 1)
}

/// The `f16` in the top of a word. Its fields are moved into place, and a product corrects the exponent's bias.
fn widen_f16(word: u32) -> f32 {
    const EXPONENT: u32 = 0x7c00_0000;
    let fields = (word.cast_signed() >> 3).cast_unsigned() & 0x8fff_e000;
    let special = if word & EXPONENT == EXPONENT { f32::INFINITY.to_bits() } else { 0 };
    f32::from_bits(fields | special) * f32::from_bits((127 + 112) << 23)
}
