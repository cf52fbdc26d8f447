//! A fold's kernel and its parameters.

use wavekit_shared::abi::fold as abi;
use wavekit_shared::abi::segments::{Segments, Tiles};
use wavekit_shared::tuning::fold::REDUCE;

use super::Fold;
use super::tile::Folder;
use crate::Item;
use crate::block::io::slots::Window;
use crate::grid::common::lookback;
use crate::grid::common::tiles::Tiling;

/// Declares a kernel that reduces and scans whole arrays, rows and segments of your own type, with your own operator.
///
/// The host runs it with `Stream::reduce_with` and `Stream::scan_with` of the `wavekit` crate. An item has 1 to 16
/// bytes. The host refuses a kernel that was built with another version of this crate than its own.
///
/// Items are combined in order, and grouped in the same way in every run and on every device.
///
/// ```
/// use wavekit_kernels::{Combine, fold_kernel};
///
/// fold_kernel! {
///     /// Composes maps `x -> scale * x + offset`. Its scan solves a linear recurrence.
///     pub fn recurrence([f32; 2]) = Combine([1.0, 0.0], |[a, b]: [f32; 2], [c, d]: [f32; 2]| [c * a, c * b + d]);
/// }
/// ```
#[macro_export]
macro_rules! fold_kernel {
    ($(#[doc = $doc:expr])* $visibility:vis fn $name:ident($type:ty) = $operator:expr;) => {
        $crate::fold_kernel!(@with $(#[doc = $doc])* $visibility $name, $type, |_, _| $crate::grid::Plain($operator));
        $crate::stamp_abi!($name, $crate::abi::fold::hash(size_of::<$type>()));
    };
    (@with $(#[doc = $doc:expr])* $visibility:vis $name:ident, $type:ty, $fold:expr) => {
        $crate::entry_point! {
            $(#[doc = $doc])*
            #[threads($crate::grid::THREADS, resident_blocks = 5)]
            $visibility unsafe fn $name(arguments: $crate::abi::fold::Fold) {
                const ITEMS: usize = $crate::grid::items(size_of::<$type>());
                type Window = $crate::grid::Window<$type, ITEMS>;
                let window = Window::new($crate::block::shared!($crate::grid::Lines<{ Window::BYTES }>));
                let fold = ($fold)(arguments.option, arguments.worst);
                // SAFETY: the host has checked the operands, and prepared the scratch.
                unsafe { $crate::grid::run_fold(arguments, fold, window) }
            }
        }
    };
}

/// The arguments of a fold's kernel, beside its rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Launch<T> {
    pub(super) input: *const T,
    /// It may be the input.
    pub(super) output: *mut T,
    pub(super) mode: u32,
    /// How far beyond its own a thread asks for elements to be cached, if at all, and where they end.
    pub(super) ahead: u64,
    pub(super) input_len: u64,
}

/// The body of a fold's kernel.
///
/// # Safety
///
/// The operands must hold the rows. The chain must be zero, with room for as many words a node as an item has bytes,
/// and the plan whole.
pub unsafe fn run_fold<T: Item, const N: usize>(arguments: abi::Fold, fold: impl Fold<T>, window: Window<T, N>) {
    const { assert!(matches!(size_of::<T>(), 1..=abi::MAX_ITEM_BYTES), "an item has 1 to 16 bytes") };
    assert!(lookback::words(fold.empty()) <= wavekit_shared::lookback::max_words(size_of::<T>()));
    let abi::Fold { input, output, rows, len, run_rows, mode, tiles, ahead, input_len, .. } = arguments;
    let Tiles { chain, long_tiles, segments: Segments { plan, offsets } } = tiles;
    let output_stride = Some(output.stride).filter(|_| mode != REDUCE);
    let tiling = Tiling { stride: input.stride, output_stride, rows, len, run_rows, chain, long_tiles, plan, offsets };
    let launch = Launch { input: input.start.cast(), output: output.start.cast(), mode, ahead, input_len };
    // SAFETY: the caller vouches for the launch, and the barrier between tiles frees the window.
    unsafe { tiling.for_each(|share| Folder { launch, tiling, share, fold, window }.run()) }
}
