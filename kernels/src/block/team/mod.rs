//! Teams: the threads that work together on one row.
//!
//! A team is a power of two of threads, from 4 to 512. One of up to 32 shares its block with other teams, and a larger
//! one is the whole block. The same calls serve both, with a block's barrier only where the team spans several waves.
//! Each team has its own counters and two lists of indices in shared memory.
//!
//! For example, a row of 256 keys takes a team of 8 threads with 32 keys each, so a block of 128 threads works on 16
//! rows.

mod items;

use core::array;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use wavekit_shared::tuning::top_k::{Room, TeamSize};

pub(crate) use self::items::{ITEMS, PLACES, VECTOR, VECTORS, mask, pad, vector_minima};
use crate::block::wave_totals::WaveTotals;
use crate::wave::{self, Group};
use crate::{Item, Operator, Sum, arch, block};

/// A thread's view of its team. The teams of a wave must all make the same calls.
///
/// Between two calls of [`fold`](Self::fold) or [`scan`](Self::scan) the team must sync.
#[derive(Clone, Copy)]
pub(crate) struct Team {
    pub(crate) size: TeamSize,
    /// This thread's number in the team.
    pub(crate) thread: u32,
    /// The team's shared memory. In order, it holds [`PLACES`] counters for each thread, a spare counter for each
    /// thread, a message, a word for each wave, and the two lists.
    memory: *mut u8,
    room: Room,
}

/// One thread's counters.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Counters([u32; PLACES]);

const MESSAGE_BYTES: u32 = 16;

impl Team {
    /// Makes a team of `size` threads, unless the kernel is compiled for a `fixed` size, which gives far shorter code.
    ///
    /// # Safety
    ///
    /// The block must have [`TeamSize::block_threads`], and `room` in shared memory for each.
    pub(crate) unsafe fn new(fixed: Option<u32>, size: u32, room: Room) -> Self {
        let size = TeamSize(fixed.unwrap_or(size));
        let first = if size.0 == size.block_threads() { 0 } else { block::thread() & !(size.0 - 1) };
        let memory = block::shared_memory().wrapping_add((first * room.bytes) as usize);
        Self { size, thread: block::thread() & (size.0 - 1), memory, room }
    }

    /// The team's row among `rows`, and whether the team owns it. Teams beyond the last row repeat that row's work, so
    /// that they take part in every collective, but must write nothing.
    pub(crate) fn row(self, rows: u32) -> (u32, bool) {
        let teams = self.size.block_threads() / self.size.0;
        // A team that is the whole block is a case of its own, so that the compiler knows that every lane has the same
        // row.
        let row = block::index() * teams + if teams == 1 { 0 } else { block::thread() / self.size.0 };
        (row.min(rows - 1), row < rows)
    }

    /// The same team, such that what is derived from it is computed from here on, and not kept in registers from
    /// earlier.
    pub(crate) fn pinned(self) -> Self {
        Self { thread: arch::pin(self.thread), ..self }
    }

    pub(crate) fn sync(self) {
        if self.spans_waves() { block::sync() } else { wave::sync() }
    }

    /// Whether this team must take a step. All its threads must agree on whether it `needs` to. The teams of a wave run
    /// in lockstep, so all take the step if any one needs it.
    pub(crate) fn must(self, needs: bool) -> bool {
        wave::any(needs)
    }

    /// Combines each of `N` values over all threads. A sum of floats does not depend on the size of a wave.
    pub(crate) fn fold<T: Item, const N: usize>(self, values: [T; N], operator: impl Operator<T>) -> [T; N] {
        let values = values.map(|value| self.lanes().reduce(value, operator));
        if !self.spans_waves() {
            return values;
        }
        self.publish(values).reduce_across_lanes(operator)
    }

    /// The sum of the counts of earlier threads, and of all.
    pub(crate) fn scan(self, count: u32) -> (u32, u32) {
        let (before, total) = self.lanes().exclusive_scan(count, 0, Sum);
        if !self.spans_waves() {
            return (before, total);
        }
        let (earlier_waves, all) = self.publish(total).scan_across_lanes(Sum);
        (before + earlier_waves, all)
    }

    /// Gives every thread the message of the one thread that has one. The team must sync before it sends another.
    pub(crate) fn broadcast<T: Item>(self, message: Option<T>) -> T {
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
    pub(crate) fn counter_bits(self) -> u32 {
        self.size.places().trailing_zeros()
    }

    /// Sets this thread's counters and its spare one, and syncs. No other thread may be reading them.
    pub(crate) fn set_counters(self, counts: [u32; PLACES], spare: u32) {
        // SAFETY: these are this thread's own.
        unsafe {
            self.memory.cast::<Counters>().add(self.thread as usize).write(Counters(counts));
            self.counter(self.spare_counter()).write(spare);
        }
        self.sync();
    }

    pub(crate) fn clear_counters(self) {
        // Plain zeros would become a `memset`, which NVPTX does a byte at a time.
        self.set_counters([arch::hide(0); _], 0);
    }

    /// Adds one to a counter, and returns what it held. Numbers beyond the last go to spare counters.
    pub(crate) fn count(self, counter: u32) -> u32 {
        self.add(counter, 1)
    }

    /// Adds `amount` to a counter, as [`count`](Self::count) adds one.
    pub(crate) fn add(self, counter: u32, amount: u32) -> u32 {
        // SAFETY: the counter is the team's, and until the next sync all access to it is atomic.
        unsafe { AtomicU32::from_ptr(self.counter(counter.min(self.spare_counter()))) }.fetch_add(amount, Relaxed)
    }

    /// Syncs, and reads this thread's counters.
    pub(crate) fn counters(self) -> [u32; PLACES] {
        self.sync();
        // SAFETY: these are this thread's own, and counting is over.
        unsafe { self.memory.cast::<Counters>().add(self.thread as usize).read().0 }
    }

    /// Where a counter is. The first spare one follows the last.
    pub(crate) fn counter(self, counter: u32) -> *mut u32 {
        self.memory.cast::<u32>().wrapping_add(counter as usize)
    }

    /// The most indices on a list.
    pub(crate) fn list_len(self) -> u32 {
        self.size.0 * self.room.slots
    }

    /// One of two lists, chosen by the lowest bit of `number`.
    pub(crate) fn list(self, number: u32) -> *mut u32 {
        self.tile().cast::<u32>().wrapping_add((number % 2 * self.list_len()) as usize)
    }

    /// The memory of both lists, as a tile of entries.
    pub(crate) fn tile(self) -> *mut u8 {
        self.memory.wrapping_add((self.size.0 * Room::HEADER_BYTES) as usize)
    }

    /// This thread's first `N` slots in a list.
    pub(crate) fn slots<const N: usize>(self) -> [u32; N] {
        array::from_fn(|slot| slot as u32 * self.size.0 + self.thread)
    }

    /// Calls `visit` with this thread's share of the numbers below `count`.
    pub(crate) fn share(self, count: u32, visit: impl FnMut(u32)) {
        repeat(self.thread, count, self.size.0, visit);
    }

    /// The team's threads in this wave.
    fn lanes(self) -> Group {
        Group::new(self.size.0.min(wave::SIZE))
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

    /// Publishes the total of each of the team's waves.
    fn publish<T: Item>(self, total: T) -> WaveTotals<T> {
        const { assert!(size_of::<T>() <= 16) };
        let slots = self.message().wrapping_add(MESSAGE_BYTES as usize).cast();
        // SAFETY: a team of several waves is the whole block. It has a slot for each, and syncs between their uses.
        unsafe {
            WaveTotals::publish(slots, self.size.0 / wave::SIZE, self.thread / wave::SIZE, wave::lane() == 0, total)
        }
    }
}

/// Calls `visit` with every `step`th number from `start` to `end`, in a loop that is too short for unrolling to pay.
pub(crate) fn repeat(start: u32, end: u32, step: u32, mut visit: impl FnMut(u32)) {
    let mut number = start;
    while number < end {
        visit(number);
        // Neither LLVM nor a driver's compiler can count these steps.
        number = arch::hide(arch::add_aside(number, step));
    }
}
