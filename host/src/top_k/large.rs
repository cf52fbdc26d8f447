//! A top-k whose `k` is more than a team can put in order, by way of the device-wide sort.

use bytemuck::Pod;
use wavekit_shared::selection::{PLACES, Pyramid, THREADS};

use super::job::Job;
use crate::scratch::Parts;
use crate::{Key, Launch, Result, Slice, Sort};

/// Rows of ranks in scratch memory, and room for their order.
#[derive(Clone, Copy)]
struct Ranks {
    address: u64,
    order: u64,
    len: u32,
    stride: u32,
}

impl<'a> Job<'a> {
    /// Sorts the keys that can be among the best: those of the best `k` chunks if there is a level, or else all.
    pub(super) fn sort_candidates(self, pyramid: Pyramid) -> Result<()> {
        let bytes = self.candidates_bytes(pyramid)?;
        self.stream.with_scratch(self.scratch, bytes, |scratch| {
            let ([level, candidates], used) = self.lay_out(pyramid, scratch);
            let sort = |sort: Sort<'a>| {
                let (context, rest) = (self.stream.device().context(), bytes - used as usize);
                // SAFETY: the rest of the scratch serves one sort at a time, on this stream.
                unsafe { sort.scratch(Slice::at(context, scratch + used, rest).assume_exclusive()) }.run()
            };
            let (chunks, count) = (if pyramid.top == 0 { 0 } else { level.order }, candidates.len);
            if pyramid.top > 0 {
                self.build(pyramid, level.address, 0)?;
                sort(self.argsort(level))?;
                sort(self.sort_chunks(level))?;
            }
            let Self { stream, keys, lengths, values, indices, len, k, format, .. } = self;
            let launch = |count: u32| Launch::new(self.rows as u32 * count.div_ceil(THREADS * PLACES), THREADS);

            #[rustfmt::skip]
            let arguments = (
                keys.address, keys.stride, lengths.address, len, format.0, chunks, level.stride, pyramid.chunk_bits,
                candidates.address, count,
            );
            // SAFETY: these are the kernel's parameters and shape, and the scratch has room for the ranks.
            unsafe { stream.launch(&self.kernel("top-k-long", "rank_candidates")?, launch(count), arguments) }?;
            sort(self.argsort(candidates))?;

            #[rustfmt::skip]
            let arguments = (
                keys.address, keys.stride, lengths.address, len, format.0, chunks, level.stride, pyramid.chunk_bits,
                candidates.order, count, values.address, indices.address, self.output_stride(), k,
            );
            // SAFETY: these are the kernel's parameters and shape. Each operand holds these rows, and the outputs were
            // borrowed mutably.
            unsafe { stream.launch(&self.kernel("top-k-long", "take_candidates")?, launch(k), arguments) }
        })
    }

    /// The scratch for that: the ranks, and then what their sorts need.
    pub(super) fn candidates_bytes(self, pyramid: Pyramid) -> Result<usize> {
        let ([level, candidates], used) = self.lay_out(pyramid, 0);
        let mut for_sorts = self.argsort(candidates).scratch_bytes()?;
        if pyramid.top > 0 {
            for_sorts =
                for_sorts.max(self.argsort(level).scratch_bytes()?).max(self.sort_chunks(level).scratch_bytes()?);
        }
        Ok(used as usize + for_sorts)
    }

    /// The level and the candidates in memory that begins at `start`, and their size.
    fn lay_out(self, pyramid: Pyramid, start: u64) -> ([Ranks; 2], u64) {
        let count = if pyramid.top == 0 { self.len } else { self.k << pyramid.chunk_bits };
        let mut parts = Parts::default();
        let both = [(pyramid.len(1, self.len), pyramid.stride(self.len)), (count, count)].map(|(len, stride)| {
            let mut add = |element_bytes| start + parts.add(self.rows * u64::from(stride) * element_bytes);
            Ranks { address: add(self.keys.element_bytes), order: add(4), len, stride }
        });
        (both, parts.add(0))
    }

    /// Makes the numbers of each row's best `k` chunks ascend.
    fn sort_chunks(self, level: Ranks) -> Sort<'a> {
        // SAFETY: the order is in the scratch, and nothing else refers to it.
        let order = unsafe { self.slice::<u32>(level.order, level).assume_exclusive() };
        self.stream.sort(order).row_len(self.k as usize).stride(level.stride as usize)
    }

    fn argsort(self, ranks: Ranks) -> Sort<'a> {
        match self.format.bits() {
            8 => self.argsort_as::<u8>(ranks),
            16 => self.argsort_as::<u16>(ranks),
            32 => self.argsort_as::<u32>(ranks),
            _ => self.argsort_as::<u64>(ranks),
        }
    }

    fn argsort_as<K: Key>(self, ranks: Ranks) -> Sort<'a> {
        // SAFETY: the ranks and their order are separate parts of the scratch, and nothing else refers to them.
        let (keys, order) =
            unsafe { (self.slice::<K>(ranks.address, ranks), self.slice(ranks.order, ranks).assume_exclusive()) };
        let (len, stride) = (ranks.len as usize, ranks.stride as usize);
        self.stream.argsort(keys, order).row_len(len).stride(stride).output_stride(stride)
    }

    /// # Safety
    ///
    /// `address` must be that of the ranks or of their order, and `T` their type. Work on the slice may be queued only if
    /// they were laid out in scratch.
    unsafe fn slice<T: Pod>(self, address: u64, ranks: Ranks) -> Slice<'a, T> {
        let len = self.rows * u64::from(ranks.stride);
        // SAFETY: scratch is kept for as long as there is work on it.
        unsafe { Slice::at(self.stream.device().context(), address, len as usize) }
    }
}
