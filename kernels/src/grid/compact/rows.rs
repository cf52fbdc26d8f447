//! Packing each row or segment by itself. A thread packs its own run, and the wave stores the shortened runs.

use wavekit_shared::abi::compact as abi;
use wavekit_shared::abi::segments::{Segments, Tiles};
use wavekit_shared::codec::Codec;
use wavekit_shared::tuning::{THREADS, compact};
use wavekit_shared::word::Word;

use super::{bits, heads_and_last};
use crate::block::io::run::Run;
use crate::block::io::slots::{Lines, Slots};
use crate::grid::common::entry::{Either, Unsigned, entry_points};
use crate::grid::common::tiles::{Share, Tiling};
use crate::{Item, Sum, arch, block, wave};

entry_points! {
    #[threads(THREADS, resident_blocks = 4)]
    unsafe fn [rows_8, rows_16, rows_32, rows_64](arguments: abi::Rows) {
        type T = Unsigned<VARIANT>;
        type W = Either<{ VARIANT == 64 }, u64, u32>;
        type Own = Slots<T, { compact::row_items(arch::GPU, size_of::<T>()) }>;
        let abi::Rows {
            input, flags, stride, output, lengths, output_stride, counts, rows, len, tiles, keep_rejected, format,
        } = arguments;
        let slots = Own::new(block::shared!(Lines<{ Own::BYTES }>));
        let packer = Packer { input: input.cast(), output: output.cast(), counts, slots };
        let Tiles { chain, long_tiles, segments: Segments { plan, offsets } } = tiles;
        let output_stride = Some(output_stride);
        let tiling = Tiling { stride, output_stride, rows, len, run_rows: 1, chain, long_tiles, plan, offsets };
        // SAFETY: the host has checked the operands, and prepared the scratch.
        unsafe {
            tiling.for_each(|share| match flags.is_null() {
                true => packer.unique(share, lengths, Codec::<W>::new(format)),
                false => packer.select(share, flags, keep_rejected != 0),
            });
        }
    }
}

#[derive(Clone, Copy)]
struct Packer<T, const N: usize> {
    input: *const T,
    output: *mut T,
    counts: *mut u32,
    slots: Slots<T, N>,
}

impl<T: Word + Item, const N: usize> Packer<T, N> {
    /// # Safety
    ///
    /// The operands must hold the share, and the flags be laid out as the input is.
    unsafe fn select(self, share: Share<N>, flags: *const u8, keep_rejected: bool) {
        // SAFETY: every place is at most that of the item in the input, or is clamped.
        unsafe {
            let kept = self.flagged(share.input, flags);
            let before = share.before(kept.count_ones(), Sum, true);
            let count = self.counts.add(share.row as usize);
            if !keep_rejected && share.ends_row {
                count.write(before + kept.count_ones());
            }
            // A loop, so that there is one copy of the transfers.
            let (mut chosen, mut place, mut sides) =
                (kept, before, u32::from(!self.output.is_null()) + u32::from(keep_rejected));
            while sides > 0 {
                self.load(share);
                self.store(share, chosen, place);
                (chosen, sides) = (!kept & present(share), arch::pin_uniform(sides - 1));
                if sides > 0 && chosen != 0 {
                    place = count.read().wrapping_add(share.place - before).min(share.row_len - chosen.count_ones());
                }
            }
        }
    }

    /// Each head writes the length of the run that it ends.
    ///
    /// # Safety
    ///
    /// The operands must hold the share, and any lengths be laid out as the output is.
    unsafe fn unique<W: Word>(self, share: Share<N>, lengths: *mut u32, codec: Codec<W>) {
        // SAFETY: there are no more heads before an item than there are items, and a row's first item is one.
        unsafe {
            let continues = share.place > 0 && share.input.len > 0;
            let previous = if continues { self.input.add(share.input.first as usize - 1).read() } else { T::ZERO };
            self.load(share);
            let (slots, mut last_ordinal) = (self.slots.pinned(), codec.ordinal(previous.align()));
            let differs = bits::<N>(|index| {
                let ordinal = codec.ordinal(slots.own(index).read().align());
                core::mem::replace(&mut last_ordinal, ordinal) != ordinal
            });
            let heads = (differs | u32::from(share.place == 0)) & present(share);

            let own = (heads.count_ones(), heads.checked_ilog2().map_or(0, |index| share.place + index));
            let (before, mut last_head) = share.before(own, heads_and_last(), true);
            if share.ends_row {
                self.counts.add(share.row as usize).write(before + own.0);
            }
            if !lengths.is_null() {
                // The row's end closes a run as a head would.
                let mut closers =
                    u64::from(heads) | u64::from(share.ends_row && share.input.len > 0) << share.input.len;
                let (row, mut runs) = (lengths.wrapping_add(share.output_run(0, 0).first as usize), before);
                while closers != 0 {
                    let place = share.place + closers.trailing_zeros();
                    if place > 0 {
                        row.add(runs as usize - 1).write(place - last_head);
                    }
                    (closers, runs, last_head) = (closers & (closers - 1), runs + 1, place);
                }
            }
            self.store(share, heads, before);
        }
    }

    /// A bit for each item of the run, set if its flag is. The wave reads the flags striped, and ballots hand them out.
    unsafe fn flagged(self, run: Run<N>, flags: *const u8) -> u32 {
        let slots = self.slots.pinned();
        // SAFETY: the caller vouches for the runs' flags.
        let read = |stripe| run.index(slots.number(1, stripe)).map_or(0, |index| unsafe { flags.add(index).read() });
        let (striped, first): ([u8; N], _) = (core::array::from_fn(read), wave::lane() * N as u32);
        let votes = (0..N).fold(0, |own, stripe| {
            let votes = wave::ballot(striped[stripe] != 0);
            if stripe as u32 == first / wave::SIZE { votes } else { own }
        });
        (votes >> (first % wave::SIZE)) as u32 & u32::MAX >> (32 - N)
    }

    unsafe fn load(self, share: Share<N>) {
        // SAFETY: the run is within the input, and the wave has synced since it last used its slots.
        unsafe { self.slots.pinned().load(self.input, share.input, share.row_threads, T::ZERO) }
    }

    /// Writes the `chosen` items, which have been loaded, to their row from `place` on.
    unsafe fn store(self, share: Share<N>, chosen: u32, place: u32) {
        let (slots, mut rest, mut count) = (self.slots.pinned(), chosen, 0);
        // SAFETY: the slots are the thread's own, and the caller vouches for the places.
        unsafe {
            while rest != 0 {
                slots.own(count as usize).write(slots.own(rest.trailing_zeros() as usize).read());
                (rest, count) = (rest & (rest - 1), count + 1);
            }
            slots.store(self.output, share.output_run(place, count), share.row_threads);
        }
        wave::sync();
    }
}

/// A bit for each item that the thread has.
fn present<const N: usize>(share: Share<N>) -> u32 {
    !u32::MAX.unbounded_shl(share.input.len)
}
