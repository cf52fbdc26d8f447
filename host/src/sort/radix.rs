//! The launches and the scratch of the radix sort, which takes the longest rows, and segments.

use wavekit_shared::tuning::radix::{DIGIT_BITS, DIGITS, HISTOGRAM_SHARED_BYTES, WIDE_STATUS_LEN};
use wavekit_shared::tuning::{THREADS, tile_len};

use super::job::{Job, Shape};
use super::relay::Relay;
use super::short::Short;
use crate::backend::Properties;
use crate::layout::Placed;
use crate::scratch::Parts;
use crate::segments::Planner;
use crate::{Launch, Result, Stream};

/// All passes are counted in one reading of the keys, unless their histograms exceed both this and a 64th of the keys.
const SMALL_HISTOGRAMS: u64 = 256 << 10;

const HISTOGRAM_BYTES: u64 = 4 * DIGITS as u64;

#[derive(Clone, Copy)]
struct Kernels {
    module: &'static str,
    word_bits: u32,
    histogram: &'static str,
    /// For rows and for segments, each without and with pairs.
    passes: [[&'static str; 2]; 2],
}

const KERNELS: [Kernels; 2] = [
    Kernels {
        module: "radix",
        word_bits: 32,
        histogram: "histogram",
        passes: [["keys_pass", "pairs_pass"], ["ragged_keys_pass", "ragged_pairs_pass"]],
    },
    Kernels {
        module: "radix-wide",
        word_bits: 64,
        histogram: "histogram_wide",
        passes: [["keys_pass_wide", "pairs_pass_wide"], ["ragged_keys_pass_wide", "ragged_pairs_pass_wide"]],
    },
];

#[derive(Clone, Copy)]
pub(super) struct Radix {
    job: Job,
    /// With segments, the most that there can be.
    tiles: u32,
    passes: u32,
    /// The passes that one launch makes histograms for: one, or all.
    counted_together: u32,
    status_bytes: u32,
    /// The rest are offsets in the scratch. It starts with a counter of tickets for each pass.
    histograms: u64,
    statuses: u64,
    plan: u64,
    /// What is before this must start as zero.
    cleared: u64,
    relay: Relay,
    bytes: u64,
}

impl Radix {
    pub(super) fn tile_len(job: Job) -> u32 {
        tile_len(if job.is_wide() { 8 } else { 4 })
    }

    /// Passes go back and forth, so what is sorted in place needs an even number. Sorting by a digit again changes nothing.
    pub(super) fn passes(job: Job) -> u32 {
        let is_same = |input: Placed, output: Placed| output.exists() && input.address == output.address;
        let in_place = is_same(job.keys, job.sorted_keys) || is_same(job.values, job.sorted_values);
        digits(job).next_multiple_of(if in_place { 2 } else { 1 })
    }

    pub(super) fn new(job: Job) -> Self {
        Self::with_wide_status_from(job, WIDE_STATUS_LEN)
    }

    fn with_wide_status_from(job: Job, wide_status_len: u64) -> Self {
        let (long_rows, tiles, max_len, elements, stride) = match (job.shape, job.planner()) {
            (Shape::Rows { rows, len }, _) => {
                let tiles = rows * u64::from(len.div_ceil(Self::tile_len(job)));
                (rows, tiles as u32, len.into(), rows * u64::from(len), len.into())
            }
            (Shape::Segments(segments), planner) => {
                let (long, tiles) = planner.map_or((0, 0), |planner| (planner.max_long_segments, planner.max_tiles));
                (long.into(), tiles, segments.elements, if long == 0 { 0 } else { segments.elements }, 1)
            }
        };
        let passes = Self::passes(job);
        let room = SMALL_HISTOGRAMS.max(elements * job.keys.element_bytes / 64);
        let counted_together = if long_rows * u64::from(passes) * HISTOGRAM_BYTES <= room { passes } else { 1 };
        let status_bytes = if max_len < wide_status_len { 4 } else { 8 };

        let mut parts = Parts::default();
        parts.add(4 * u64::from(passes));
        let histograms = parts.add(long_rows * u64::from(counted_together) * HISTOGRAM_BYTES);
        let statuses = parts.add(u64::from(tiles) * u64::from(DIGITS * status_bytes));
        let plan = parts.add(job.planner().map_or(0, Planner::table_bytes));
        let (cleared, plan_end) =
            job.planner().map_or((plan, plan), |planner| (plan + Planner::HEADER_BYTES, plan + planner.bytes()));
        let relay = Relay::new(job, passes, elements, stride, &mut parts);
        let bytes = parts.bytes.max(plan_end);
        Self { job, tiles, passes, counted_together, status_bytes, histograms, statuses, plan, cleared, relay, bytes }
    }

    pub(super) fn scratch_bytes(self) -> usize {
        self.bytes as usize
    }

    /// # Safety
    ///
    /// `scratch` must have [`scratch_bytes`](Self::scratch_bytes).
    pub(super) unsafe fn enqueue(self, stream: &Stream, scratch: u64) -> Result<()> {
        // SAFETY: the plan is in the scratch. Its lists have served by the time that the passes write over them.
        unsafe {
            stream.zero(scratch, self.cleared as usize)?;
            let Some(planner) = self.job.planner() else { return self.enqueue_passes(stream, scratch, 0) };
            let plan = scratch + self.plan;
            planner.enqueue(stream, plan)?;
            Short::new(self.job).enqueue_segments(stream, planner, plan)?;
            self.enqueue_passes(stream, scratch, plan)
        }
    }

    /// # Safety
    ///
    /// The scratch must have been cleared, and `plan` be null for rows or else whole.
    unsafe fn enqueue_passes(self, stream: &Stream, scratch: u64, plan: u64) -> Result<()> {
        let Self { job, tiles, passes, counted_together, status_bytes, .. } = self;
        if tiles == 0 {
            return Ok(());
        }
        // The kernels for segments also serve rows that have too many tiles for a block each.
        let (device, takes_turns) = (stream.device(), plan != 0 || tiles.checked_mul(THREADS).is_none());
        let Properties { tuning, multiprocessors, .. } = *device.properties();
        let Kernels { module, word_bits, histogram, passes: entries } = KERNELS[usize::from(job.is_wide())];
        let count = device.kernel(module, histogram)?;
        let sweep = device.kernel(module, entries[usize::from(takes_turns)][usize::from(job.has_pairs())])?;
        let resident = |blocks: u32| Launch::new(tiles.min(blocks * multiprocessors), THREADS);
        let sweep_launch = if takes_turns { resident(tuning.radix_blocks) } else { Launch::new(tiles, THREADS) };
        let row_len = if let Shape::Rows { len, .. } = job.shape { len } else { 0 };
        let (format, mask) = (job.format.0, job.mask());
        let lowest_bit = word_bits - job.format.bits() + job.bits.0.min(job.format.bits() - 1);
        let shift = |pass: u32| lowest_bit + pass.min(digits(job) - 1) * DIGIT_BITS;

        let mut from = [job.keys, job.values, Placed::default()];
        for pass in 0..passes {
            let (to, histograms) = (self.relay.outputs(pass, scratch), scratch + self.histograms);
            // SAFETY: the arguments are those of the entry points. The operands and their copies hold the rows, no pass
            // writes what it reads, and the tables have room for every tile and long row.
            unsafe {
                if pass % counted_together == 0 {
                    #[rustfmt::skip]
                    let arguments = (
                        from[0].address, from[0].stride, plan, tiles, row_len,
                        histograms, counted_together, shift(pass), shift(passes), format, mask,
                    );
                    stream.launch(
                        &count,
                        resident(tuning.histogram_blocks).shared_bytes(HISTOGRAM_SHARED_BYTES),
                        arguments,
                    )?;
                }
                #[rustfmt::skip]
                let arguments = (
                    from[0].address, from[0].stride, to[0].address, to[0].stride,
                    from[1].address, from[1].stride, to[1].address, to[1].stride,
                    from[2].address, from[2].stride, to[2].address, to[2].stride,
                    job.values.element_bytes as u32, plan, tiles, row_len, scratch + 4 * u64::from(pass),
                    histograms + u64::from(pass % counted_together) * HISTOGRAM_BYTES, counted_together * DIGITS,
                    scratch + self.statuses, status_bytes, pass, shift(pass), format, mask,
                );
                stream.launch(&sweep, sweep_launch, arguments)?;
            }
            from = to;
        }
        Ok(())
    }
}

/// The digits in the bits that count. With no bits, a pass still has to move the keys.
fn digits(job: Job) -> u32 {
    (job.bits.1 - job.bits.0).div_ceil(DIGIT_BITS).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Device, DeviceSpec, Target};

    /// Rows long enough to need them would take the emulator hours.
    #[test]
    fn wide_statuses_sort() -> Result<()> {
        for &target in Target::AMD {
            let stream = Device::open(DeviceSpec::Emulator(target))?.stream()?;
            let mut expected: Vec<_> = (0..50_000u32).map(|index| index.wrapping_mul(0x9e37_79b9)).collect();
            let mut keys = stream.upload(&expected)?;
            let radix = Radix::with_wide_status_from(Job::new(&stream.sort(&mut keys))?.expect("there are keys"), 0);
            assert_eq!(radix.status_bytes, 8);
            // SAFETY: the scratch has the size that was asked for, and the keys outlive the work.
            stream.with_scratch(None, radix.scratch_bytes(), |scratch| unsafe { radix.enqueue(&stream, scratch) })?;
            expected.sort_unstable();
            assert!(stream.download(&keys)? == expected, "{target}");
        }
        Ok(())
    }
}
