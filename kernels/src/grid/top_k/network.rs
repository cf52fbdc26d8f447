//! The best `k` keys of rows so short that it is quickest to sort them whole, in registers.

use core::array;

use wavekit_shared::codec::Format;
use wavekit_shared::selection::{NETWORK_ITEMS, THREADS};

use super::results::Results;
use crate::block::io::row::{self, Row};
use crate::block::ordinal::{Entry, NONE, Ordinal};
use crate::block::team::VECTOR;
use crate::{block, wave};

const ITEMS: usize = NETWORK_ITEMS as usize;

macro_rules! entry_point {
    ($name:ident, $word:ty) => {
        crate::kernel! {
            /// Each row has `lanes`, a power of two of at most 32, which hold all its keys.
            #[threads(THREADS)]
            unsafe fn $name(
                keys: *const u8,
                stride: u64,
                lengths: *const u32,
                values: *mut u8,
                indices: *mut u32,
                output_stride: u64,
                rows: u32,
                len: u32,
                k: u32,
                format: u32,
                lanes: u32,
            ) {
                let row = (block::index() * THREADS + block::thread()) >> lanes.trailing_zeros();
                // Spare lanes sort the last row too, but keep none of it.
                let (row, k, format) = (row.min(rows - 1), if row < rows { k } else { 0 }, Format(format));
                // SAFETY: the host has checked the operands against the rows.
                unsafe {
                    let keys = Row::among(keys, stride, lengths, row, len, format);
                    let (places, sorted) = sort::<$word>(keys, lanes);
                    let results = Results { values, indices, stride: output_stride, format };
                    let wanted = array::from_fn(|item| if places[item] < k { sorted[item] } else { NONE });
                    results.put(row, k, places, wanted, keys.gather::<$word, _>(wanted));
                }
            }
        }
    };
}
entry_point!(network, u32);
entry_point!(network_wide, u64);

/// This lane's places in the sorted row, and the indices of the keys there.
fn sort<W: Ordinal>(keys: Row, lanes: u32) -> ([u32; ITEMS], [u32; ITEMS]) {
    let first = (wave::lane() & (lanes - 1)) * NETWORK_ITEMS;
    let (ordinals, _) = keys.ordinals::<W, { ITEMS / VECTOR }, ITEMS>(row::striped(first, 0, 1));
    let places: [_; ITEMS] = array::from_fn(|item| first + item as u32);
    // Padding has the last ordinal and indices beyond the row, so it follows every key.
    let mut entries: [_; ITEMS] = array::from_fn(|item| Entry { index: places[item], ordinal: ordinals[item] });
    wave::sort_runs(&mut entries, lanes * NETWORK_ITEMS, Entry::order());
    (places, entries.map(|entry| if entry.index < keys.len { entry.index } else { NONE }))
}
