//! Moving a wave's runs between device memory and its part of the tile, where each thread finds its own.

use crate::block::Tile;
use crate::grid::run::Run;
use crate::item::in_registers;
use crate::{Item, arch, wave};

/// What a lane moves at once, where runs are contiguous and aligned.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Vector([u32; 4]);

impl Item for Vector {
    fn zip_words(self, other: Self, f: &mut impl FnMut(u32, u32) -> u32) -> Self {
        Self(self.0.zip_words(other.0, f))
    }
}

/// Fills the wave's part of the tile.
///
/// # Safety
///
/// Every lane's run must be readable, or its first element if it is empty. The wave's part of the tile must be free.
pub(super) unsafe fn load<T: Item, const N: usize>(elements: *const T, run: Run<N>, tile: Tile<T, N>) {
    // SAFETY: the lanes share out the wave's runs and its part of the tile.
    unsafe {
        match first_vector(elements.cast_mut(), run) {
            Some(first) => copy_in::<_, N>(vectors::<T, N>(), |index| {
                (vector_slot(tile, index), first.add(index * wave::SIZE as usize))
            }),
            None => copy_in::<_, N>(N, |index| (tile.wave_stripe(1, index).as_ptr(), elements.add(run.source(index)))),
        }
    }
    wave::sync();
}

/// Empties the wave's part of the tile, which its lanes have written.
///
/// # Safety
///
/// Every lane's run must be writable.
pub(super) unsafe fn store<T: Item, const N: usize>(elements: *mut T, run: Run<N>, tile: Tile<T, N>) {
    wave::sync();
    // SAFETY: the lanes share out the wave's runs and its part of the tile.
    unsafe {
        if let Some(first) = first_vector(elements, run) {
            for index in 0..vectors::<T, N>() {
                first.add(index * wave::SIZE as usize).write(in_registers(vector_slot(tile, index).read()));
            }
        } else {
            for index in 0..N {
                let item = in_registers(tile.wave_stripe(1, index).read(0));
                run.destination(index).inspect(|&to| elements.add(to).write(item));
            }
        }
    }
}

/// Copies `count` items, at most `N`, each to shared memory from device memory. All are in flight together.
unsafe fn copy_in<T: Item, const N: usize>(count: usize, route: impl Fn(usize) -> (*mut T, *const T)) {
    // SAFETY: the caller vouches for the addresses.
    unsafe {
        if arch::can_fetch::<T>() {
            (0..count).map(route).for_each(|(to, from)| arch::fetch(to, from));
            return arch::finish_fetches();
        }
        let loaded: [_; N] = core::array::from_fn(|index| {
            let (to, from) = route(index.min(count - 1));
            (to, in_registers(from.read()))
        });
        (0..count).for_each(|index| loaded[index].0.write(in_registers(loaded[index].1)));
    }
}

/// This lane's first vector, if the wave's runs can be moved as vectors.
fn first_vector<T, const N: usize>(elements: *mut T, run: Run<N>) -> Option<*mut Vector> {
    let first = elements.wrapping_add(wave::broadcast(run.first, 0) as usize).cast::<Vector>();
    let fills_slots = size_of::<T>() >= 2 && size_of::<T>().is_power_of_two();
    (fills_slots && run.are_contiguous() && first.is_aligned()).then(|| first.wrapping_add(wave::lane() as usize))
}

const fn vectors<T, const N: usize>() -> usize {
    size_of::<[T; N]>() / size_of::<Vector>()
}

fn vector_slot<T: Item, const N: usize>(tile: Tile<T, N>, index: usize) -> *mut Vector {
    tile.wave_stripe((size_of::<Vector>() / size_of::<T>()) as u32, index).as_ptr().cast()
}
