//! Loading and storing a block's items directly, between device memory and registers.

use core::array;

use super::vector;
use crate::block::{thread, threads};
use crate::item::in_registers;
use crate::{Item, wave};

/// Which of a tile's items each thread has.
///
/// Those that depend on the block's size are cheapest where the compiler knows it: after [`storage!`](crate::block::storage),
/// or `assert!(block::threads() == 256)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arrangement {
    /// A stretch of consecutive ones, as sorts and scans take them.
    Blocked,
    /// Blocked, and moved up to 16 bytes at a time. The tile's memory must be aligned to 16 bytes.
    Vectorized,
    /// Consecutive items in consecutive threads, so that accesses to memory coalesce.
    Striped,
    /// Each wave has a stretch of consecutive items, striped over its lanes.
    WaveStriped,
}

impl Arrangement {
    /// The place in the tile of this thread's first item, and the distance from each of its items to the next.
    pub(crate) fn places<const N: usize>(self) -> (u32, u32) {
        match self {
            Self::Blocked | Self::Vectorized => (thread() * N as u32, 1),
            Self::Striped => (thread(), threads()),
            Self::WaveStriped => (thread() / wave::SIZE * wave::SIZE * N as u32 + thread() % wave::SIZE, wave::SIZE),
        }
    }
}

/// This thread's items of the tile at `from`.
///
/// ```no_run
/// use wavekit_kernels::block::{self, Arrangement};
///
/// # let (input, output) = (std::ptr::null::<f32>(), std::ptr::null_mut::<f32>());
/// let tile = (block::index() * block::threads() * 4) as usize;
/// // SAFETY: the buffers are aligned, and have four elements for every thread.
/// unsafe {
///     let items: [f32; 4] = block::load(input.add(tile), Arrangement::Vectorized);
///     block::store(output.add(tile), items.map(|item| 2.0 * item), Arrangement::Vectorized);
/// }
/// ```
///
/// # Safety
///
/// `from` must be valid for reading `N` items for every thread of the block, and aligned as the arrangement needs.
pub unsafe fn load<T: Item, const N: usize>(from: *const T, arrangement: Arrangement) -> [T; N] {
    let (first, stride) = arrangement.places::<N>();
    // SAFETY: the caller vouches for the tile. A run is as aligned as both the tile and its own size are.
    in_registers(unsafe {
        let run = from.add(first as usize);
        match arrangement {
            Arrangement::Vectorized => vector::read(run),
            _ => array::from_fn(|index| run.add(index * stride as usize).read()),
        }
    })
}

/// [`load`] from a tile that may end after `len` items. Those beyond are `fill`.
///
/// # Safety
///
/// As [`load`], but only for those of the first `len` items that are in the tile.
pub unsafe fn load_guarded<T: Item, const N: usize>(
    from: *const T,
    len: usize,
    fill: T,
    arrangement: Arrangement,
) -> [T; N] {
    let mut items = [fill; N];
    if len >= threads() as usize * N {
        // SAFETY: the tile is whole.
        items = in_registers(unsafe { load(from, arrangement) });
    } else {
        // SAFETY: the place is below `len`.
        for_places_below::<N>(len, arrangement, |index, place| items[index] = unsafe { from.add(place).read() });
    }
    in_registers(items)
}

/// Writes this thread's items to the tile at `to`.
///
/// # Safety
///
/// `to` must be valid for writing `N` items for every thread of the block, and aligned as the arrangement needs. No other
/// thread may be using this one's places.
pub unsafe fn store<T: Item, const N: usize>(to: *mut T, items: [T; N], arrangement: Arrangement) {
    let ((first, stride), items) = (arrangement.places::<N>(), in_registers(items));
    // SAFETY: the caller vouches for the tile. A run is as aligned as both the tile and its own size are.
    unsafe {
        let run = to.add(first as usize);
        if arrangement == Arrangement::Vectorized {
            return vector::write(run, items);
        }
        (0..N).for_each(|index| run.add(index * stride as usize).write(items[index]));
    }
}

/// [`store`] to a tile that may end after `len` items. Those beyond are dropped.
///
/// # Safety
///
/// As [`store`], but only for those of the first `len` items that are in the tile.
pub unsafe fn store_guarded<T: Item, const N: usize>(to: *mut T, len: usize, items: [T; N], arrangement: Arrangement) {
    if len >= threads() as usize * N {
        // SAFETY: the tile is whole.
        return unsafe { store(to, items, arrangement) };
    }
    // SAFETY: the place is below `len`.
    for_places_below::<N>(len, arrangement, |index, place| unsafe { to.add(place).write(in_registers(items[index])) });
}

/// Calls `access` with the index and the place of each of this thread's items, in a tile that is cut short.
fn for_places_below<const N: usize>(len: usize, arrangement: Arrangement, mut access: impl FnMut(usize, usize)) {
    let (first, stride) = arrangement.places::<N>();
    let room = (len as u32).saturating_sub(first);
    for index in 0..N {
        if index as u32 * stride < room {
            access(index, first as usize + index * stride as usize);
        }
    }
}
