//! A fold's kernel and its parameters.

use wavekit_shared::tuning::fold::REDUCE;

use super::Fold;
use super::tile::Folder;
use crate::Item;
use crate::block::io::slots::Slots;
use crate::grid::common::lookback;
use crate::grid::common::tiles::Tiling;

/// Declares a kernel that reduces and scans whole arrays, rows and segments of your own type, with your own operator.
///
/// The host runs it with `Stream::reduce_with` and `Stream::scan_with` of the `wavekit` crate. An item has 1 to 16 bytes.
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
    };
    (@with $(#[doc = $doc:expr])* $visibility:vis $name:ident, $type:ty, $fold:expr) => {
        $crate::kernel! {
            $(#[doc = $doc])*
            #[threads($crate::grid::THREADS, resident_blocks = 5)]
            $visibility unsafe fn $name(
                input: *const $type,
                stride: u64,
                output: *mut $type,
                output_stride: u64,
                rows: u64,
                len: u32,
                run_rows: u32,
                mode: u32,
                chain: *mut u8,
                long_tiles: u32,
                plan: *mut u8,
                offsets: *const u8,
                option: u32,
                empty: u64,
                ahead: u64,
                input_len: u64,
            ) {
                const ITEMS: usize = $crate::grid::items(size_of::<$type>());
                type Slots = $crate::grid::Slots<$type, ITEMS>;
                let slots = Slots::new($crate::block::shared!($crate::grid::Lines<{ Slots::BYTES }>));
                let fold = ($fold)(option, empty);
                let output_stride = Some(output_stride);
                let tiling =
                    $crate::grid::Tiling { stride, output_stride, rows, len, run_rows, chain, long_tiles, plan, offsets };
                let launch = $crate::grid::Launch { input, output, mode, ahead, input_len };
                // SAFETY: the host has checked the operands, and prepared the scratch.
                unsafe { launch.run(tiling, fold, slots) }
            }
        }
    };
}

/// The arguments of a fold's kernel, beside its rows.
#[derive(Clone, Copy, Debug)]
pub struct Launch<T> {
    pub input: *const T,
    /// It may be the input.
    pub output: *mut T,
    pub mode: u32,
    /// How far beyond its own a thread asks for elements to be cached, if at all, and where they end.
    pub ahead: u64,
    pub input_len: u64,
}

impl<T: Item> Launch<T> {
    /// # Safety
    ///
    /// The operands must hold the rows. The chain must be zero, with room for as many words a node as an item has bytes, and
    /// the plan whole.
    pub unsafe fn run<const N: usize>(self, tiling: Tiling, fold: impl Fold<T>, slots: Slots<T, N>) {
        const { assert!(matches!(size_of::<T>(), 1..=16), "an item has 1 to 16 bytes") };
        assert!(lookback::words(fold.empty()) <= wavekit_shared::chain::max_words(size_of::<T>()));
        let tiling = Tiling { output_stride: tiling.output_stride.filter(|_| self.mode != REDUCE), ..tiling };
        // SAFETY: the caller vouches for the launch, and the barrier between tiles frees the slots.
        unsafe { tiling.for_each(|share| Folder { launch: self, tiling, share, fold, slots }.run()) }
    }
}
