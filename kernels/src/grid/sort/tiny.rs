//! Stable sorting of segments of up to 16 keys, which would leave most of a size class's slots empty.
//!
//! Each lane has one segment, and sorts its keys' ordinals with their positions by Batcher's odd-even merge network. The
//! sorted positions then gather each output. Keys alone of up to 32 bits need no positions. The network is the smallest that holds the wave's longest segment.
//!
//! So that accesses coalesce, a wave packs its segments end to end into *slots*, and its lanes take those striped. For
//! example, segments of 2, 0 and 3 keys fill slots 0 to 4, and lane 3 loads and stores the middle key of the last.

use core::array;

use wavekit_shared::abi::sort as abi;
use wavekit_shared::codec::Codec;
use wavekit_shared::segments::{MAX_TINY_LEN, THREADS};
use wavekit_shared::word::Word;
use wavekit_shared::{Ascending, By, Network};

use crate::block::io::column::Half;
use crate::block::io::operand::Operand;
use crate::block::ordinal::{Entry, Ordinal};
use crate::block::{self, Tile};
use crate::grid::common::entry::{Unsigned, entry_points};
use crate::grid::common::segments::SegmentPlan;
use crate::wave::{self, Group};
use crate::{Max, Sum, arch};

const SLOTS: usize = MAX_TINY_LEN as usize;

entry_points! {
    #[threads(THREADS, resident_blocks = if VARIANT.bits() == 32 { 3 } else { 2 })]
    unsafe fn [tiny_sort, tiny_sort_wide](arguments: abi::TinySegments) {
        type W = Unsigned<{ VARIANT.bits() }>;
        let first_slot = (block::thread() - wave::lane()) * MAX_TINY_LEN;
        // SAFETY: the plan is whole, and keeps segments within the operands. Each wave has its own part of the tile.
        unsafe {
            let tile = block::storage!(Tile<u32, SLOTS>, THREADS).offset(first_slot);
            SegmentPlan::new(arguments.segments.plan, arguments.segments.offsets).for_tiny(move |origin, start, len| {
                let (first, total) = Group::WAVE.exclusive_scan(len, 0, Sum);
                // Were addresses computed once for all turns, they would sit in registers throughout.
                let lane = arch::pin(wave::lane()) % wave::SIZE;
                let count = total.saturating_sub(lane).div_ceil(wave::SIZE);
                let slots = Slots { tile, lane, origin, start, len, first, count };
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
    lane: u32,
    /// The element that places are counted from, which is in one of the segments.
    origin: u64,
    /// The place, the length and the first slot of this lane's segment.
    start: u32,
    len: u32,
    first: u32,
    /// How many of this lane's striped slots hold an element.
    count: u32,
}

impl Slots {
    /// # Safety
    ///
    /// Each operand must be null or hold the segments, with elements no wider than `W`. There must be keys, and an output.
    unsafe fn sort<W: Ordinal, const N: usize>(self, arguments: abi::TinySegments) {
        let abi::TinySegments { keys, values, sorted_keys, sorted_values, indices, format, mask, .. } = arguments;
        let value_bytes = if arguments.value_bytes == 8 && W::BITS == 64 { 8 } else { 4 };
        let operand = |start, bytes| Operand::new(start, 1, bytes);

        let places = self.striped::<N>(array::from_fn(|position| self.start + position as u32));
        // SAFETY: every place is in one of the segments.
        let words: [W; N] = unsafe { operand(keys, format.bytes()).gather(self.origin, places) };
        if W::BITS == 32 && sorted_values.is_null() && indices.is_null() && mask == u64::MAX {
            let codec = Codec::<u32>::new(format);
            let mut codes = self.own(codec.each(words.map(Word::align), Codec::encode));
            wave::apply(const { &Network::<N>::odd_even_sort() }, &mut codes, Ascending);
            let sorted = codec.each(self.striped(codes), Codec::decode);
            // SAFETY: as above, and every lane has used the keys that it read.
            return unsafe { operand(sorted_keys, format.bytes()).scatter(self.origin, places, sorted, self.count) };
        }
        let mask = W::from_top(mask);
        let ordinals = self.own(Codec::new(format).each(words, Codec::ordinal).map(|ordinal| ordinal & mask));
        let mut entries = array::from_fn(move |position| Entry { index: position as u32, ordinal: ordinals[position] });
        wave::apply(const { &Network::<N>::odd_even_sort() }, &mut entries, By(Entry::precedes));

        // Each slot learns its own position, and that of the key that belongs there.
        let moves = self.striped::<N>(array::from_fn(move |position| (position as u32) << 8 | entries[position].index));
        let positions = moves.map(|word| word & 0xff);
        let sources = array::from_fn(move |item| places[item] - (moves[item] >> 8) + positions[item]);
        let permute = move |from: *const u8, to: *mut u8, bytes| {
            if !to.is_null() {
                // SAFETY: the sources are in the segments too. The wave reads them all before it writes, as `to` may be `from`.
                unsafe {
                    let words: [W; N] = operand(from, bytes).gather(self.origin, sources);
                    wave::sync();
                    operand(to, bytes).scatter(self.origin, places, words, self.count);
                }
            }
        };
        permute(keys, sorted_keys, format.bytes());
        permute(values, sorted_values, value_bytes);
        if !indices.is_null() {
            // SAFETY: the places are in the segments.
            unsafe { operand(indices, 4).scatter(self.origin, places, positions, self.count) }
        }
    }

    /// Writes a word to each slot of this lane's segment, and returns the words of its striped slots. Those that hold
    /// no element give zero.
    fn striped<const N: usize>(self, words: [u32; N]) -> [u32; N] {
        // SAFETY: the segments share out the slots that hold elements, and the wave syncs before and after it reads them.
        unsafe {
            for (position, word) in (0..).zip(words) {
                if position < self.len {
                    self.tile.at(self.first + position).write(0, word);
                }
            }
            wave::sync();
            let read = |item| if item < self.count { self.tile.offset(self.lane).read(item * wave::SIZE) } else { 0 };
            let words = array::from_fn(|item| read(item as u32));
            wave::sync();
            words
        }
    }

    /// The ordinals or codes of this lane's segment, given those of its striped slots. After them come the greatest possible.
    fn own<W: Word, const N: usize>(self, ordinals: [W; N]) -> [W; N] {
        let moved = move |half: Half| -> [u32; N] {
            // SAFETY: the lanes write `N` slots each, and no segment starts after the last lane's share. The wave syncs before
            // and after it reads them.
            unsafe {
                for (item, ordinal) in ordinals.into_iter().enumerate() {
                    self.tile.offset(self.lane).write(item as u32 * wave::SIZE, half.of(ordinal));
                }
                wave::sync();
                let words = array::from_fn(|position| self.tile.at(self.first + position as u32).read(0));
                wave::sync();
                words
            }
        };
        let (high, low) = (moved(Half::High), if W::BITS == 64 { moved(Half::Low) } else { [0; N] });
        array::from_fn(move |at| if (at as u32) < self.len { Half::join(high[at], low[at]) } else { W::MAX })
    }
}
