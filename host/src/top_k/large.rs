//! A top-k whose `k` is more than a team can put in order: a few more than `k` candidates are kept, and sorted.

use wavekit_shared::chain;
use wavekit_shared::selection::{PLACES, Quota, Room, THREADS, TeamSize};

use super::job::Job;
use super::launch::teams;
use crate::layout::Placed;
use crate::scratch::Parts;
use crate::{Launch, Result, sort};

/// The launches and the scratch for that.
#[derive(Clone, Copy)]
pub(super) struct Large<'a> {
    job: Job<'a>,
    quota: Quota,
    /// Whether so few keys would be left out that all are sorted, straight from the rows.
    keeps_all: bool,
    /// Those of all rows.
    tiles: u32,
    /// The rest are offsets in the scratch, which starts with the chain.
    cutoffs: u64,
    counts: u64,
    keys: u64,
    indices: u64,
    for_sort: u64,
}

impl<'a> Large<'a> {
    pub(super) fn new(job: Job<'a>) -> Self {
        let (quota, tiles) = (Quota::new(job.len, job.k), job.rows as u32 * job.len.div_ceil(TeamSize::TILE.keys()));
        let keeps_all = !job.lengths.exists() && quota.capacity > job.len - job.len / 4;
        let quota = if keeps_all { Quota { capacity: job.len, ..quota } } else { quota };

        let (mut parts, capacity) = (Parts::default(), u64::from(quota.capacity));
        parts.add(chain::bytes(tiles, 1) as u64);
        let [cutoffs, counts, keys, indices, for_sort] =
            [Quota::CUTOFF_BYTES, 4, capacity * job.keys.element_bytes, capacity * 4, 0]
                .map(|row_bytes| parts.add(job.rows * row_bytes));
        Self { job, quota, keeps_all, tiles, cutoffs, counts, keys, indices, for_sort }
    }

    pub(super) fn scratch_bytes(self) -> usize {
        let kept = self.candidates(0);
        let (sort, stream) = (self.sort(kept, kept), self.job.stream);
        if self.keeps_all && sort.fits_a_block(stream) {
            0
        } else {
            self.for_sort as usize + sort.scratch_bytes(stream)
        }
    }

    /// # Safety
    ///
    /// `scratch` must have [`scratch_bytes`](Self::scratch_bytes).
    pub(super) unsafe fn enqueue(self, scratch: u64) -> Result<()> {
        let job @ Job { stream, values, indices, k, format, .. } = self.job;
        let kept @ [kept_keys, kept_indices] = self.candidates(scratch);
        let sort = self.sort(kept, kept);
        // SAFETY: each operand holds these rows, the outputs were borrowed mutably, and the caller vouches for the scratch.
        // These are the kernel's parameters and shape.
        unsafe {
            if !self.keeps_all {
                self.find_candidates(scratch)?;
            }
            if sort.fits_a_block(stream) {
                return self.sort(kept, [values, indices]).enqueue_start(stream, k);
            }
            sort.enqueue_with(stream, scratch + self.for_sort)?;
            let launch = Launch::new(job.rows as u32 * k.div_ceil(THREADS * PLACES), THREADS);
            #[rustfmt::skip]
            let arguments = (
                kept_keys.address, kept_indices.address, self.quota.capacity, format.0,
                values.address, indices.address, job.output_stride(), k,
            );
            stream.launch(&job.kernel("top-k-long", "take")?, launch, arguments)
        }
    }

    /// # Safety
    ///
    /// As [`enqueue`](Self::enqueue).
    unsafe fn find_candidates(self, scratch: u64) -> Result<()> {
        let job @ Job { stream, keys, lengths, len, k, format, .. } = self.job;
        let (rows, Quota { aim, capacity }) = (job.rows as u32, self.quota);
        let [cutoffs, counts, kept_keys, kept_indices] =
            [self.cutoffs, self.counts, self.keys, self.indices].map(|offset| scratch + offset);
        let kernel = |entry| job.kernel("top-k-long", entry);

        // SAFETY: these are the kernels' parameters and shapes. The keys hold these rows, and the caller vouches for the
        // scratch.
        unsafe {
            stream.zero(scratch, self.cutoffs as usize)?;
            let arguments = (keys.address, keys.stride, lengths.address, len, format.0, aim, capacity, cutoffs);
            stream.launch(&kernel("guess")?, teams(TeamSize::MAX, rows, Room::COUNTING), arguments)?;

            #[rustfmt::skip]
            let arguments = (
                keys.address, keys.stride, lengths.address, len, format.0, kept_keys, kept_indices, capacity, counts,
                cutoffs, scratch,
            );
            stream.launch(&kernel("keep")?, teams(TeamSize::TILE, self.tiles, Room::LONG), arguments)?;

            #[rustfmt::skip]
            let arguments = (
                keys.address, keys.stride, lengths.address, len, format.0, kept_keys, kept_indices, capacity, counts,
                cutoffs, k,
            );
            stream.launch(&kernel("mend")?, teams(TeamSize::MAX, rows, Room::LONG), arguments)
        }
    }

    /// Their keys and their indices.
    fn candidates(self, scratch: u64) -> [Placed; 2] {
        let stride = self.quota.capacity.into();
        [(self.keys, self.job.keys.element_bytes), (self.indices, 4)].map(|(offset, element_bytes)| Placed {
            address: scratch + offset,
            stride,
            element_bytes,
        })
    }

    /// The sort of the candidates, into other keys and indices or their own.
    fn sort(self, [keys, values]: [Placed; 2], [sorted_keys, indices]: [Placed; 2]) -> sort::Job {
        let of_rows = |keys| sort::Job::of_rows(self.job.format, keys, self.job.rows, self.quota.capacity);
        match self.keeps_all {
            true => sort::Job { sorted_keys, indices, ..of_rows(self.job.keys) },
            false => sort::Job { values, sorted_keys, sorted_values: indices, ..of_rows(keys) },
        }
    }
}
