//! One pass of the radix sort: moving each key, and what travels with it, to its place by one digit.
//!
//! A tile is ordered in shared memory first, so that the keys of a digit leave it together.

use core::array;

use wavekit_shared::codec::Format;
use wavekit_shared::ragged::LongTile;
use wavekit_shared::tuning::radix::{DIGIT_BITS, DIGITS};
use wavekit_shared::tuning::{THREADS, items};
use wavekit_shared::word::Word;

use super::digits::{Digits, Ranking, Slots};
use super::status::Status;
use super::{Column, Extent, count};
use crate::block::{self, Totals};
use crate::grid::chain::take_ticket;
use crate::grid::plan::LongRows;
use crate::{Item, Sum, arch, wave};

const WAVES: usize = (THREADS / wave::SIZE) as usize;
const TILE_BYTES: usize = THREADS as usize * items(4) * 4;

macro_rules! entry_point {
    ($feature:literal, $name:ident, $word:ty, $pairs:literal, $blocks:literal) => {
        #[cfg(feature = $feature)]
        crate::kernel! {
            /// Any output may be null. Indices with no input are made here. The histograms of this pass start
            /// `histogram_stride` words apart, and are left zero.
            #[threads(THREADS, resident_blocks = $blocks)]
            unsafe fn $name(
                keys: *const u8,
                keys_stride: u64,
                sorted_keys: *mut u8,
                sorted_keys_stride: u64,
                values: *const u8,
                values_stride: u64,
                sorted_values: *mut u8,
                sorted_values_stride: u64,
                indices: *const u8,
                indices_stride: u64,
                sorted_indices: *mut u8,
                sorted_indices_stride: u64,
                value_bytes: u32,
                plan: *mut u8,
                max_tiles: u32,
                row_len: u32,
                tickets: *mut u32,
                histograms: *mut u32,
                histogram_stride: u32,
                statuses: *mut u8,
                status_bytes: u32,
                number: u32,
                shift: u32,
                format: u32,
                mask: u64,
            ) {
                const N: usize = items(size_of::<$word>());
                let (key_bytes, value_bytes) = (Format(format).bytes(), if value_bytes == 8 { 8 } else { 4 });
                let columns = |from, from_stride, to: *mut u8, to_stride, bytes| {
                    (Column::new(from, from_stride, bytes), Column::new(to, to_stride, bytes))
                };
                let pass = Pass::<$word, N> {
                    keys: columns(keys, keys_stride, sorted_keys, sorted_keys_stride, key_bytes),
                    values: columns(values, values_stride, sorted_values, sorted_values_stride, value_bytes),
                    indices: columns(indices, indices_stride, sorted_indices, sorted_indices_stride, 4),
                    ranking: Ranking::new(Format(format), mask),
                    shift,
                    memory: block::shared!(Memory),
                };
                let totals = block::shared!([u8; Totals::<u32>::bytes(THREADS) as usize]);
                assert!(block::threads() == THREADS);
                // SAFETY: the host has checked the operands against the rows, and prepared the tables.
                unsafe {
                    let rows = LongRows::new(plan, max_tiles, row_len, Extent::<N>::TILE_LEN);
                    while block::index() < rows.tiles
                        && let ticket = take_ticket(tickets)
                        && ticket < rows.tiles
                    {
                        let tile = rows.tile(ticket);
                        let histogram = histograms.add(tile.long_row as usize * histogram_stride as usize);
                        let status = Status::new(statuses, status_bytes == 8, number, ticket);
                        pass.run::<$pairs>(tile, histogram, status, &mut Totals::new(totals.cast()));
                        if rows.tiles <= block::count() {
                            break;
                        }
                    }
                }
            }
        }
    };
}
entry_point!("radix", keys_pass, u32, false, 4);
entry_point!("radix", pairs_pass, u32, true, 3);
entry_point!("radix-wide", keys_pass_wide, u64, false, 4);
entry_point!("radix-wide", pairs_pass_wide, u64, true, 3);

#[repr(C, align(16))]
struct Memory {
    tile: [u8; TILE_BYTES],
    /// First how many keys of each digit a wave has, and then the slot for its next.
    counters: [[u32; DIGITS as usize]; WAVES],
    /// What takes a key of each digit from its slot to its place in the row.
    leaps: [u32; DIGITS as usize],
}

/// The columns are pairs of an input and an output.
#[derive(Clone, Copy)]
struct Pass<W, const N: usize> {
    keys: (Column, Column),
    values: (Column, Column),
    indices: (Column, Column),
    ranking: Ranking<W>,
    shift: u32,
    memory: *mut Memory,
}

impl<W: Word + Item, const N: usize> Pass<W, N> {
    /// Sorts one tile. Each thread also looks after the digit of its own number.
    unsafe fn run<const PAIRS: bool>(
        self,
        tile: LongTile,
        histogram: *mut u32,
        status: Status,
        totals: &mut Totals<u32>,
    ) {
        let extent = Extent::<N>::new(tile);
        // SAFETY: the caller vouches for the columns and the tables. Barriers separate the phases' use of shared memory.
        unsafe {
            let mut first_place = [0];
            if tile.number == 0 {
                first_place = [histogram.add(block::thread() as usize).replace(0)];
                block::exclusive_scan(&mut first_place, 0, totals, Sum);
            }
            let keys: [W; N] = extent.load(self.keys.0);
            let digits = self.pad(self.ranking.digits(keys, self.shift), extent);
            let (first_slot, count) = self.count(digits, extent, totals, |count| match tile.number {
                0 => status.publish_end(first_place[0].wrapping_add(count)),
                _ => status.publish_count(count),
            });
            block::sync();
            let slots = self.rank(keys, digits.pinned());

            // By now the earlier tiles have had time to publish.
            if tile.number > 0 {
                first_place = [status.look_back(tile.number)];
                status.publish_end(first_place[0].wrapping_add(count));
            }
            // The bound matters only if another stream has changed the keys since they were counted.
            let leap = first_place[0].min(extent.row_len - count).wrapping_sub(first_slot);
            self.leaps().add(block::thread() as usize).write(leap);
            block::sync();

            let keys = self.read_tile();
            let (mut digits, mut slots) = (self.ranking.digits(keys, self.shift), slots);
            if self.keys.1.exists() {
                self.store(self.keys.1, keys, digits, extent);
            }
            for column in 0..if PAIRS { 2 } else { 0 } {
                let (from, to) = if column == 0 { self.values } else { self.indices };
                if to.exists() {
                    (slots, digits) = (slots.pinned(), digits.pinned());
                    self.follow(from, to, slots, digits, extent);
                }
            }
        }
    }

    /// Gives the slots beyond the row's end the last digit. They come last in the input, so they stay last.
    fn pad(self, digits: Digits<N>, extent: Extent<N>) -> Digits<N> {
        if extent.is_full() {
            return digits;
        }
        Digits::from_fn(|index| if extent.holds(index) { digits.get(index) } else { DIGITS - 1 })
    }

    /// Sets each wave's counters to its first slots. Returns the first slot of this thread's digit, and its keys' number.
    ///
    /// That number goes to `publish` as soon as it is known. The block must sync before it uses the counters.
    unsafe fn count(
        self,
        digits: Digits<N>,
        extent: Extent<N>,
        totals: &mut Totals<u32>,
        publish: impl Fn(u32),
    ) -> (u32, u32) {
        let (own_wave, own_digit) = (block::thread() / wave::SIZE, block::thread());
        // SAFETY: a wave has its row of counters until the barrier, and a thread its column after it.
        unsafe {
            for step in 0..DIGITS / wave::SIZE {
                self.counter(own_wave, step * wave::SIZE + wave::lane()).write(0);
            }
            wave::sync();
            (0..N).for_each(|index| count(self.counter(own_wave, digits.get(index))));
            block::sync();

            let counts = || -> [u32; WAVES] { array::from_fn(|wave| self.counter(wave as u32, own_digit).read()) };
            let mut first_slot = [wavekit_shared::reduce(counts(), Sum)];
            let count = first_slot[0] - if own_digit == DIGITS - 1 { Extent::<N>::TILE_LEN - extent.len } else { 0 };
            publish(count);
            block::exclusive_scan(&mut first_slot, 0, totals, Sum);
            // Reading them again is cheaper than the registers that would hold them through the scan.
            let mut starts = counts();
            wavekit_shared::exclusive_scan(&mut starts, first_slot[0], Sum);
            (0..WAVES).for_each(|wave| self.counter(wave as u32, own_digit).write(starts[wave]));
            (first_slot[0], count)
        }
    }

    /// Puts each key in its slot. Of the lanes with one digit, each follows those below it, and the last moves the counter on.
    unsafe fn rank(self, keys: [W; N], digits: Digits<N>) -> Slots<N> {
        Slots::from_fn(|index| {
            let digit = digits.get(index);
            let peers = wave::matching_bits(digit, DIGIT_BITS);
            let counter = self.counter(block::thread() / wave::SIZE, digit);
            // SAFETY: the counters are the wave's own, and they hand out each slot once.
            unsafe {
                let slot = counter.read() + wave::rank(peers);
                wave::sync();
                if is_last(peers) {
                    counter.write(slot + 1);
                }
                wave::sync();
                self.tile().add(slot as usize).write(keys[index]);
                slot
            }
        })
    }

    /// Moves values or indices as their keys have moved.
    unsafe fn follow(self, from: Column, to: Column, slots: Slots<N>, digits: Digits<N>, extent: Extent<N>) {
        // SAFETY: the caller vouches for the columns, and the slots are a permutation.
        unsafe {
            let index = |item| (extent.start + extent.slot(item)).align();
            let elements: [W; N] = if from.exists() { extent.load(from) } else { array::from_fn(index) };
            block::sync();
            (0..N).for_each(|index| self.tile().add(slots.get(index) as usize).write(elements[index]));
            block::sync();
            self.store(to, self.read_tile(), digits, extent);
        }
    }

    /// The ordered tile, striped over the block.
    unsafe fn read_tile(self) -> [W; N] {
        // SAFETY: the caller has synced since the tile was written.
        array::from_fn(|index| unsafe { self.tile().add(block::thread() as usize + index * THREADS as usize).read() })
    }

    unsafe fn store(self, column: Column, words: [W; N], digits: Digits<N>, extent: Extent<N>) {
        let row = column.row(extent.origin);
        // SAFETY: each type has the size of the column's elements.
        unsafe {
            match column.bytes {
                bytes if bytes == W::BITS / 8 && extent.is_full() => self.store_as::<W>(row, words, digits, u32::MAX),
                8 if W::BITS == 64 => self.store_as::<u64>(row, words, digits, extent.len),
                1 => self.store_as::<u8>(row, words, digits, extent.len),
                2 => self.store_as::<u16>(row, words, digits, extent.len),
                _ => self.store_as::<u32>(row, words, digits, extent.len),
            }
        }
    }

    /// Writes the first `len` slots.
    unsafe fn store_as<E: Word>(self, row: *mut u8, words: [W; N], digits: Digits<N>, len: u32) {
        let thread = arch::pin(block::thread()) % THREADS;
        let room = len.saturating_sub(thread);
        for index in 0..N {
            let slot = thread + index as u32 * THREADS;
            // SAFETY: a digit's leap takes each of its slots to a place in the row.
            unsafe {
                let place = self.leaps().add(digits.get(index) as usize).read().wrapping_add(slot);
                if index as u32 * THREADS < room {
                    row.cast::<E>().add(place as usize).write(words[index].align());
                }
            }
        }
    }

    fn tile(self) -> *mut W {
        self.memory.cast()
    }

    fn counter(self, wave: u32, digit: u32) -> *mut u32 {
        let counters = self.memory.wrapping_byte_add(core::mem::offset_of!(Memory, counters)).cast::<u32>();
        counters.wrapping_add((wave * DIGITS) as usize).wrapping_add(digit as usize)
    }

    fn leaps(self) -> *mut u32 {
        self.memory.wrapping_byte_add(core::mem::offset_of!(Memory, leaps)).cast()
    }
}

/// Whether no higher lane is among these.
fn is_last(lanes: u64) -> bool {
    if wave::SIZE == 32 { lanes as u32 & !1 << wave::lane() == 0 } else { lanes & !1 << wave::lane() == 0 }
}
