//! A fold's kernel: its parameters, and the order in which its blocks take tiles.

use wavekit_shared::ragged;

use super::share::Share;
use super::{Fold, fold_tile};
use crate::Item;
use crate::block::{self, Tile};
use crate::grid::chain::{self, Link, take_ticket};
use crate::grid::plan::{LongRows, Plan};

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
            #[threads($crate::grid::THREADS, resident_blocks = 6)]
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
            ) {
                const ITEMS: usize = $crate::grid::items(size_of::<$type>());
                let tile = $crate::block::storage!($crate::block::Tile<$type, ITEMS>, $crate::grid::THREADS);
                let fold = ($fold)(option, empty);
                let launch = $crate::grid::Launch {
                    input, stride, output, output_stride, rows, len, run_rows, mode, chain, long_tiles, plan, offsets,
                };
                // SAFETY: the host has checked the operands, and prepared the scratch.
                unsafe { launch.run(fold, tile) }
            }
        }
    };
}

/// The arguments of a fold's kernel.
#[derive(Clone, Copy, Debug)]
pub struct Launch<T> {
    pub input: *const T,
    pub stride: u64,
    /// It may be the input.
    pub output: *mut T,
    pub output_stride: u64,
    /// These three are for equal rows. The last is the rows that a thread takes: above 1 only if they are packed.
    pub rows: u64,
    pub len: u32,
    pub run_rows: u32,
    pub mode: u32,
    /// Null where rows are equal and short. Each block then takes the tile of its own number.
    pub chain: *mut u8,
    /// The room in the chain.
    pub long_tiles: u32,
    /// Null for equal rows.
    pub plan: *mut u8,
    pub offsets: *const u8,
}

impl<T: Item> Launch<T> {
    /// # Safety
    ///
    /// The operands must hold the rows, and the input at least one element. The chain must be zero, with room for as many
    /// words a node as an item has bytes, and the plan whole.
    pub unsafe fn run<const N: usize>(self, fold: impl Fold<T>, tile: Tile<T, N>) {
        const { assert!(matches!(size_of::<T>(), 1..=16), "an item has 1 to 16 bytes") };
        assert!(chain::words(fold.empty()) <= wavekit_shared::chain::max_words(size_of::<T>()));
        // SAFETY: the caller vouches for the launch, and the barrier frees the tile and the ticket's slot.
        unsafe {
            while let Some(share) = self.next_share() {
                fold_tile(self, share, fold, tile);
                if self.plan.is_null() && self.long_tiles <= block::count() {
                    return;
                }
                block::sync();
            }
        }
    }

    /// Tickets go first to the tiles of long rows, and then to batches of short segments.
    unsafe fn next_share<const N: usize>(self) -> Option<Share<N>> {
        if self.chain.is_null() {
            return Some(Share::of_short_rows(self, block::index()));
        }
        let tile_len = Share::<N>::TILE_LEN;
        // SAFETY: the caller vouches for the chain and the plan.
        unsafe {
            let long = LongRows::new(self.plan, self.long_tiles, self.len, tile_len);
            let ticket = take_ticket(self.chain.cast());
            if ticket < long.tiles {
                let tile = long.tile(ticket);
                return Some(Share::of_long_row(
                    self,
                    tile,
                    Link::new(self.chain, self.long_tiles, ticket, tile.number),
                ));
            }
            let plan = (!self.plan.is_null()).then(|| Plan::new(self.plan, self.offsets))?;
            let batch = plan.batch(ticket - long.tiles, 0..ragged::class(tile_len) + 1, tile_len).ok()?;
            Some(Share::of_batch(self, plan, batch))
        }
    }
}
