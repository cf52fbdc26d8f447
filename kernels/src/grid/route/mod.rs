//! Routing tokens to experts, by a team a token.

mod groups;

use core::f32::consts::LOG2_E;

use wavekit_shared::codec::Format;
use wavekit_shared::selection::route::{RENORMALIZE, SOFTMAX};
use wavekit_shared::selection::{Room, Seating, TeamSize};
use wavekit_shared::word::Word;

use self::groups::Groups;
use crate::block::io::row::Row;
use crate::block::ordinal::{Entry, NONE};
use crate::block::radix_select::shortlist::Goal;
use crate::block::team::{ITEMS, Team, VECTORS, pad, repeat, vector_bests};
use crate::{Key, Max, Sum, arch};

/// The threads that share a multiprocessor of an NVIDIA GPU, which leaves each 80 registers.
const ROUTING_THREADS: u32 = 768;

/// Each kernel is for teams of one size, or else takes that as an argument.
macro_rules! entry_points {
    ($($name:ident: $size:expr),*) => {$(
        crate::kernel! {
            /// `bias` may be null. `k` is at most 32, and at most the experts of the groups that are kept.
            #[threads(
                TeamSize::or_max($size).block_threads(),
                resident_blocks = ROUTING_THREADS / TeamSize::or_max($size).block_threads()
            )]
            unsafe fn $name(
                logits: *const u8,
                stride: u64,
                bias: *const f32,
                weights: *mut f32,
                ids: *mut u32,
                tokens: u32,
                format: u32,
                groups: u32,
                group_len: u32,
                inverse: u32,
                kept: u32,
                k: u32,
                options: u32,
                scale: f32,
                team_size: u32,
            ) {
                let (seating, experts) = (Seating { groups, group_len, inverse }, groups * group_len);
                // SAFETY: the host has checked the operands against the tokens and experts, and shaped the launch.
                unsafe {
                    let team = Team::new($size, team_size, Room::ROUTE);
                    let (token, own) = team.row(tokens);
                    let logits = Row::new(logits, u64::from(token) * stride, experts, Format(format));
                    let (biased, bias) = (!bias.is_null(), Row::new(bias.cast(), 0, experts, f32::FORMAT));
                    let (logits, bias) = (logits.in_pieces(group_len), bias.in_pieces(group_len));
                    let router = Router { team, logits, bias, biased, groups: Groups { team, seating, kept } };

                    let (count, score) = router.shortlist(options & SOFTMAX != 0, k);
                    let chosen = router.first(count, score, k);
                    let own_sum = chosen[0].1 + chosen[1].1;
                    let [sum] = if options & RENORMALIZE == 0 { [1.0] } else { team.fold([own_sum], Sum) };
                    for (slot, &Choice(id, score)) in chosen.iter().enumerate() {
                        let place = team.slots::<2>()[slot];
                        if own && place < k {
                            let at = (u64::from(token) * u64::from(k)) as usize + place as usize;
                            weights.add(at).write(score / sum * scale);
                            ids.add(at).write(id);
                        }
                    }
                }
            }
        }
    )*};
}
entry_points!(route_4: Some(4), route_8: Some(8), route_16: Some(16), route_32: Some(32), route: None);

/// One token's logits, and a thread's view of them.
#[derive(Clone, Copy)]
struct Router {
    team: Team,
    logits: Row,
    /// Of no use unless `biased`.
    bias: Row,
    biased: bool,
    groups: Groups,
}

/// An expert's id and score.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Choice(u32, f32);

/// The entries of a pair of experts, for one read.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Entries([Entry<u32>; 2]);

/// Their scores.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Scores([f32; 2]);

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
    /// Puts the seats of the best `k` experts and a few more on the team's first list. Returns how many, and how to score them.
    fn shortlist(self, softmax: bool, k: u32) -> (u32, Score) {
        let Self { team, groups, .. } = self;
        let (starts, mut present) = groups.vectors(self.logits);
        let mut logits = self.widen(self.logits.load(starts));
        let (score, mut merits) = if softmax {
            pad(&mut logits, present, f32::NEG_INFINITY);
            let score = self.softmax(logits);
            (score, logits.map(|logit| score.of(logit)))
        } else {
            (Score::Sigmoid, logits.map(|logit| Score::Sigmoid.of(logit)))
        };
        if self.biased {
            merits = self.bias.load_with(starts, |item, bias| merits[item] + f32::from_bits(bias));
        }
        let mut ordinals = merits.map(ordinal);
        pad(&mut ordinals, present, u32::MAX);

        let bests: [_; VECTORS] = if groups.are_all_kept() {
            vector_bests(&ordinals)
        } else {
            let worth = |best, second| if self.biased { ordinal(merit(best) + merit(second)) } else { best };
            groups.drop_worst(&ordinals, &mut present, worth)
        };
        let (capacity, holders) = ((2 * k + 8).min(team.list_len()), groups.kept_vectors().min(team.size.0));
        let goal = Goal { k, capacity, len: team.size.keys(), idle_bits: 0, holders, bound: u32::MAX };
        // SAFETY: nothing else uses the list.
        let shortlist = unsafe { goal.shortlist(team, ordinals, present, bests, |at| groups.seat(at), team.list(0)) };
        (shortlist.count, score)
    }

    /// The ids and scores in this thread's places among the first `k` of the list, in order. Other places score zero.
    ///
    /// The list is so short that comparing every two of its `count` experts is quickest. A thread takes a pair at a time.
    fn first(self, count: u32, score: Score, k: u32) -> [Choice; 2] {
        let (team, pairs) = (self.team, count.div_ceil(2));
        let (list, scores) = (team.list(0), team.counter(0).cast::<Scores>());
        let (chosen, entries) =
            (list.cast::<Choice>(), list.wrapping_add(2 * team.list_len() as usize).cast::<Entries>());
        // SAFETY: the counters are free, and the tile has room for the entries behind both lists. Each pair and each place
        // has one writer, and syncs come between that and its readers.
        unsafe {
            team.share(pairs, |pair| {
                let id =
                    |slot: u32| if slot < count { self.groups.expert(list.add(slot as usize).read()) } else { NONE };
                let ids = [id(2 * pair), id(2 * pair + 1)];
                // Registers cannot be indexed, so the few scores that matter are worked out again.
                let bias = if self.biased { self.bias.gather(ids) } else { [0; 2] };
                let own = self.widen(self.logits.gather(ids)).map(|logit| score.of(logit));
                let entry = |at: usize| Entry { index: ids[at], ordinal: ordinal(own[at] + f32::from_bits(bias[at])) };
                scores.add(pair as usize).write(Scores(own));
                entries.add(pair as usize).write(Entries([entry(0), entry(1).or_padding()]));
            });
            team.sync();
            team.share(pairs, |pair| {
                let (Entries(own), Scores(scores)) =
                    (entries.add(pair as usize).read(), scores.add(pair as usize).read());
                let mut places = [0; 2];
                repeat(0, pairs, 1, |other| {
                    let Entries([a, b]) = entries.add(other as usize).read();
                    places = [0, 1].map(|at| own[at].place_with(b, own[at].place_with(a, places[at])));
                });
                for at in 0..2 {
                    chosen.add(places[at] as usize).write(Choice(own[at].index, scores[at]));
                }
            });
            team.sync();
            team.slots().map(|place| if place < k { chosen.add(place as usize).read() } else { Choice(NONE, 0.0) })
        }
    }

    /// Logits as numbers. In the top of a word, a `bf16` already is an `f32`.
    fn widen<const N: usize>(self, logits: [u32; N]) -> [f32; N] {
        if self.logits.format.is_f32_prefix() { logits.map(f32::from_bits) } else { logits.map(widen_f16) }
    }

    fn softmax(self, logits: [f32; ITEMS]) -> Score {
        let [max] = self.team.fold([logits.iter().copied().fold(f32::NEG_INFINITY, f32::max)], Max);
        self.team.sync();
        let [sum] = self.team.fold([logits.map(|logit| exp(logit - max)).iter().sum::<f32>()], Sum);
        self.team.sync();
        Score::Softmax { max, factor: arch::reciprocal(sum) }
    }
}

fn exp(x: f32) -> f32 {
    arch::exp2(x * LOG2_E)
}

/// A word that is less for a greater merit. NaN counts as -inf, and no merit is -0.
fn ordinal(merit: f32) -> u32 {
    flip_positive(merit.max(f32::NEG_INFINITY).to_bits())
}

fn merit(ordinal: u32) -> f32 {
    f32::from_bits(flip_positive(ordinal))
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
