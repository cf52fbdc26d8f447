//! Bucket sort with interpolation, for long rows. It takes a fixed number of steps for each key, where a sorting
//! network takes more as the row grows.
//!
//! A key's value says roughly where it belongs. So the keys are scattered into buckets that divide their range evenly,
//! which leaves each within a bucket's length of its place. A small network then fixes up the order between
//! neighbouring threads. If a bucket would be too full for that, the counts show it before any key has moved, and the
//! caller uses the [bitonic sort](super::bitonic).
//!
//! For example, a row of 1,024 floats from 0 to 1 takes 32 threads and 640 buckets, each of which may hold 17 keys. The
//! key 0.333 goes to bucket 213. If the keys are uniform, that bucket starts near slot 341.

use core::array;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use wavekit_shared::codec::Format;
use wavekit_shared::tuning::sort::RowSort;

use super::Tile;
use super::mailbox::Mailbox;
use super::rows::TileRows;
use crate::{Ascending, Network, arch, block, wave};

const BUCKETS: u32 = RowSort::BUCKETS;
/// The number of atomic additions that a thread issues before it waits for the result of the first.
const BATCH: usize = 16;

/// Gives each key's *fraction*: how far it lies from the block's first key towards the last, out of 2³². A later key
/// never has a lower fraction.
#[derive(Clone, Copy)]
pub(crate) struct Interpolator {
    /// Whether to interpolate values and not codes. A float's code is close to its logarithm, which is seldom spread as
    /// evenly as its value.
    by_value: bool,
    /// The first key, or its code.
    origin: u32,
    scale: f32,
}

impl Interpolator {
    /// An interpolator from the least code to the greatest, unless those keys are equal or not finite.
    pub(crate) fn new(format: Format, (least, greatest): (u32, u32), decode: impl Fn(u32) -> u32) -> Option<Self> {
        /// Far enough below 2³² to allow for rounding.
        const LAST_FRACTION: f32 = (u32::MAX - 4095) as f32;

        let by_value = format.is_f32_prefix();
        let origin = if by_value { decode(least) } else { least };
        let extent = Self { by_value, origin, scale: 1.0 }.distance(decode(greatest), greatest);
        Some(Self { by_value, origin, scale: LAST_FRACTION / extent })
            .filter(|interpolator| interpolator.scale.is_normal())
    }

    /// # Safety
    ///
    /// The keys must lie within the interpolator's range, and have these codes.
    pub(crate) unsafe fn fractions<const N: usize>(self, keys: [u32; N], codes: [u32; N]) -> [u32; N] {
        let distances = |interpolator: Self| array::from_fn(|index| interpolator.distance(keys[index], codes[index]));
        // One branch for all the keys.
        let distances = match self.by_value {
            true => distances(Self { by_value: true, ..self }),
            false => distances(Self { by_value: false, ..self }),
        };
        // SAFETY: no key is further than the last, and the scale brings that below 2³².
        distances.map(|distance| unsafe { (distance * self.scale).to_int_unchecked() })
    }

    fn distance(self, key: u32, code: u32) -> f32 {
        if self.by_value { f32::from_bits(key) - f32::from_bits(self.origin) } else { (code - self.origin) as f32 }
    }
}

/// The bucket sort of a block's rows, with `N` words in each thread.
#[derive(Clone, Copy)]
pub(crate) struct BucketSort<const N: usize> {
    rows: TileRows,
    mailbox: Mailbox,
    counters: *mut u32,
    pack_buckets: bool,
}

impl<const N: usize> BucketSort<N> {
    /// The most words that a bucket may hold. Such a bucket reaches at most half a thread's words into a neighbouring
    /// thread, which is as far as [`fix_up`](Self::fix_up) moves a word.
    const CAPACITY: u32 = N as u32 / 2 + 1;

    /// Returns `None` if the rows are too short to gain from a bucket sort.
    ///
    /// # Safety
    ///
    /// The block must have the shape of `shape`.
    pub(crate) unsafe fn new(shape: RowSort, rows: TileRows) -> Option<Self> {
        let counters = block::shared_memory().wrapping_add(shape.buckets_offset(block::threads()) as usize).cast();
        // SAFETY: the caller vouches for the shared memory.
        let mailbox = unsafe { Mailbox::new(shape) };
        (rows.row_slots() > shape.deal_above).then_some(Self {
            rows,
            mailbox,
            counters,
            pack_buckets: shape.pack_buckets,
        })
    }

    /// Sorts the blocked words of each row, whose `fractions` rise with them, and returns true.
    ///
    /// If a bucket would overflow it returns false, with the words and the tile as they were.
    pub(crate) fn sort(self, words: &mut [u32; N], fractions: [u32; N], tile: Tile<u32, N>) -> bool {
        let buckets = self.buckets(fractions);
        let counters = self.counters.wrapping_add(((block::thread() - self.member()) * BUCKETS) as usize);
        // SAFETY: each bucket belongs to some thread, and between these barriers all access is atomic.
        let take = |bucket: u32| unsafe { AtomicU32::from_ptr(counters.add(bucket as usize)) }.fetch_add(1, Relaxed);

        // Plain zeros would become a `memset`, which NVPTX does a byte at a time.
        self.set_counters([arch::hide(0); _]);
        for bucket in buckets {
            take(bucket);
        }
        let packed: [u32; N] = array::from_fn(|index| arch::hide(buckets[index & !1] + (buckets[index | 1] << 16)));
        let bucket = |index: usize| match self.pack_buckets {
            true => packed[index & !1] >> (index % 2 * 16) & 0xffff,
            false => buckets[index],
        };
        if !self.count_to_starts() {
            return false;
        }
        // SAFETY: the counters have handed out each of the tile's slots once.
        unsafe {
            for first in (0..N / BATCH).map(|batch| batch * BATCH) {
                let slots: [u32; BATCH] = array::from_fn(|index| take(bucket(first + index)));
                for index in 0..BATCH {
                    tile.at(slots[index]).write(0, words[first + index]);
                }
            }
            block::sync();
            *words = tile.read_blocked(block::thread());
        }
        self.fix_up(words, tile);
        true
    }

    /// Each word's bucket among those of its row. Padding goes evenly into those that the keys leave.
    fn buckets(self, fractions: [u32; N]) -> [u32; N] {
        let own = self.member() * BUCKETS;
        let for_keys = self.rows.len * BUCKETS / N as u32;
        let mut buckets = fractions.map(|fraction| arch::multiply_high(fraction, for_keys));
        self.rows.replace_padding(&mut buckets, |index| own + index * BUCKETS / N as u32);
        buckets
    }

    /// Turns each bucket's count into its first slot, unless one is too large.
    fn count_to_starts(self) -> bool {
        /// This exceeds the slots of any tile, so one sum both scans the counts and tells whether any bucket
        /// overflowed.
        const OVERFLOW: u32 = 1 << 16;

        block::sync();
        // SAFETY: these are the thread's own counters, and the barrier has ended the counting.
        let counts = || unsafe { self.own_counters().read() }.0;
        let overflow = counts().into_iter().fold(0, u32::max) > Self::CAPACITY;
        let (mut start, total) = self.mailbox.prefix_sum(if overflow { OVERFLOW } else { counts().into_iter().sum() });
        if total < OVERFLOW {
            // Reader them again is cheaper than the registers that would hold them through the sum.
            self.set_counters(counts().map(|count| {
                start += count;
                start - count
            }));
        }
        total < OVERFLOW
    }

    /// Sorts each thread's words, then merges its first half with the previous thread's last, and its last with the
    /// next.
    fn fix_up(self, words: &mut [u32; N], tile: Tile<u32, N>) {
        wave::apply(const { &Network::odd_even_sort() }, words, Ascending);
        let (thread, place) = (block::thread(), self.rows.pinned().own_place::<N>());
        let (has_previous, has_next) =
            (place > 0, place + (N as u32) < self.rows.row_slots() && thread + 1 < block::threads());
        // SAFETY: a thread writes its own slots, and barriers fence in the reading of those of its row.
        unsafe {
            tile.write_blocked(*words);
            block::sync();
            if has_previous {
                let previous = tile.read_blocked(thread - 1);
                *words = array::from_fn(|at| if at < N / 2 { words[at].max(previous[N - 1 - at]) } else { words[at] });
            }
            if has_next {
                let next = tile.read_blocked(thread + 1);
                *words = array::from_fn(|at| if at < N / 2 { words[at] } else { words[at].min(next[N - 1 - at]) });
            }
            block::sync();
        }
        wave::apply(const { &Network::bitonic_finish(N / 2) }, words, Ascending);
    }

    fn set_counters(self, values: [u32; BUCKETS as usize]) {
        // SAFETY: these are the thread's own counters, which no other uses until the barrier.
        unsafe { self.own_counters().write(Counters(values)) };
        block::sync();
    }

    fn own_counters(self) -> *mut Counters {
        self.counters.cast::<Counters>().wrapping_add(block::thread() as usize)
    }

    /// This thread's number among those of its row.
    fn member(self) -> u32 {
        self.rows.own_place::<N>() / N as u32
    }
}

#[repr(C, align(16))]
struct Counters([u32; BUCKETS as usize]);
