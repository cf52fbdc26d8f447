//! Fractions by interpolation between the quantiles of a sample, as in a sample sort.
//!
//! Every fourth key of a row's sorted sample is a *splitter*. The splitters cut the row's range into *intervals*, which
//! hold similar numbers of keys and get equal shares of the fractions. A binary search finds a key's interval, and the key
//! is interpolated within it. For example, a row of 4,096 has 249 samples and 64 intervals. A key halfway through
//! interval 16 gets a fraction of about 16.5 / 64.
//!
//! A key that fills half its row is also half of the splitters, and the intervals between those are empty. So the copies of a
//! splitter are spread, in the order of their places, over the empty intervals and the first eighth of their own.

use core::array;

use wavekit_shared::tuning::sort::RowSort;
use wavekit_shared::word::Word;

use crate::block::rows::TileRows;
use crate::{Ascending, Item, arch, block, wave};

/// The samples for each interval.
const OVERSAMPLING: u32 = 4;
/// The samples that a lane sorts, which gives it two splitters.
const LANE_SAMPLES: usize = 2 * OVERSAMPLING as usize;
/// The greatest depth of the search. One wave of 32 lanes sorts the samples for that many intervals.
const MAX_LEVELS: u32 = 6;

/// What the fractions of close keys must tell apart.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Resolution {
    /// The fractions only choose buckets.
    Coarse,
    /// The fractions stand for the keys, which should seldom share one.
    ///
    /// An interval that spans a gap, as from an outlier to the next key, has its keys crowded at one end. So a quarter of
    /// each interval's fractions follow the logarithm of the distance from either end.
    Fine,
}

/// The splitters of this thread's row, in shared memory.
///
/// They form a binary search tree in Eytzinger's layout: node 1 is the root, and node `i` has children `2i` and `2i + 1`.
/// So the nodes of a level are consecutive, and lanes read them with no bank conflict. The leaves are the intervals, and each
/// holds its least code.
#[derive(Clone, Copy)]
pub(crate) struct Quantiles<W, const N: usize> {
    rows: TileRows,
    resolution: Resolution,
    levels: u32,
    /// The nodes, then the greatest code, and then a [`Slope`] for each leaf.
    table: *mut W,
}

impl<W: Word + Item, const N: usize> Quantiles<W, N> {
    /// Samples each of the block's rows. `code_at` gives the code in a slot of this thread's row.
    ///
    /// # Safety
    ///
    /// The block must have the shape of `shape`, with rows longer than its `sample_above`. Its shared memory after the
    /// tile must be free until [`fractions`](Self::fractions) returns. `range` must hold every code.
    pub(crate) unsafe fn new(
        shape: RowSort,
        rows: TileRows,
        resolution: Resolution,
        range: (W, W),
        code_at: impl Fn(u32) -> W,
    ) -> Self {
        // With at least 64 slots for each interval, a thread takes at most two samples. The samples and the tables take
        // less than eight words for each interval.
        let levels = (rows.row_slots() / 64).max(1).ilog2().min(MAX_LEVELS);
        let samples = block::shared_memory().wrapping_add(shape.scratch_offset(block::threads()) as usize).cast::<W>();
        let tables = samples.wrapping_add(((rows.count * OVERSAMPLING) << levels) as usize);
        let of_row = |row: u32| {
            let table = tables.wrapping_add((row * ((3 << levels) + 1)) as usize);
            Self { rows, resolution, levels, table }
        };
        let own = of_row(rows.locate(block::thread() * N as u32).0.min(rows.count - 1));

        // SAFETY: the samples are in the free memory, and barriers fence in the reading of them and the writing of tables.
        unsafe {
            own.take_samples(samples, range.1, code_at);
            block::sync();
            // The block's first lanes sort the samples of all its rows, so that other waves need do nothing.
            let (lane, lanes) = (block::thread(), rows.count << (levels - 1));
            if lane - wave::lane() < lanes {
                let mut sorted = samples.cast::<[W; LANE_SAMPLES]>().add(lane.min(lanes - 1) as usize).read();
                wave::sort_runs(&mut sorted, OVERSAMPLING << levels, Ascending);
                let splitters = [sorted[0], sorted[OVERSAMPLING as usize]];
                of_row(lane >> (levels - 1)).fill(lane < lanes, splitters, range.0);
            }
            block::sync();
        }
        own
    }

    /// The fractions of this thread's blocked codes, which rise with the code and then with the place. It syncs the block.
    ///
    /// # Safety
    ///
    /// The codes must lie in the range that was given.
    pub(crate) unsafe fn fractions(self, codes: [W; N]) -> [u32; N] {
        let (leaves, progress) = (self.search(codes), self.rows.progress::<N>());
        let fractions = array::from_fn(|index| {
            let (code, leaf) = (codes[index], leaves[index]);
            let (above, slope) = (code.wrapping_sub(self.node(leaf)), self.slope(leaf));
            // SAFETY: the code lies in its interval, whose width the scale brings below 2³².
            let mut offset: u32 = unsafe { (above.to_f32() * slope.scale()).to_int_unchecked() };
            if self.resolution == Resolution::Fine {
                offset += self.logit(above, self.node(leaf + 1).wrapping_sub(code));
            }
            let tie_offset = arch::multiply_high(!progress[index], slope.tie_width()).wrapping_neg();
            // The shift drops the leaf's leading bit.
            let start = (8 * leaf + 1) << (29 - self.levels);
            start.wrapping_add(if above == W::ZERO { tie_offset } else { offset })
        });
        block::sync();
        fractions
    }

    /// Writes a stratified sample of the row, and then copies of the greatest code.
    ///
    /// The least sample and the greatest are both splitters, which keeps an outlier's interval nearly empty.
    unsafe fn take_samples(self, samples: *mut W, greatest: W, code_at: impl Fn(u32) -> W) {
        /// Multiples of the golden ratio shift each sample within its stratum, so that no period in the keys aligns with them.
        const GOLDEN_RATIO: u32 = 0x9e37_79b9;

        let (row, place) = self.rows.locate(block::thread() * N as u32);
        let (first, room) = (place / N as u32 * 2, OVERSAMPLING << self.levels);
        let strata = room - 2 * OVERSAMPLING + 1;
        let sample = |number: u32| {
            let stratum = u32::MAX / strata;
            let progress = number * stratum + arch::multiply_high(number.wrapping_mul(GOLDEN_RATIO), stratum);
            code_at(row * self.rows.row_slots() + arch::multiply_high(progress, self.rows.len))
        };
        if row < self.rows.count && first < room {
            let pair = [first, first + 1]
                .map(|number| if number < strata && self.rows.len > 0 { sample(number) } else { greatest });
            // SAFETY: each thread has its own two of the row's samples.
            unsafe { samples.add((row * room + first) as usize).cast::<[W; 2]>().write(pair) };
        }
    }

    /// Fills the table, with two consecutive splitters from each of the lanes that take part. They are in one wave, all of whose
    /// lanes call this.
    unsafe fn fill(self, takes_part: bool, splitters: [W; 2], least: W) {
        let first_leaf = self.first_leaf() + (2 * block::thread() & (self.first_leaf() - 1));
        // SAFETY: each node and each slope is written by one lane, and the sync fences in the reading of nodes.
        unsafe {
            let write = |node: u32, code| self.table.add(node as usize).write(code);
            if takes_part {
                for index in 0..2 {
                    // A splitter starts the leftmost leaf to the right of its node.
                    let leaf = first_leaf + 1 + index as u32;
                    write(leaf, splitters[index]);
                    write(leaf >> (leaf.trailing_zeros() + 1), splitters[index]);
                }
                if first_leaf == self.first_leaf() {
                    write(first_leaf, least);
                }
            }
            wave::sync();
            if takes_part {
                let starts = [first_leaf, first_leaf + 1].map(|leaf| self.node(leaf));
                let earlier = self.search(starts.map(|start| start.wrapping_sub(W::ONE)));
                for index in 0..2 {
                    let (leaf, start) = (first_leaf + index as u32, starts[index]);
                    let first_equal = if start == least { self.first_leaf() } else { earlier[index] + 1 };
                    let width = splitters[index].wrapping_sub(start).max(W::ONE);
                    let scale = self.linear_share() * arch::reciprocal(width.to_f32());
                    self.slope_address(leaf).write(Slope::new(scale, leaf - first_equal, self.levels));
                }
            }
        }
    }

    /// The leaf of each code: the last that does not start after it.
    fn search<const M: usize>(self, codes: [W; M]) -> [u32; M] {
        let mut nodes = [1; M];
        for _ in 0..self.levels {
            nodes = array::from_fn(|index| 2 * nodes[index] + u32::from(codes[index] >= self.node(nodes[index])));
        }
        nodes
    }

    /// The fractions of an interval that are interpolated linearly, less a margin for rounding.
    fn linear_share(self) -> f32 {
        let eighths = if self.resolution == Resolution::Fine { 4.99 } else { 6.99 };
        eighths * (1 << (29 - self.levels)) as f32
    }

    /// The logarithm of the ratio of a code's distances from its interval's ends, scaled to a quarter of the interval's
    /// fractions. A float's bits serve as its logarithm.
    fn logit(self, above: W, below: W) -> u32 {
        let (range, logarithm) = (W::BITS << 23, |distance: W| distance.to_f32().to_bits());
        let ratio = logarithm(above).wrapping_sub(logarithm(below.max(W::ONE))).wrapping_add(range);
        ratio >> (self.levels + range.ilog2() - 29)
    }

    fn first_leaf(self) -> u32 {
        1 << self.levels
    }

    fn node(self, node: u32) -> W {
        // SAFETY: callers stay within the tree, which `fill` has written.
        unsafe { self.table.add(node as usize).read() }
    }

    fn slope(self, leaf: u32) -> Slope {
        // SAFETY: `fill` has written a slope for every leaf.
        unsafe { self.slope_address(leaf).read() }
    }

    fn slope_address(self, leaf: u32) -> *mut Slope {
        self.table.wrapping_add((self.first_leaf() + 1) as usize).wrapping_add(leaf as usize).cast()
    }
}

/// How an interval's codes become fractions, in one word to save a lookup for each key. It is an `f32` scale, whose lowest 9
/// bits are replaced by the highest 9 of the number of fractions for the copies of its splitter.
#[derive(Clone, Copy)]
struct Slope(u32);

impl Slope {
    /// The slope of an interval that follows so many `empty` ones.
    fn new(scale: f32, empty: u32, levels: u32) -> Self {
        Self(scale.to_bits() & !0x1ff | (8 * empty + 1) << (MAX_LEVELS - levels))
    }

    fn scale(self) -> f32 {
        f32::from_bits(self.0)
    }

    fn tie_width(self) -> u32 {
        self.0 << 23
    }
}
