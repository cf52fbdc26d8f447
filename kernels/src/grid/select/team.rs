//! The threads that work on one row: some lanes of a wave, or a whole block.

use core::array;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use wavekit_shared::selection::TeamSize;

use super::PLACES;
use crate::{Item, arch, block, wave};

/// A thread's view of its team. The teams of a wave must all make the same calls.
#[derive(Clone, Copy)]
pub(super) struct Team {
    pub(super) size: TeamSize,
    /// This thread's number in the team.
    pub(super) thread: u32,
    /// [`PLACES`] counters a thread, a spare one a thread, a message, a word for each wave, and then the lists.
    memory: *mut u8,
}

/// One thread's counters.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Counters([u32; PLACES]);

const MESSAGE_BYTES: u32 = 16;

impl Team {
    /// # Safety
    ///
    /// The block must have [`TeamSize::block_threads`], and [`TeamSize::shared_bytes`] for each of its teams.
    pub(super) unsafe fn new<W>(size: TeamSize) -> Self {
        let (first, thread) = (block::thread() & !(size.0 - 1), block::thread() & (size.0 - 1));
        let offset = TeamSize(first).shared_bytes(size_of::<W>() as u32);
        Self { size, thread, memory: block::shared_memory().wrapping_add(offset as usize) }
    }

    /// The team's row among `rows`, and whether it is its own. Spare teams go through the motions on the last row.
    pub(super) fn row(self, rows: u32) -> (u32, bool) {
        let row = (block::index() * block::threads() + block::thread()) >> self.size.0.trailing_zeros();
        (row.min(rows - 1), row < rows)
    }

    /// The same team, such that what is derived from it is computed from here on, and not kept in registers from earlier.
    pub(super) fn pinned(self) -> Self {
        Self { thread: arch::pin(self.thread), size: TeamSize(arch::pin_uniform(self.size.0)), ..self }
    }

    pub(super) fn sync(self) {
        if self.spans_waves() { block::sync() } else { wave::sync() }
    }

    /// Whether this team must take a step: because it `needs` to, which all its threads agree on, or a neighbour does.
    pub(super) fn must(self, needs: bool) -> bool {
        wave::any(needs)
    }

    /// Combines the values of all threads, in the same order whatever the size of a wave. `combine` is commutative.
    pub(super) fn fold<T: Item>(self, value: T, combine: impl Fn(T, T) -> T + Copy) -> T {
        let value = fold_lanes(value, self.size.0, combine);
        if self.spans_waves() { fold_lanes(self.across_waves(value), self.size.0 / wave::SIZE, combine) } else { value }
    }

    /// The sum of the counts of earlier threads, and of all.
    pub(super) fn scan(self, count: u32) -> (u32, u32) {
        let (before, total) = scan_lanes(count, self.size.0);
        if !self.spans_waves() {
            return (before, total);
        }
        let (waves_before, total) = scan_lanes(self.across_waves(total), self.size.0 / wave::SIZE);
        (before + wave::shuffle(waves_before, self.thread / wave::SIZE), total)
    }

    /// The message of the one thread that has one. The team must sync before it sends another.
    pub(super) fn broadcast<T: Item>(self, message: Option<T>) -> T {
        const { assert!(size_of::<T>() <= MESSAGE_BYTES as usize) };
        let slot = self.message().cast::<T>();
        // SAFETY: the slot is the team's, with one writer before the sync and only readers after it.
        unsafe {
            if let Some(message) = message {
                slot.write(message);
            }
            self.sync();
            slot.read()
        }
    }

    /// The base-2 logarithm of the number of counters, without the spare ones.
    pub(super) fn counter_bits(self) -> u32 {
        self.size.places().trailing_zeros()
    }

    /// Sets this thread's counters and its spare one, and syncs. No other thread may be reading them.
    pub(super) fn set_counters(self, counts: [u32; PLACES], spare: u32) {
        // SAFETY: these are this thread's own.
        unsafe {
            self.memory.cast::<Counters>().add(self.thread as usize).write(Counters(counts));
            self.counter(self.spare_counter()).write(spare);
        }
        self.sync();
    }

    pub(super) fn clear_counters(self) {
        // Plain zeros would become a `memset`, which NVPTX does a byte at a time.
        self.set_counters([arch::hide(0); _], 0);
    }

    /// Adds one to a counter, and returns what it held. Numbers beyond the last go to spare counters.
    pub(super) fn count(self, counter: u32) -> u32 {
        // SAFETY: the counter is the team's, and until the next sync all access to it is atomic.
        unsafe { AtomicU32::from_ptr(self.counter(counter.min(self.spare_counter()))) }.fetch_add(1, Relaxed)
    }

    /// Syncs, and reads this thread's counters.
    pub(super) fn counters(self) -> [u32; PLACES] {
        self.sync();
        // SAFETY: these are this thread's own, and counting is over.
        unsafe { self.memory.cast::<Counters>().add(self.thread as usize).read().0 }
    }

    /// Where a counter is. The first spare one follows the last.
    pub(super) fn counter(self, counter: u32) -> *mut u32 {
        self.memory.cast::<u32>().wrapping_add(counter as usize)
    }

    /// One of two lists of [`TeamSize::places`] words, chosen by the lowest bit of `number`.
    pub(super) fn list(self, number: u32) -> *mut u32 {
        self.tile().cast::<u32>().wrapping_add((number % 2 * self.size.places()) as usize)
    }

    /// The memory of both lists, as a tile of [`PLACES`] entries a thread.
    pub(super) fn tile(self) -> *mut u8 {
        self.memory.wrapping_add(self.size.header_bytes() as usize)
    }

    /// This thread's share of the places in a list.
    pub(super) fn slots(self) -> [u32; PLACES] {
        array::from_fn(|slot| slot as u32 * self.size.0 + self.thread)
    }

    fn spans_waves(self) -> bool {
        self.size.0 > wave::SIZE
    }

    fn spare_counter(self) -> u32 {
        self.size.places() + self.thread
    }

    fn message(self) -> *mut u8 {
        self.counter(self.size.places() + self.size.0).cast()
    }

    /// Gives each lane the value of one wave: that of its own number, modulo the waves.
    fn across_waves<T: Item>(self, value: T) -> T {
        const { assert!(size_of::<T>() <= 16) };
        let slots = self.message().wrapping_add(MESSAGE_BYTES as usize).cast::<T>();
        // SAFETY: a team of several waves has room for a slot for each, which is read only between the two barriers.
        unsafe {
            if wave::lane() == 0 {
                slots.add((self.thread / wave::SIZE) as usize).write(value);
            }
            block::sync();
            let value = slots.add((wave::lane() & (self.size.0 / wave::SIZE - 1)) as usize).read();
            block::sync();
            value
        }
    }
}

/// Combines the values of each group of `lanes`, or of the whole wave if that is less.
pub(super) fn fold_lanes<T: Item>(mut value: T, lanes: u32, combine: impl Fn(T, T) -> T) -> T {
    butterfly(lanes, |distance| value = combine(value, wave::shuffle_xor(value, distance)));
    value
}

fn scan_lanes(count: u32, lanes: u32) -> (u32, u32) {
    let (mut before, mut total) = (0, count);
    butterfly(lanes, |distance| {
        let other = wave::shuffle_xor(total, distance);
        before += if wave::lane() & distance == 0 { 0 } else { other };
        total += other;
    });
    (before, total)
}

/// Calls `step` with each power of two below `lanes`, as a constant.
fn butterfly(lanes: u32, mut step: impl FnMut(u32)) {
    for bit in 0..wave::SIZE.ilog2() {
        if 1 << bit >= lanes {
            break;
        }
        step(1 << bit);
    }
}
