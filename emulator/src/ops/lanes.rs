//! Vector operations that move values between lanes or between registers.

use super::value::{LaneControl, Old};
use super::{Input, Results, Signature, Sources, Table, Target, Type};
use crate::lanes::{active, is_set};

const WORD: Type = u32::TYPE;
const OLD: Type = Old::<u32>::TYPE;
const CONTROL: Type = LaneControl::<u32>::TYPE;

pub(super) fn define(t: &mut Table) {
    let mut define = |mnemonic: &str, sources: &'static [Type], target, compute: fn(&Sources<'_>, &mut Results)| {
        t.whole_wave(mnemonic, Signature { sources, value: Some(sources[0]), flag: false }, target, Box::new(compute));
    };
    define("v_readfirstlane_b32", &[WORD], Target::Scalar, |s, results| {
        results.words[0][0] = s.words[0][0][active(s.exec).next().unwrap_or(0)];
    });
    define("v_readlane_b32", &[WORD, WORD], Target::Scalar, |s, results| {
        results.words[0][0] = s.words[0][0][chosen_lane(s)];
    });
    define("v_writelane_b32", &[WORD, WORD, OLD], Target::AllLanes, |s, results| {
        results.words[0] = *s.words[2][0];
        results.words[0][chosen_lane(s)] = s.words[0][0][0];
    });
    define("v_permlane64_b32", &[WORD, OLD], Target::ActiveLanes, |s, results| {
        let [source, old] = [s.words[0][0], s.words[1][0]];
        // The hardware reads an inactive lane's register, but LLVM does not keep a value there.
        let read = |lane: usize| s.poison.filter(|_| !is_set(s.exec, lane)).unwrap_or(source[lane]);
        results.words[0] = if s.size.lanes() == 64 { std::array::from_fn(|lane| read(lane ^ 32)) } else { *old };
    });
    define("v_permlane16_b32", &[WORD, WORD, WORD, OLD, CONTROL], Target::ActiveLanes, permute::<0>);
    define("v_permlanex16_b32", &[WORD, WORD, WORD, OLD, CONTROL], Target::ActiveLanes, permute::<16>);
    define("v_permlane16_var_b32", &[WORD, WORD, OLD, CONTROL], Target::ActiveLanes, permute_by_lane::<0>);
    define("v_permlanex16_var_b32", &[WORD, WORD, OLD, CONTROL], Target::ActiveLanes, permute_by_lane::<16>);
    define("v_permlane16_swap_b32", &[WORD, OLD, CONTROL], Target::Swap, swap_rows::<16>);
    define("v_permlane32_swap_b32", &[WORD, OLD, CONTROL], Target::Swap, swap_rows::<32>);

    let swap = |s: &Sources<'_>, results: &mut Results| results.words = [*s.words[0][0], *s.words[1][0]];
    define("v_swap_b32", &[WORD, OLD], Target::Swap, swap);
    define("v_swap_b16", &[u16::TYPE, Old::<u16>::TYPE], Target::Swap, swap);
}

fn chosen_lane(sources: &Sources<'_>) -> usize {
    sources.words[1][0][0] as usize % sources.size.lanes()
}

/// Reads a lane of `values` under `control`. An inactive lane is read only if `fi` is set. Otherwise `bound_ctrl`
/// gives zero, and without that the destination stays `old`.
fn fetch(exec: u64, control: u32, values: &[u32; 64], lane: usize, old: u32) -> u32 {
    let (fetch_inactive, bound_ctrl) = (control & 1 != 0, control & 2 != 0);
    match (fetch_inactive || is_set(exec, lane), bound_ctrl) {
        (true, _) => values[lane],
        (false, true) => 0,
        (false, false) => old,
    }
}

/// Each lane reads the lane that its four bits of two scalars name, in its own row or, with `ACROSS`, the other.
fn permute<const ACROSS: usize>(sources: &Sources<'_>, results: &mut Results) {
    let [values, low, high, old, control] = sources.words.map(|[low, _]| low);
    let selectors = u64::from(high[0]) << 32 | u64::from(low[0]);
    for (lane, result) in results.words[0][..sources.size.lanes()].iter_mut().enumerate() {
        let from = (lane & 48 ^ ACROSS) + (selectors >> (lane % 16 * 4) & 15) as usize;
        *result = fetch(sources.exec, control[0], values, from, old[lane]);
    }
}

fn permute_by_lane<const ACROSS: usize>(sources: &Sources<'_>, results: &mut Results) {
    let [values, selectors, old, control, _] = sources.words.map(|[low, _]| low);
    for lane in 0..sources.size.lanes() {
        let from = (lane & 48 ^ ACROSS) + selectors[lane] as usize % 16;
        results.words[0][lane] = fetch(sources.exec, control[0], values, from, old[lane]);
    }
}

/// Swaps the destination's odd groups of `LANES` lanes with the source's even ones. AMD's pseudocode does not
/// cover inactive lanes, so without `fi` or `bound_ctrl` they give poison, if there is any.
fn swap_rows<const LANES: usize>(sources: &Sources<'_>, results: &mut Results) {
    let [source, destination, control, ..] = sources.words.map(|[low, _]| low);
    results.words = [*destination, *source];
    let read = |values, lane, old| fetch(sources.exec, control[0], values, lane, sources.poison.unwrap_or(old));
    for even in (0..64).filter(|lane| lane & LANES == 0) {
        let odd = even | LANES;
        results.words[0][odd] = read(source, even, destination[odd]);
        results.words[1][even] = read(destination, odd, source[even]);
    }
}
