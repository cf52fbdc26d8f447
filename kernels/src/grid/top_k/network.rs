//! Top-k of rows so short that it is quickest to sort them whole, with a bitonic network in registers.
//!
//! For example, a row of 30 keys takes 4 lanes with 8 entries each, two of which are padding.

use core::array;

use wavekit_shared::abi::top_k as abi;
use wavekit_shared::tuning::top_k::{NETWORK_ITEMS, THREADS};

use super::results::Results;
use crate::block::io::row::{self, Row};
use crate::block::ordinal::{Entry, NONE, Ordinal};
use crate::block::team::VECTOR;
use crate::grid::common::entry::{Unsigned, entry_points};
use crate::{block, wave};

const ITEMS: usize = NETWORK_ITEMS as usize;

entry_points! {
    #[threads(THREADS)]
    unsafe fn [network, network_wide](arguments: abi::Network) {
        type W = Unsigned<{ VARIANT.bits() }>;
        let abi::Network { top_k: abi::TopK { keys, lengths, outputs, rows, len, k, format }, lanes } = arguments;
        let row = (block::index() * THREADS + block::thread()) >> lanes.trailing_zeros();
        // Spare lanes sort the last row too, but keep none of it.
        let (row, k) = (row.min(rows - 1), if row < rows { k } else { 0 });
        // SAFETY: the host has checked the operands against the rows.
        unsafe {
            let keys = Row::among(keys.start, keys.stride, lengths, row, len, format);
            let (places, sorted) = sort::<W>(keys, lanes);
            let wanted = array::from_fn(|item| if places[item] < k { sorted[item] } else { NONE });
            Results::new(outputs, format).put(row, k, places, wanted, keys.gather::<W, _>(wanted));
        }
    }
}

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
