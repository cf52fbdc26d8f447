//! Moving a wave's runs between device memory and its part of the tile, where each thread finds its own.

use core::array;

use crate::block::Tile;
use crate::grid::run::Run;
use crate::item::in_registers;
use crate::{Item, wave};

/// The bytes that a lane moves at once, where runs are contiguous and aligned.
type Vector = [u32; 4];

#[derive(Clone, Copy)]
#[repr(align(16))]
struct Aligned(Vector);

/// Fills the wave's part of the tile, and syncs the wave.
///
/// # Safety
///
/// The wave's runs must be readable, as for [`Run::load_striped`], and its part of the tile free.
pub(super) unsafe fn load<T: Item, const N: usize>(elements: *const T, run: Run<N>, tile: Tile<T, N>) {
    // SAFETY: the lanes share out the wave's runs and its part of the tile.
    unsafe {
        if let Some(vectors) = vectors(elements.cast_mut(), run) {
            let mut loaded = [Vector::default(); 8];
            for_vectors::<T, N>(|index| loaded[index] = vectors.add(index * wave::SIZE as usize).read().0);
            for_vectors::<T, N>(|index| vector_slot(tile, index).write(Aligned(in_registers(loaded[index]))));
        } else {
            for (index, item) in run.load_striped(elements).into_iter().enumerate() {
                tile.wave_stripe(1, index).write(0, item);
            }
        }
    }
    wave::sync();
}

/// # Safety
///
/// The wave's runs must be writable, and the thread's slots of the tile free.
pub(super) unsafe fn store<T: Item, const N: usize>(elements: *mut T, run: Run<N>, items: [T; N], tile: Tile<T, N>) {
    // SAFETY: the lanes share out the wave's runs, and read its part of the tile once it is written.
    unsafe {
        tile.write_blocked(items);
        wave::sync();
        if let Some(vectors) = vectors(elements, run) {
            for_vectors::<T, N>(|index| {
                let vector = Aligned(in_registers(vector_slot(tile, index).read().0));
                vectors.add(index * wave::SIZE as usize).write(vector);
            });
        } else {
            run.store_striped(elements, in_registers(array::from_fn(|index| tile.wave_stripe(1, index).read(0))));
        }
    }
}

/// This lane's first vector, if the wave's runs can be moved as vectors.
fn vectors<T, const N: usize>(elements: *mut T, run: Run<N>) -> Option<*mut Aligned> {
    let first = elements.wrapping_add(wave::broadcast(run.first, 0) as usize).cast::<Aligned>();
    let fills_slots = size_of::<T>() >= 2 && size_of::<T>().is_power_of_two();
    (fills_slots && run.are_contiguous() && first.is_aligned()).then(|| first.wrapping_add(wave::lane() as usize))
}

fn for_vectors<T, const N: usize>(visit: impl FnMut(usize)) {
    (0..size_of::<[T; N]>() / size_of::<Vector>()).for_each(visit);
}

fn vector_slot<T: Item, const N: usize>(tile: Tile<T, N>, index: usize) -> *mut Aligned {
    tile.wave_stripe((size_of::<Vector>() / size_of::<T>()) as u32, index).as_ptr().cast()
}
