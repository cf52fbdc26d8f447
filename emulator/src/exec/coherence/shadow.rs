//! The last write to each byte of global memory, within one launch.

use std::collections::HashMap;
use std::ops::Range;

use super::history::Writes;

const PAGE_BYTES: usize = 1024;

/// Only the pages that have been written exist.
#[derive(Default)]
pub(super) struct Shadow {
    pages: Vec<Box<[Writes; PAGE_BYTES]>>,
    /// Indices into `pages`, by page number.
    table: HashMap<u64, usize>,
    /// The last look-up in `table`, which is nearly always the next.
    recent: (u64, Option<usize>),
}

impl Shadow {
    pub(super) fn set(&mut self, address: u64, bytes: usize, write: Writes) {
        for (page, offsets) in pieces(address, bytes) {
            let index = self.find(page).unwrap_or_else(|| self.add(page));
            self.pages[index][offsets].fill(write);
        }
    }

    /// Calls `f` with the first address and the write of each run of bytes that one write left.
    pub(super) fn each_write<E>(
        &mut self,
        address: u64,
        bytes: usize,
        mut f: impl FnMut(u64, Writes) -> Result<(), E>,
    ) -> Result<(), E> {
        for (page, offsets) in pieces(address, bytes) {
            let Some(index) = self.find(page) else { continue };
            let mut address = page * PAGE_BYTES as u64 + offsets.start as u64;
            for run in self.pages[index][offsets].chunk_by(Writes::eq) {
                f(address, run[0])?;
                address += run.len() as u64;
            }
        }
        Ok(())
    }

    #[inline]
    fn find(&mut self, page: u64) -> Option<usize> {
        if self.recent.0 != page {
            self.recent = (page, self.table.get(&page).copied());
        }
        self.recent.1
    }

    fn add(&mut self, page: u64) -> usize {
        let index = self.pages.len();
        self.pages.push(Box::new([Writes::NONE; PAGE_BYTES]));
        self.table.insert(page, index);
        self.recent = (page, Some(index));
        index
    }
}

/// The page numbers and offsets of an access. It is smaller than a page, so it reaches into two at most.
#[inline]
fn pieces(address: u64, bytes: usize) -> impl Iterator<Item = (u64, Range<usize>)> {
    let (page, start) = (address / PAGE_BYTES as u64, address as usize % PAGE_BYTES);
    let excess = (start + bytes).saturating_sub(PAGE_BYTES);
    [(page, start..start + bytes - excess), (page + 1, 0..excess)]
        .into_iter()
        .filter(|(_, offsets)| !offsets.is_empty())
}
