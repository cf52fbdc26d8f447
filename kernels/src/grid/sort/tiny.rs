//! Stable sorting of segments of up to 16 keys, which would leave most of a size class's slots empty.
//!
//! Each lane has one segment, and sorts it by *comparison counting*: a key's rank is its position, plus the later keys
//! that are smaller, less the earlier ones that are greater. For example, in `[7, 3, 7, 5]` the first 7 has rank 0 + 2,
//! and the 5 has rank 3 - 2. No key moves until all the ranks are known.
//!
//! So that accesses coalesce, a wave packs its segments end to end into *slots*, and its lanes take those striped. For
//! example, segments of 2, 0 and 3 keys fill slots 0 to 4, and lane 3 loads and stores the middle key of the last.

use core::array;

use wavekit_shared::abi::sort as abi;
use wavekit_shared::codec::Codec;
use wavekit_shared::segments::{MAX_TINY_LEN, THREADS};
use wavekit_shared::word::Word;

use crate::block::io::column::Half;
use crate::block::io::operand::Operand;
use crate::block::{self, Tile};
use crate::grid::common::entry::{Unsigned, entry_points};
use crate::grid::common::segments::SegmentPlan;
use crate::wave::{self, Group};
use crate::{Max, Sum};

const SLOTS: usize = MAX_TINY_LEN as usize;

entry_points! {
    #[threads(THREADS, resident_blocks = if VARIANT.bits() == 32 { 4 } else { 2 })]
    unsafe fn [tiny_sort, tiny_sort_wide](arguments: abi::TinySegments) {
        type W = Unsigned<{ VARIANT.bits() }>;
        let first_slot = (block::thread() - wave::lane()) * MAX_TINY_LEN;
        // SAFETY: the plan is whole, and keeps segments within the operands. Each wave has its own part of the tile.
        unsafe {
            let tile = block::storage!(Tile<u32, SLOTS>, THREADS).offset(first_slot);
            SegmentPlan::new(arguments.segments.plan, arguments.segments.offsets).for_tiny(|origin, start, len| {
                let (first, total) = Group::WAVE.exclusive_scan(len, 0, Sum);
                let slots = Slots { tile, origin, start, len, first, total };
                match Group::WAVE.reduce(len, Max) {
                    0..=2 => slots.sort::<W, 2>(arguments),
                    3..=4 => slots.sort::<W, 4>(arguments),
                    5..=8 => slots.sort::<W, 8>(arguments),
                    _ => slots.sort::<W, SLOTS>(arguments),
                }
            });
        }
    }
}

/// A wave's segments, packed into its part of the tile. Its methods take an `N` that no segment is longer than.
#[derive(Clone, Copy)]
struct Slots {
    tile: Tile<u32, SLOTS>,
    /// The element that places are counted from.
    origin: u64,
    /// The place, the length and the first slot of this lane's segment.
    start: u32,
    len: u32,
    first: u32,
    /// The slots of all the lanes' segments. There is at least one.
    total: u32,
}

impl Slots {
    /// # Safety
    ///
    /// Each operand must be null or hold the segments, with elements no wider than `W`. There must be keys.
    unsafe fn sort<W: Word, const N: usize>(self, arguments: abi::TinySegments) {
        let abi::TinySegments { keys, values, sorted_keys, sorted_values, indices, format, mask, .. } = arguments;
        let value_bytes = if arguments.value_bytes == 8 && W::BITS == 64 { 8 } else { 4 };
        let operand = |start, bytes| Operand::new(start, 1, bytes);
        let count = self.total.saturating_sub(wave::lane()).div_ceil(wave::SIZE);

        let places = self.striped::<N>(array::from_fn(|position| (position as u32, self.start + position as u32)));
        // SAFETY: every place is in one of the segments.
        let words: [W; N] = unsafe { operand(keys, format.bytes()).gather(self.origin, places) };
        let (codec, mask) = (Codec::new(format), W::from_top(mask));
        let ranks = ranks(self.own(words.map(|word| codec.ordinal(word) & mask)));

        // Each slot learns the position of the key that belongs there, and its own rank.
        let moves =
            self.striped::<N>(array::from_fn(|position| (ranks[position], ranks[position] << 8 | position as u32)));
        let positions = moves.map(|word| word & 0xff);
        let sources = array::from_fn(|item| places[item] - (moves[item] >> 8) + positions[item]);
        let permute = |from: *const u8, to: *mut u8, bytes| {
            if !to.is_null() {
                // SAFETY: the sources are in the segments too. The wave reads them all before it writes, as `to` may be `from`.
                unsafe {
                    let words: [W; N] = operand(from, bytes).gather(self.origin, sources);
                    wave::sync();
                    operand(to, bytes).scatter(self.origin, places, words, count);
                }
            }
        };
        permute(keys, sorted_keys, format.bytes());
        permute(values, sorted_values, value_bytes);
        if !indices.is_null() {
            // SAFETY: the places are in the segments.
            unsafe { operand(indices, 4).scatter(self.origin, places, positions, count) }
        }
    }

    /// Writes a word to each slot of this lane's segment, and returns the words of its striped slots. Those beyond the
    /// last are copies of it.
    ///
    /// The first `len` pairs each name a different position in the segment, and its word.
    fn striped<const N: usize>(self, pairs: [(u32, u32); N]) -> [u32; N] {
        // SAFETY: the segments share out the slots below `total`, and the wave syncs before and after it reads them.
        unsafe {
            for (item, (position, word)) in pairs.into_iter().enumerate() {
                if (item as u32) < self.len {
                    self.tile.at(self.first + position).write(0, word);
                }
            }
            wave::sync();
            let slot = |item| (item as u32 * wave::SIZE + wave::lane()).min(self.total - 1);
            let words = array::from_fn(|item| self.tile.at(slot(item)).read(0));
            wave::sync();
            words
        }
    }

    /// The ordinals of this lane's segment, given those of its striped slots. After them come the greatest possible.
    fn own<W: Word, const N: usize>(self, ordinals: [W; N]) -> [W; N] {
        let moved = |half: Half| -> [u32; N] {
            // SAFETY: the lanes write `N` slots each, and no segment starts after the last lane's share. The wave syncs before
            // and after it reads them.
            unsafe {
                for (item, ordinal) in ordinals.into_iter().enumerate() {
                    self.tile.offset(wave::lane()).write(item as u32 * wave::SIZE, half.of(ordinal));
                }
                wave::sync();
                let words = array::from_fn(|position| self.tile.at(self.first + position as u32).read(0));
                wave::sync();
                words
            }
        };
        let (high, low) = (moved(Half::High), if W::BITS == 64 { moved(Half::Low) } else { [0; N] });
        array::from_fn(|at| if (at as u32) < self.len { Half::join(high[at], low[at]) } else { W::MAX })
    }
}

/// Where each ordinal goes in their stable order.
fn ranks<W: Word, const N: usize>(ordinals: [W; N]) -> [u32; N] {
    let mut ranks = array::from_fn(|position| position as u32);
    for later in 0..N {
        for earlier in 0..N {
            let is_inversion = u32::from(earlier < later && ordinals[later] < ordinals[earlier]);
            ranks[earlier] += is_inversion;
            ranks[later] -= is_inversion;
        }
    }
    ranks
}
