//! Moving a wave's runs between device memory and its part of the tile, where each thread finds its own.

use super::packed::PackedRows;
use super::{Slots, has_vectors};
use crate::block::io::run::Run;
use crate::block::io::vector::Widest;
use crate::item::in_registers;
use crate::{Item, arch, wave};

/// The cheapest kind of access that a wave's runs allow. Without the `repr`, the tag would take two registers.
#[repr(u32)]
enum Access {
    /// The runs are one stretch of aligned vectors, from the element with this index on.
    Straight(usize),
    /// Each run is a whole number of aligned vectors.
    Vectors,
    Packed(PackedRows),
    Elements,
}

impl Access {
    fn of<T, const N: usize>(elements: *const T, run: Run<N>, row_threads: u32) -> Self {
        let has_vectors = has_vectors::<T>();
        let vector = |index: u64| elements.wrapping_add(index as usize).cast::<Widest>();
        let first = wave::broadcast(run.first, 0);
        if has_vectors && run.are_contiguous() && vector(first).is_aligned() {
            Self::Straight(first as usize)
        } else if has_vectors && wave::all(vector(run.first).is_aligned() & run.len.is_multiple_of(width::<T>())) {
            Self::Vectors
        } else {
            PackedRows::of(run, row_threads).map_or(Self::Elements, Self::Packed)
        }
    }
}

impl<T: Item, const N: usize> Slots<T, N> {
    /// Fills each thread's slots with its `run` of the `elements`, and those beyond the run with `fill`. A row takes
    /// `row_threads` threads.
    ///
    /// # Safety
    ///
    /// Every lane's run must be readable, and the wave's slots free.
    pub(crate) unsafe fn load(self, elements: *const T, run: Run<N>, row_threads: u32, fill: T) {
        let source = |width, index| run.index(self.number(width, index)).map(|at| elements.wrapping_add(at));
        let vector_slot = |index| self.striped(width::<T>(), index).cast::<Widest>();
        let access = Access::of(elements, run, row_threads);
        // SAFETY: the lanes share out the wave's runs and its slots.
        unsafe {
            if !matches!(access, Access::Straight(_)) && wave::any(run.len < N as u32) {
                self.fill(fill);
                wave::sync();
            }
            match access {
                Access::Straight(first) => copy_in::<_, N>(vectors::<T, N>(), Widest([0; 4]), |index| {
                    let from = elements.add(first).cast::<Widest>().add(self.number(1, index) as usize);
                    (vector_slot(index), Some(from))
                }),
                Access::Vectors => copy_in::<_, N>(vectors::<T, N>(), Widest([0; 4]), |index| {
                    (vector_slot(index), source(width::<T>(), index).map(<*const T>::cast))
                }),
                Access::Packed(packed) => packed.for_batches(elements.cast_mut(), self, |batch| {
                    copy_in::<_, N>(batch.len(), fill, |index| {
                        (batch[index].0, batch[index].1.map(<*mut T>::cast_const))
                    });
                }),
                Access::Elements => copy_in::<_, N>(N, fill, |index| (self.striped(1, index), source(1, index))),
            }
        }
        arch::finish_fetches();
        wave::sync();
    }

    /// Writes each thread's slots, which it has filled, to its `run` of the `elements`.
    ///
    /// # Safety
    ///
    /// Every lane's run must be writable.
    pub(crate) unsafe fn store(self, elements: *mut T, run: Run<N>, row_threads: u32) {
        wave::sync();
        // SAFETY: the lanes share out the wave's runs and its slots.
        unsafe {
            let vector = |index| in_registers(self.striped(width::<T>(), index).cast::<Widest>().read());
            match Access::of(elements, run, row_threads) {
                Access::Straight(first) => {
                    (0..vectors::<T, N>()).for_each(|index| {
                        elements.add(first).cast::<Widest>().add(self.number(1, index) as usize).write(vector(index))
                    });
                }
                Access::Vectors => {
                    for index in 0..vectors::<T, N>() {
                        let vector = vector(index);
                        run.index(self.number(width::<T>(), index))
                            .inspect(|&to| elements.add(to).cast::<Widest>().write(vector));
                    }
                }
                Access::Packed(packed) => packed.for_batches(elements, self, |batch| {
                    for &(slot, to) in batch {
                        to.inspect(|to| to.write(in_registers(slot.read())));
                    }
                }),
                Access::Elements => {
                    for index in 0..N {
                        let item = in_registers(self.striped(1, index).read());
                        run.index(self.number(1, index)).inspect(|&to| elements.add(to).write(item));
                    }
                }
            }
        }
    }
}

/// Copies up to `count` items, at most `N`, each to shared memory from device memory. All are in flight together,
/// and may be until [`arch::finish_fetches`].
///
/// An item that has no source is not copied. `blank` only fills its register.
unsafe fn copy_in<T: Item, const N: usize>(
    count: usize,
    blank: T,
    access: impl Fn(usize) -> (*mut T, Option<*const T>),
) {
    let (mut loaded, mut present) = ([(core::ptr::null_mut(), in_registers(blank)); N], 0u32);
    // SAFETY: the caller vouches for the addresses.
    unsafe {
        for index in 0..count {
            let (to, from) = access(index);
            loaded[index].0 = to;
            match from {
                Some(from) if arch::can_fetch::<T>() => arch::fetch(to, from),
                Some(from) => (loaded[index].1, present) = (in_registers(from.read()), present | 1 << index),
                None => {}
            }
        }
        for index in 0..count {
            if present >> index & 1 != 0 {
                loaded[index].0.write(in_registers(loaded[index].1));
            }
        }
    }
}

/// The elements of a vector.
const fn width<T>() -> u32 {
    (size_of::<Widest>() / size_of::<T>()) as u32
}

const fn vectors<T, const N: usize>() -> usize {
    size_of::<[T; N]>() / size_of::<Widest>()
}
