//! Launching the kernels of a top-k.

use std::ops::Range;

use wavekit_shared::selection::{ITEMS, Pyramid, Room, THREADS, TeamSize};

use super::job::Job;
use super::large::Large;
use super::method::{Method, sieves};
use crate::{Kernel, Launch, Result, sort};

/// The keys that one block of the `bests` kernel reads.
const BLOCK_KEYS: u32 = THREADS * ITEMS;
/// Its most blocks for a row that has been through the sieve.
const SIEVED_ROW_BLOCKS: u32 = 4;

/// The entry points for keys of 64 bits, and for each size of team with narrower ones.
type Entries = (&'static str, [&'static str; 8]);
const HOLDING: Entries =
    ("top_k", ["top_k_4", "top_k_8", "top_k_16", "top_k_32", "top_k_64", "top_k_128", "top_k_256", "top_k_512"]);
const SKIMMING: Entries =
    ("skim", ["skim_4", "skim_8", "skim_16", "skim_32", "skim_64", "skim_128", "skim_256", "skim_512"]);

impl Job<'_> {
    pub(super) fn enqueue(self) -> Result<()> {
        let method = self.method();
        self.parts(method).try_for_each(|part| match method {
            // SAFETY: the operands have been checked, and the outputs were borrowed mutably.
            Method::Rows => unsafe { part.row_sort().enqueue_start(self.stream, self.k) },
            Method::Network { lanes } => part.sort_in_registers(lanes),
            Method::Team(team, Pyramid::NONE) => part.select(team, Pyramid::NONE, 0, 0),
            Method::Team(team, pyramid) => {
                self.stream.with_scratch(self.scratch, part.descent_bytes(pyramid), |levels| {
                    let pending = if part.sieves() { part.sieve(levels + part.level_bytes(pyramid))? } else { 0 };
                    part.build(pyramid, levels, pending)?;
                    part.select(team, pyramid, levels, pending)
                })
            }
            Method::Skim(team) => part.skim(team),
            Method::Candidates => {
                let large = Large::new(part);
                // SAFETY: the scratch is of that size.
                self.stream.with_scratch(self.scratch, large.scratch_bytes(), |at| unsafe { large.enqueue(at) })
            }
        })
    }

    pub(super) fn scratch_bytes(self) -> usize {
        let method = self.method();
        let needs = |part: Self| match method {
            Method::Rows | Method::Network { .. } | Method::Skim(_) | Method::Team(_, Pyramid::NONE) => 0,
            Method::Team(_, pyramid) => part.descent_bytes(pyramid),
            Method::Candidates => Large::new(part).scratch_bytes(),
        };
        self.parts(method).map(needs).fold(0, usize::max)
    }

    fn method(self) -> Method {
        Method::choose(self.len, self.k, self.lengths.exists(), self.stream.device().properties().tuning.selection)
    }

    fn row_sort(self) -> sort::Job {
        let Self { format, keys, values, indices, rows, len, .. } = self;
        sort::Job { sorted_keys: values, indices, ..sort::Job::of_rows(format, keys, rows, len) }
    }

    /// Runs of rows that are few enough for one launch.
    fn parts(self, method: Method) -> impl Iterator<Item = Self> {
        let row_threads = match method {
            Method::Rows => 1,
            Method::Network { lanes } => lanes,
            Method::Team(team, _) => team.0.max(self.len.div_ceil(BLOCK_KEYS) * THREADS),
            Method::Skim(team) => team.0,
            Method::Candidates => self.len.min(1 << 31),
        };
        batches(self.rows, row_threads).map(move |rows| self.part(rows))
    }

    /// A whole number of words, as each level is of vectors.
    fn level_bytes(self, pyramid: Pyramid) -> u64 {
        self.rows * u64::from(pyramid.stride(self.len)) * self.keys.element_bytes
    }

    /// The levels, and then a word a row for the sieve.
    fn descent_bytes(self, pyramid: Pyramid) -> usize {
        (self.level_bytes(pyramid) + if self.sieves() { 4 * self.rows } else { 0 }) as usize
    }

    fn sieves(self) -> bool {
        !self.is_wide() && sieves(self.rows, self.len, self.k, self.stream.device().properties().multiprocessors)
    }

    /// Finishes the rows that it can. It marks the others in `pending`, which has room for that, and which it returns.
    fn sieve(self, pending: u64) -> Result<u64> {
        let Self { keys, lengths, values, indices, len, k, format, .. } = self;
        let launch = teams(TeamSize::MAX, self.rows as u32, Room::LONG);
        #[rustfmt::skip]
        let arguments = (
            keys.address, keys.stride, lengths.address, values.address, indices.address, self.output_stride(),
            len, k, format.0, pending,
        );
        // SAFETY: these are the kernel's parameters and shape. Each operand holds these rows, and the outputs were
        // borrowed mutably.
        unsafe { self.stream.launch(&self.kernel("top-k-long", "sieve")?, launch, arguments) }?;
        Ok(pending)
    }

    fn sort_in_registers(self, lanes: u32) -> Result<()> {
        let Self { keys, lengths, values, indices, len, k, format, .. } = self;
        let launch = Launch::new((self.rows as u32 * lanes).div_ceil(THREADS), THREADS);
        #[rustfmt::skip]
        let arguments = (
            keys.address, keys.stride, lengths.address, values.address, indices.address, self.output_stride(),
            self.rows as u32, len, k, format.0, lanes,
        );
        // SAFETY: these are the kernel's parameters and shape. Each operand holds these rows, and the outputs were
        // borrowed mutably.
        unsafe { self.stream.launch(&self.kernel("top-k", "network")?, launch, arguments) }
    }

    fn skim(self, team: TeamSize) -> Result<()> {
        let Self { keys, lengths, values, indices, len, k, format, .. } = self;
        let (kernel, launch) = self.for_teams("top-k-skim", SKIMMING, team, Room::SHORT)?;
        #[rustfmt::skip]
        let arguments = (
            keys.address, keys.stride, lengths.address, values.address, indices.address, self.output_stride(),
            self.rows as u32, len, k, format.0, team.0,
        );
        // SAFETY: these are the kernel's parameters and shape. Each operand holds these rows, and the outputs were
        // borrowed mutably.
        unsafe { self.stream.launch(&kernel, launch, arguments) }
    }

    /// Fills the levels above the rows, from the bottom up. `levels` has room for them, and `pending` is the sieve's or null.
    fn build(self, pyramid: Pyramid, levels: u64, pending: u64) -> Result<()> {
        let (kernel, to_stride) = (self.kernel("top-k-long", "bests")?, u64::from(pyramid.stride(self.len)));
        let mut from = (self.keys.address, self.keys.stride, self.lengths.address, self.len, self.format);
        for level in 1..=pyramid.top {
            let (address, stride, lengths, len, format) = from;
            let to = levels + u64::from(pyramid.offset(level, self.len)) * self.keys.element_bytes;
            // After the sieve most blocks only find that their row is done, so there are few.
            let row_blocks = len.div_ceil(BLOCK_KEYS).min(if pending == 0 { u32::MAX } else { SIEVED_ROW_BLOCKS });
            let arguments =
                (address, stride, lengths, len, format.0, to, to_stride, pyramid.chunk_bits, row_blocks, pending);
            // SAFETY: these are the kernel's parameters and shape, and the scratch has room for these rows' levels.
            unsafe { self.stream.launch(&kernel, Launch::new(self.rows as u32 * row_blocks, THREADS), arguments) }?;
            from = (to, to_stride, 0, pyramid.len(level, self.len), Pyramid::format(self.format));
        }
        Ok(())
    }

    fn select(self, team: TeamSize, pyramid: Pyramid, levels: u64, pending: u64) -> Result<()> {
        let Self { keys, lengths, values, indices, len, k, format, .. } = self;
        let (module, room) = if pyramid.top == 0 { ("top-k", Room::SHORT) } else { ("top-k-long", Room::LONG) };
        let (kernel, launch) = self.for_teams(module, HOLDING, team, room)?;
        #[rustfmt::skip]
        let arguments = (
            keys.address, keys.stride, lengths.address, values.address, indices.address, self.output_stride(),
            self.rows as u32, len, k, format.0, team.0,
            levels, pyramid.stride(len), pyramid.chunk_bits, pyramid.top, pending,
        );
        // SAFETY: these are the kernel's parameters and shape, and its levels have been filled. Each operand holds these
        // rows, and the outputs were borrowed mutably.
        unsafe { self.stream.launch(&kernel, launch, arguments) }
    }

    /// The kernel for a team a row, and its launch. The `room` is that for keys of up to 32 bits.
    fn for_teams(self, module: &str, (wide, sized): Entries, team: TeamSize, room: Room) -> Result<(Kernel, Launch)> {
        let (entry, room) = match self.is_wide() {
            true => (wide, Room::WIDE),
            false => (sized[(team.0 / TeamSize::MIN.0).ilog2() as usize], room),
        };
        Ok((self.kernel(module, entry)?, teams(team, self.rows as u32, room)))
    }
}

/// A launch with a team for each of `rows`.
pub(crate) fn teams(team: TeamSize, rows: u32, room: Room) -> Launch {
    let threads = team.block_threads();
    Launch::new(rows.div_ceil(threads / team.0), threads).shared_bytes(threads * room.bytes)
}

/// Splits rows that take `row_threads` each among launches. Even with spare threads, each has fewer than 2³².
pub(crate) fn batches(rows: u64, row_threads: u32) -> impl Iterator<Item = Range<u64>> {
    let most = u64::from((1 << 31) / row_threads);
    (0..rows).step_by(most as usize).map(move |first| first..rows.min(first + most))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_cover_any_number_of_rows_within_every_devices_limits() {
        for team in [TeamSize::MIN, TeamSize(64), TeamSize::MAX] {
            let (total, mut next) = ((1 << 35) + 5, 0);
            for rows in batches(total, team.0) {
                assert_eq!(rows.start, next);
                assert!(teams(team, u32::try_from(rows.end - rows.start).unwrap(), Room::LONG).check(48 << 10).is_ok());
                next = rows.end;
            }
            assert_eq!(next, total);
        }
    }
}
