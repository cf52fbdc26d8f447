//! The thresholds that a profile can set: their names in a file, and the values that are valid for every call.
//!
//! Stored profiles rely on this table. So a name keeps its meaning, and its range never narrows. A threshold that is renamed,
//! that goes, or that would break either rule, leaves its name in [`FORMER`]. A new one needs only a row here, and a trial in
//! `wavekit tune`.

use std::ops::RangeInclusive;

use super::Tuning;

#[derive(Debug)]
pub(super) struct Threshold {
    pub(super) name: &'static str,
    pub(super) range: RangeInclusive<u32>,
    pub(super) field: fn(&mut Tuning) -> &mut u32,
}

const fn threshold(name: &'static str, range: RangeInclusive<u32>, field: fn(&mut Tuning) -> &mut u32) -> Threshold {
    Threshold { name, range, field }
}

/// Even with 4,000 multiprocessors and blocks of 1,024, a launch then has fewer than 2³² threads.
const BLOCKS: RangeInclusive<u32> = 1..=1024;
const MERGES: RangeInclusive<u32> = 0..=7;

pub(super) static THRESHOLDS: &[Threshold] = &[
    threshold("fold_blocks", BLOCKS, |tuning| &mut tuning.fold_blocks),
    threshold("scan_prefetch_bytes", 0..=1 << 20, |tuning| &mut tuning.prefetch_bytes),
    threshold("histogram_blocks", BLOCKS, |tuning| &mut tuning.histogram_blocks),
    threshold("radix_blocks", BLOCKS, |tuning| &mut tuning.radix_blocks),
    threshold("segment_blocks", BLOCKS, |tuning| &mut tuning.segment_blocks),
    threshold("merge_passes_8_bits", MERGES, |tuning| &mut tuning.merges[0]),
    threshold("merge_passes_16_bits", MERGES, |tuning| &mut tuning.merges[1]),
    threshold("merge_passes_24_bits", MERGES, |tuning| &mut tuning.merges[2]),
    threshold("merge_passes_32_bits", MERGES, |tuning| &mut tuning.merges[3]),
    threshold("merge_passes_40_bits", MERGES, |tuning| &mut tuning.merges[4]),
    threshold("merge_passes_48_bits", MERGES, |tuning| &mut tuning.merges[5]),
    threshold("merge_passes_56_bits", MERGES, |tuning| &mut tuning.merges[6]),
    threshold("merge_passes_64_bits", MERGES, |tuning| &mut tuning.merges[7]),
    threshold("top_k_sort_len", 0..=256, |tuning| &mut tuning.selection.sorted_len),
    threshold("top_k_sort_share", 1..=32, |tuning| &mut tuning.selection.sorted_share),
    threshold("top_k_two_pass_short_percent", 0..=100, |tuning| &mut tuning.selection.two_pass_percent[0]),
    threshold("top_k_two_pass_percent", 0..=100, |tuning| &mut tuning.selection.two_pass_percent[1]),
    threshold("top_k_two_pass_len", 0..=1 << 17, |tuning| &mut tuning.selection.two_pass_long[0].1),
    threshold("top_k_two_pass_large_k_len", 0..=1 << 17, |tuning| &mut tuning.selection.two_pass_long[1].1),
    threshold("top_k_sample_filter_k", 0..=4096, |tuning| &mut tuning.selection.sample_filter_k),
    threshold("route_wide_tokens", 0..=1024, |tuning| &mut tuning.route_wide_tokens),
];

/// A name that an earlier release wrote, and what the threshold is called now. If it has no name, it is passed over.
pub(super) type Former = (&'static str, Option<&'static str>);

pub(super) static FORMER: &[Former] = &[];

#[cfg(test)]
impl Tuning {
    /// The same, with each threshold left as it is or moved to either end of its range.
    pub(crate) fn at_extremes(mut self, rng: &mut fastrand::Rng) -> Self {
        for Threshold { range, field, .. } in THRESHOLDS {
            let value = field(&mut self);
            *value = [*value, *range.start(), *range.end()][rng.usize(..3)];
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Target;

    #[test]
    fn every_default_is_valid_and_has_a_name_of_its_own() {
        for &target in Target::AMD.iter().chain(&[Target::Sm80]) {
            let mut tuning = Tuning::of(target);
            for (number, Threshold { name, range, field }) in (u32::MAX / 2..).zip(THRESHOLDS) {
                assert!(range.contains(field(&mut tuning)), "{name} on {target}");
                assert_eq!(THRESHOLDS.iter().filter(|other| other.name == *name).count(), 1, "{name}");
                assert!(FORMER.iter().all(|(former, _)| former != name), "{name} has had another meaning");
                // If another name has the same field, it finds this number there.
                *field(&mut tuning) = number;
            }
        }
    }
}
