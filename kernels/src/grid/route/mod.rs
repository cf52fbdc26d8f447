//! Routing each token of a mixture-of-experts layer to its best `k` experts, with one team of threads for a token.
//!
//! The team turns the token's logits into [`merit`]s, drops the worst [`groups`] of experts, and finds the best `k`
//! that remain by the radix select of top-k. The weights are then worked out afresh from the logits of those `k` (see
//! [`score`]).
//!
//! For example, DeepSeek-V3 has 256 experts, so a team of 8 threads holds 32 logits each. It keeps 4 of the 8 groups,
//! lists at most 24 of the 128 experts in them, puts the list in order, and writes the first 8.

mod groups;
mod merit;
mod score;

use core::array;

use wavekit_shared::abi::route as abi;
use wavekit_shared::tuning::route::{RENORMALIZE, SOFTMAX};
use wavekit_shared::tuning::top_k::{Room, TeamSize};

use self::groups::Groups;
use self::merit::MASKED;
use self::score::{Score, Softmax};
use crate::block::io::row::{self, Row};
use crate::block::ordinal::{Entry, NONE};
use crate::block::radix_select::shortlist::Goal;
use crate::block::team::{ITEMS, Team, VECTOR, VECTORS, pad, repeat, vector_minima};
use crate::grid::common::entry::entry_points;
use crate::{Key, Max, Sum, arch, wave};

/// The threads that share a multiprocessor of an NVIDIA GPU, which leaves each 80 registers.
const ROUTING_THREADS: u32 = 768;

/// Experts nearly fill a team if every thread has at least this many whole vectors of them, as with 256, 384 or 896
/// experts.
const WHOLE_VECTORS: usize = VECTORS * 3 / 4;

entry_points! {
    #[threads(
        TeamSize::or_max(VARIANT).block_threads(),
        resident_blocks = ROUTING_THREADS / TeamSize::or_max(VARIANT).block_threads()
    )]
    unsafe fn [route_4, route_8, route_16, route_32, route](arguments: abi::Route) {
        let abi::Route { logits, bias, weights, ids, tokens, format, seating, kept, k, options, scale, team_size } =
            arguments;
        let (experts, group_len) = (seating.groups * seating.group_len, seating.group_len);
        // SAFETY: the host has checked the operands against the tokens and experts, and shaped the launch.
        unsafe {
            let team = Team::new(VARIANT, team_size, Room::ROUTE);
            let (token, own) = team.row(tokens);
            let logits = Row::new(logits.start, u64::from(token) * logits.stride, experts, format);
            let (biased, bias) = (!bias.is_null(), Row::new(bias.cast(), 0, experts, f32::FORMAT));
            let (logits, bias) = (logits.in_pieces(group_len), bias.in_pieces(group_len));
            let groups = Groups { team, seating, kept };
            let router = Router { team, logits, bias, biased, groups, options, scale, k };
            let first = (u64::from(token) * u64::from(k)) as usize;
            router.run(own, weights.add(first), ids.add(first));
        }
    }
}

/// One token's logits, and a thread's view of them.
#[derive(Clone, Copy)]
struct Router {
    team: Team,
    logits: Row,
    /// Of no use unless `biased`.
    bias: Row,
    biased: bool,
    groups: Groups,
    options: u32,
    scale: f32,
    k: u32,
}

/// An expert's id and logit.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Choice(u32, f32);

/// The entries of a pair of experts, for one read.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Entries([Entry<u32>; 2]);

/// The logits of a pair of experts.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Logits([f32; 2]);

impl Router {
    /// Routes the token, and writes the results if the token is the team's `own`.
    ///
    /// # Safety
    ///
    /// Both outputs must have `k` elements, which only the team that owns the token writes.
    unsafe fn run(self, own: bool, weights: *mut f32, ids: *mut u32) {
        let (count, score) = self.shortlist();
        let chosen = self.order(count, score);
        // SAFETY: at least `k` experts were listed, a team has at least `k / 2` threads, and the caller vouches for the
        // rest.
        unsafe {
            if self.k <= self.team.size.0 {
                self.finish::<1>(chosen, score, own, weights, ids);
            } else {
                self.finish::<2>(chosen, score, own, weights, ids);
            }
        }
    }

    /// Puts the seats of the best `k` experts, and of a few more, on the team's first list.
    ///
    /// Returns the length of the list, and the function that scores the token's logits.
    fn shortlist(self) -> (u32, Score) {
        let Self { team, groups, k, .. } = self;
        let (softmax, merits, mut present) = match self.biased_sigmoid_merits() {
            Some((merits, present)) => (Softmax::UNIT, merits, present),
            None => {
                let (starts, present) = groups.vectors(self.logits);
                let (softmax, merits) = self.merits(starts, present);
                (softmax, merits, present)
            }
        };
        let mut ordinals = merits.map(merit::ordinal);
        pad(&mut ordinals, present, u32::MAX);

        let bests: [_; VECTORS] = if groups.are_all_kept() {
            vector_minima(&ordinals)
        } else {
            let worth = |best, second| if self.biased { merit::of_group(best, second) } else { best };
            groups.drop_worst(&ordinals, &mut present, worth)
        };
        let (capacity, holders) = ((2 * k + 8).min(team.list_len()), groups.kept_vectors().min(team.size.0));
        let goal = Goal { k, capacity, len: team.size.keys(), idle_bits: 0, holders, bound: u32::MAX };
        let (best, mut window) = goal.window(team, bests);
        if !self.biased {
            // The best logits may lie on both sides of zero. Most of their range of ordinals is then taken by tiny
            // numbers, so one histogram tells little. More of them are much cheaper on the vectors' bests than on all
            // the logits.
            window = window.refine(team, &bests, k, k + k / 2, 0);
        }
        let seat = |vector| groups.seat(vector);
        // SAFETY: nothing else uses the list.
        let shortlist =
            unsafe { goal.shortlist_within(team, ordinals, present, (best, window.high), seat, team.list(0)) };
        (shortlist.count, if self.has(SOFTMAX) { Score::Softmax(softmax) } else { Score::Sigmoid })
    }

    /// A faster way to the same bits as [`merits`](Self::merits) gives, for a sigmoid with a bias, as DeepSeek-V3 and
    /// Kimi K2 have. It also returns a bit for each item that is an expert.
    ///
    /// It returns `None` unless the experts are aligned and nearly fill the team. Most addresses are then constant
    /// offsets, which leaves the registers to load the biases together with the logits, and to test both at once.
    fn biased_sigmoid_merits(self) -> Option<([f32; ITEMS], u32)> {
        let Self { team, logits, bias, .. } = self;
        let fills = logits.len >= team.size.0 * (WHOLE_VECTORS * VECTOR) as u32;
        if !wave::all(self.biased & !self.has(SOFTMAX) & fills & logits.is_aligned() & bias.is_aligned()) {
            return None;
        }
        let mut starts: [_; VECTORS] = row::striped(0, team.thread, team.size.0);
        let mut present = u32::MAX;
        for vector in WHOLE_VECTORS..VECTORS {
            present &= if starts[vector] < logits.len { u32::MAX } else { !(0xf << (vector * VECTOR)) };
            starts[vector] = starts[vector].min(logits.len - VECTOR as u32);
        }
        // SAFETY: both rows are aligned, and each vector lies within them or was clamped to their last.
        let (mut biases, mut logits): ([_; ITEMS], [_; ITEMS]) = unsafe {
            // Without the pin, these loads would be moved to after the wait for the logits.
            (bias.load_aligned(starts).map(arch::pin).map(f32::from_bits), self.widen(logits.load_aligned(starts)))
        };
        if !merit::are_finite(ITEMS, |item| (logits[item], biases[item])) {
            // A bias of -inf masks an expert whatever its score is, as long as that is not NaN.
            let floor = merit::pinned_floor();
            for item in 0..ITEMS {
                let counts = (logits[item] > floor) & (biases[item] > floor);
                logits[item] = if counts { logits[item] } else { 0.0 };
                biases[item] = if counts { biases[item] } else { MASKED };
            }
        }
        Some((array::from_fn(|item| Score::Sigmoid.of(logits[item]) + biases[item]), present))
    }

    /// The denominator of any softmax, and the merits of this thread's experts, whose vectors begin at `starts`.
    fn merits(self, starts: [u32; VECTORS], present: u32) -> (Softmax, [f32; ITEMS]) {
        let mut values = self.widen(self.logits.load(starts));
        let mut unmasked = merit::unmasked(&values);
        let mut softmax = Softmax::UNIT;
        // Each step below works in place. Pinning their conditions keeps them from being joined into the arms of one
        // branch, across which AMD's compiler would hold the logits in 32 more registers.
        let when = |condition: bool| arch::pin(condition.into()) != 0;

        // Renormalising cancels the softmax's denominator, so only a bias still needs it then.
        if self.has(SOFTMAX) && (self.biased || !self.has(RENORMALIZE)) {
            pad(&mut values, present & unmasked, MASKED);
            softmax = Softmax::of(self.team, &values);
        }
        if when(self.biased && self.has(SOFTMAX)) {
            values = values.map(|logit| Score::Softmax(softmax).of(logit));
        }
        if when(self.biased && !self.has(SOFTMAX)) {
            values = values.map(|logit| Score::Sigmoid.of(logit));
        }
        if when(self.biased) {
            // Without the hiding, LLVM would merge the loads of whole vectors with those of single biases.
            let add = |item: usize, bias| arch::hide((values[item] + f32::from_bits(bias)).to_bits());
            values = self.bias.load_with(starts, add).map(f32::from_bits);
            unmasked &= merit::unmasked(&values);
        }
        if when(!self.biased) {
            // Adding zero turns -0 into +0, so that the two tie.
            values = values.map(|logit| logit + 0.0);
        }
        pad(&mut values, unmasked, MASKED);
        (softmax, values)
    }

    /// Puts the `count` listed experts in order of merit, and syncs. Returns where they are, in shared memory.
    ///
    /// The list is so short that comparing every two experts is quickest. A thread takes a pair of them at a time.
    fn order(self, count: u32, score: Score) -> *const Choice {
        let (team, pairs) = (self.team, count.div_ceil(2));
        let (list, logits) = (team.list(0), team.counter(0).cast::<Logits>());
        let (chosen, entries) =
            (list.cast::<Choice>(), list.wrapping_add(2 * team.list_len() as usize).cast::<Entries>());
        // SAFETY: the counters are free, and the tile has room for the entries behind both lists. Each pair and each
        // place has one writer, and syncs come between that and its readers.
        unsafe {
            team.share(pairs, |pair| {
                let id =
                    |slot: u32| if slot < count { self.groups.expert(list.add(slot as usize).read()) } else { NONE };
                let ids = [id(2 * pair), id(2 * pair + 1)];
                // Registers cannot be indexed, so the few merits that matter are worked out again.
                let bias = if self.biased { self.bias.gather(ids) } else { [0; 2] };
                let own = self.widen(self.logits.gather(ids));
                let unbiased = if self.biased { own.map(|logit| score.of(logit)) } else { own };
                let entry = |at: usize| {
                    let merit = (unbiased[at] + f32::from_bits(bias[at])).max(MASKED);
                    Entry { index: ids[at], ordinal: merit::ordinal(if own[at] > MASKED { merit } else { MASKED }) }
                };
                logits.add(pair as usize).write(Logits(own));
                entries.add(pair as usize).write(Entries([entry(0), entry(1).or_padding()]));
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

    /// Works out the weights of the first `k` experts in `chosen`, `N` a thread, and writes them and the ids.
    ///
    /// # Safety
    ///
    /// As [`run`](Self::run). `chosen` must have `k` elements, and `k` be at most `N` for each thread.
    unsafe fn finish<const N: usize>(
        self,
        chosen: *const Choice,
        score: Score,
        own: bool,
        weights: *mut f32,
        ids: *mut u32,
    ) {
        let (team, places) = (self.team, self.team.slots::<N>());
        let chosen = places.map(|place| {
            // SAFETY: the place is below `k`.
            if place < self.k { unsafe { chosen.add(place as usize).read() } } else { Choice(NONE, MASKED) }
        });
        let numerators = chosen.map(|Choice(_, logit)| score.numerator(logit));

        let (mut peak, mut total) = score.denominator();
        if self.has(RENORMALIZE) {
            [peak] = team.fold([crate::reduce(numerators.map(|numerator| numerator.exponent), Max)], Max);
            team.sync();
        }
        let shares: [_; N] = array::from_fn(|slot| numerators[slot].below(peak));
        if self.has(RENORMALIZE) {
            let [sum] = team.fold([crate::reduce(shares.map(|share| share.value()), Sum)], Sum);
            // The sum is at least a half, unless every chosen expert is masked. Their weights are then zero.
            total = sum.max(0.25);
        }
        for slot in 0..N {
            if own && places[slot] < self.k {
                // SAFETY: the place is below `k`, and is this thread's alone.
                unsafe {
                    weights.add(places[slot] as usize).write(shares[slot].weight(total, self.scale));
                    ids.add(places[slot] as usize).write(chosen[slot].0);
                }
            }
        }
    }

    fn has(self, option: u32) -> bool {
        self.options & option != 0
    }

    /// Logits as numbers. In the top of a word, a `bf16` already is an `f32`.
    fn widen<const N: usize>(self, logits: [u32; N]) -> [f32; N] {
        if self.logits.format.is_f32_prefix() { logits.map(f32::from_bits) } else { logits.map(widen_f16) }
    }
}

/// The `f16` in the top of a word. Its fields are moved into place, and a product corrects the exponent's bias.
fn widen_f16(word: u32) -> f32 {
    const EXPONENT: u32 = 0x7c00_0000;
    let fields = (word.cast_signed() >> 3).cast_unsigned() & 0x8fff_e000;
    let special = if word & EXPONENT == EXPONENT { f32::INFINITY.to_bits() } else { 0 };
    f32::from_bits(fields | special) * f32::from_bits((127 + 112) << 23)
}
