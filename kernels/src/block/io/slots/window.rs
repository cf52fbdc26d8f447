//! Moving a wave's runs between device memory and its lanes' registers, through a small part of the tile.
//!
//! The wave loads all its runs at once, striped, so that the accesses coalesce. The lanes then take turns at a *window*
//! of shared memory, a group at a time. For example, with 64 lanes and four windows, all the lanes write the second
//! quarter of what they have loaded, and lanes 16 to 31 find their own runs there.
//!
//! Only AMD's GPUs do this. Their vectors need no alignment, so only a run's last few items ever move one by one.

use core::array;
use core::mem::MaybeUninit;
use core::ops::Range;

use wavekit_shared::tuning::THREADS;

use super::{Lines, Slots, has_vectors};
use crate::arch::WINDOWS;
use crate::block::io::run::Run;
use crate::block::io::vector::Widest;
use crate::item::in_registers;
use crate::{Item, arch, block, wave};

/// The lanes whose runs a window holds.
const LANES: u32 = wave::SIZE / WINDOWS as u32;

/// The first of `WINDOWS` parts of the `Slots`. With only one part, it is all of them.
#[derive(Clone, Copy, Debug)]
pub struct Window<T, const N: usize>(Slots<T, N>);

impl<T: Item, const N: usize> Window<T, N> {
    /// The shared memory that the window takes.
    pub const BYTES: usize = Slots::<T, N>::BYTES / WINDOWS;

    /// A block of any other size than [`THREADS`] traps.
    pub fn new<const BYTES: usize>(memory: *mut Lines<BYTES>) -> Self {
        const { assert!(BYTES == Self::BYTES) };
        assert!(block::threads() == THREADS);
        Self(Slots { start: memory.cast(), thread: block::thread() })
    }

    /// The window as slots, which may be used only if it is the whole tile.
    #[inline(always)]
    pub(crate) fn slots(self) -> Slots<T, N> {
        self.0
    }

    /// The same, such that addresses are computed from here on, and not kept in registers from earlier.
    #[inline(always)]
    pub(crate) fn pinned(self) -> Self {
        Self(self.0.pinned())
    }

    /// This thread's `run` of the `elements`, with `fill` beyond its end.
    ///
    /// # Safety
    ///
    /// Every lane's run must be readable, and the wave's window free.
    pub(crate) unsafe fn load(self, elements: *const T, run: Run<N>, fill: T) -> [T; N] {
        // SAFETY: the caller's promises are passed on.
        unsafe {
            match has_vectors::<T>() {
                true => self.load_as::<Widest>(elements, run, fill),
                false => self.load_as::<T>(elements, run, fill),
            }
        }
    }

    /// Writes the first of this thread's `items` to its `run` of the `elements`.
    ///
    /// # Safety
    ///
    /// Every lane's run must be writable, and the wave's window free.
    pub(crate) unsafe fn store(self, elements: *mut T, run: Run<N>, items: [T; N]) {
        // SAFETY: the caller's promises are passed on.
        unsafe {
            match has_vectors::<T>() {
                true => self.store_as::<Widest>(elements, run, items),
                false => self.store_as::<T>(elements, run, items),
            }
        }
    }

    /// Items move in *pieces* of type `P`. An array of pieces has room for `N`, of which only the first are used.
    unsafe fn load_as<P: Item>(self, elements: *const T, run: Run<N>, fill: T) -> [T; N] {
        let (width, count) = (size_of::<P>() / size_of::<T>(), size_of::<[T; N]>() / size_of::<P>());
        let (whole, tail_len) = run.split(width as u32);
        // SAFETY: the lanes share out the whole pieces of the wave's runs, and each has the rest of its own. The wave
        // syncs between each writing of the window and its reading.
        unsafe {
            let blank = join::<T, P>(|_| fill);
            let (mut striped, mut own) = ([blank; N], [blank; N]);
            self.for_stripes(whole, whole.stretch_start(), width, 0..count, |index, at| {
                striped[index] = in_registers(elements.add(at).cast::<P>().read_unaligned());
            });
            let tail = elements.wrapping_add(run.first as usize + whole.len as usize);
            // Without the hiding, LLVM would choose between two addresses, and so put `fill` in scratch memory.
            let tail = join::<T, P>(|at| match (at as u32) < tail_len {
                true => in_registers(tail.add(at).read()),
                false => fill.map_words(arch::hide),
            });
            for window in 0..WINDOWS {
                for index in 0..count / WINDOWS {
                    self.striped::<P>(index).write(in_registers(striped[window * count / WINDOWS + index]));
                }
                wave::sync();
                if self.is_in(window) && tail_len > 0 {
                    self.own::<P>(whole.len).write(in_registers(tail));
                }
                wave::sync();
                // Every lane reads the first window, so that its registers need no value before then.
                if window == 0 || self.is_in(window) {
                    (0..count)
                        .for_each(|index| own[index] = in_registers(self.own::<P>((index * width) as u32).read()));
                }
                wave::sync();
            }
            array::from_fn(|index| pick(own[index / width], index % width))
        }
    }

    /// Each window's pieces are stored at once, so that they need few registers.
    unsafe fn store_as<P: Item>(self, elements: *mut T, run: Run<N>, items: [T; N]) {
        let (width, count) = (size_of::<P>() / size_of::<T>(), size_of::<[T; N]>() / size_of::<P>());
        let (whole, tail_len) = run.split(width as u32);
        let start = whole.stretch_start();
        // SAFETY: as for loading.
        unsafe {
            let (mut own, mut tail) = ([join::<T, P>(|at| items[at]); N], join::<T, P>(|at| items[at]));
            (0..count).for_each(|index| own[index] = join(|at| items[index * width + at]));
            for window in 0..WINDOWS {
                if self.is_in(window) {
                    (0..count).for_each(|index| self.own::<P>((index * width) as u32).write(in_registers(own[index])));
                    if tail_len > 0 {
                        tail = in_registers(self.own::<P>(whole.len).read());
                    }
                }
                wave::sync();
                let first = window * count / WINDOWS;
                self.for_stripes(whole, start, width, first..first + count / WINDOWS, |index, at| {
                    elements.add(at).cast::<P>().write_unaligned(in_registers(self.striped::<P>(index - first).read()));
                });
                wave::sync();
            }
            for at in 0..width {
                if (at as u32) < tail_len {
                    elements.add(run.first as usize + whole.len as usize + at).write(pick(tail, at));
                }
            }
        }
    }

    /// Calls `access` with the number of each of this lane's striped `pieces` that is within a run, and the index of its
    /// first element. The runs are whole numbers of pieces, and have a `start` if they are one stretch.
    fn for_stripes(
        self,
        run: Run<N>,
        start: Option<u64>,
        width: usize,
        pieces: Range<usize>,
        mut access: impl FnMut(usize, usize),
    ) {
        let slot = |index| self.0.number(width as u32, index);
        if let Some(start) = start {
            let first = start as usize + slot(0) as usize;
            pieces.for_each(|index| access(index, first + index * width * wave::SIZE as usize));
        } else {
            for index in pieces {
                if let Some(at) = run.index(slot(index)) {
                    access(index, at);
                }
            }
        }
    }

    /// Whether this thread's run is in the window of this number.
    fn is_in(self, window: usize) -> bool {
        self.0.thread % wave::SIZE / LANES == window as u32
    }

    /// The piece that starts at `place` in this thread's run, while that is in the window.
    fn own<P>(self, place: u32) -> *mut P {
        self.0.at(self.first_of_wave() + self.0.thread % LANES * N as u32, place).cast()
    }

    /// One of this lane's pieces, where they are striped over the window.
    fn striped<P>(self, index: usize) -> *mut P {
        let width = (size_of::<P>() / size_of::<T>()) as u32;
        self.0.at(self.first_of_wave() + self.0.number(width, 0), index as u32 * wave::SIZE * width).cast()
    }

    fn first_of_wave(self) -> u32 {
        self.0.first_of_wave() / WINDOWS as u32
    }
}

/// The piece that has these items.
///
/// # Safety
///
/// `P` must be `T`, or a vector that they fill.
unsafe fn join<T: Item, P: Item>(item: impl Fn(usize) -> T) -> P {
    let mut piece = MaybeUninit::<P>::uninit();
    // SAFETY: the caller vouches that the items fill the piece.
    unsafe {
        (0..size_of::<P>() / size_of::<T>()).for_each(|at| piece.as_mut_ptr().cast::<T>().add(at).write(item(at)));
        in_registers(piece.assume_init())
    }
}

/// One item of a piece.
///
/// # Safety
///
/// The piece must hold an item `at` that place.
unsafe fn pick<T: Item, P>(piece: P, at: usize) -> T {
    // SAFETY: the caller vouches for the item.
    in_registers(unsafe { (&raw const piece).cast::<T>().add(at).read() })
}
