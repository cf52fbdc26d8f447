//! Which items of which rows a thread folds.

use wavekit_shared::ragged::LongTile;
use wavekit_shared::tuning::THREADS;
use wavekit_shared::tuning::fold::REDUCE;

use super::Launch;
use crate::grid::chain::Link;
use crate::grid::plan::{Batch, Plan};
use crate::grid::run::Run;
use crate::{arch, block};

/// One thread's part of a tile: a run of one row, or several whole rows that are short and packed.
#[derive(Clone, Copy)]
pub(super) struct Share<const N: usize> {
    pub(super) input: Run<N>,
    /// The index in the output of the first item, or of the first row's total.
    pub(super) output: u64,
    /// The first item's place in its row.
    pub(super) place: u32,
    /// A bit for each item that ends a row.
    pub(super) tails: u32,
    pub(super) has_empty_row: bool,
    /// The rest are the same for the whole block. This is a power of two.
    pub(super) row_threads: u32,
    /// For a row of several tiles: this one's link, and whether it is the last.
    pub(super) link: Option<Link>,
    pub(super) ends_row: bool,
}

/// A row as one thread sees it.
#[derive(Clone, Copy)]
struct Row {
    /// Its number, unless the thread has none.
    number: Option<u64>,
    /// Where it starts, in strides.
    origin: u64,
    len: u32,
}

impl<const N: usize> Share<N> {
    pub(super) const TILE_LEN: u32 = THREADS * N as u32;

    /// In a tile of equal rows that each fit one.
    pub(super) fn of_short_rows<T>(launch: Launch<T>, tile: u32) -> Self {
        let Launch { rows, len, run_rows, .. } = launch;
        // Pinned, or all this would be computed before the loop over tiles, and kept in registers.
        let row_threads = arch::pin_uniform(len).div_ceil(N as u32).next_power_of_two();
        let thread = u64::from(tile) * u64::from(THREADS) + u64::from(arch::pin(block::thread()));
        let first = (thread >> row_threads.trailing_zeros()) * u64::from(run_rows);
        let count = rows.saturating_sub(first).min(run_rows.into()) as u32;
        let row = Row { number: (count > 0).then_some(first), origin: first.min(rows - 1), len: count * len };
        let mut share = Self::new(launch, row, 0, row_threads);
        for end in 1..count {
            share.tails |= 1 << (end * len - 1);
        }
        share
    }

    pub(super) fn of_batch<T>(launch: Launch<T>, plan: Plan, batch: Batch) -> Self {
        let (number, origin, len) = plan.segment_of_thread(batch, N);
        Self::new(launch, Row { number: number.map(u64::from), origin, len }, 0, (1 << batch.levels) / N as u32)
    }

    pub(super) fn of_long_row<T>(launch: Launch<T>, tile: LongTile, link: Link) -> Self {
        let (row, start) = (
            Row { number: Some(tile.row.into()), origin: tile.origin, len: tile.row_len },
            tile.number * Self::TILE_LEN,
        );
        Self { link: Some(link), ends_row: row.len - start <= Self::TILE_LEN, ..Self::new(launch, row, start, THREADS) }
    }

    fn new<T>(launch: Launch<T>, row: Row, tile_start: u32, row_threads: u32) -> Self {
        let place = tile_start + (arch::pin(block::thread()) & (row_threads - 1)) * N as u32;
        let input = Run::in_row(row.origin * launch.stride, row.len, place);
        let output = match launch.mode {
            REDUCE => row.number.unwrap_or(0),
            _ => row.origin * launch.output_stride + u64::from(place),
        };
        let tails = if input.len > 0 && place + input.len == row.len { 1 << (input.len - 1) } else { 0 };
        let has_empty_row = row.number.is_some() && row.len == 0 && place == 0;
        Self { input, output, place, tails, has_empty_row, row_threads, link: None, ends_row: true }
    }

    /// Whether the item at `index` is the last of a row.
    pub(super) fn ends(self, index: usize) -> bool {
        self.tails >> index & 1 != 0
    }

    /// Where a scan's results go.
    pub(super) fn output_run(self) -> Run<N> {
        Run { first: self.output, len: self.input.len }
    }
}
