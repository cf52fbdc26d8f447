//! A block's view of global memory.

use super::Step;
use super::access::Addresses;
use super::dispatch::Dispatch;
use crate::FaultKind;
use crate::lanes::active;
use crate::memory::Region;

pub(super) struct Global<'a> {
    dispatch: &'a Dispatch<'a>,
    /// The region that was used last, which is nearly always the next.
    recent: &'a Region,
    /// Set by anything that may have changed memory.
    pub(super) changed: bool,
}

impl<'a> Global<'a> {
    pub(super) fn new(dispatch: &'a Dispatch<'a>) -> Self {
        Self { dispatch, recent: &dispatch.arguments, changed: false }
    }

    pub(super) fn read(&mut self, address: u64, to: &mut [u8]) -> Result<(), FaultKind> {
        self.locate(address, to.len()).map(|(region, offset)| region.read(offset, to))
    }

    pub(super) fn load<const N: usize>(&mut self, addresses: &Addresses, lanes: u64, data: &mut [[u8; N]; 64]) -> Step {
        self.each_run(addresses, lanes, N, |region, offset, run| region.read(offset, data[run].as_flattened_mut()))
    }

    pub(super) fn store<const N: usize>(&mut self, addresses: &Addresses, lanes: u64, data: &[[u8; N]; 64]) -> Step {
        self.changed |= lanes != 0;
        self.each_run(addresses, lanes, N, |region, offset, run| region.write(offset, data[run].as_flattened()))
    }

    /// Atomically applies `f` to an aligned value, and returns what the value was.
    pub(super) fn update(&mut self, address: u64, bytes: usize, f: impl Fn(u64) -> u64) -> Result<u64, FaultKind> {
        let (region, offset) = self.locate(address, bytes)?;
        let old = region.update(offset, bytes, &f);
        self.changed |= f(old) != old;
        Ok(old)
    }

    /// Calls `f` for each run of neighbouring lanes whose accesses of `bytes` bytes follow one another.
    #[inline(always)]
    fn each_run(
        &mut self,
        addresses: &Addresses,
        mut lanes: u64,
        bytes: usize,
        mut f: impl FnMut(&Region, usize, std::ops::Range<usize>),
    ) -> Step {
        while let Some(first) = active(lanes).next() {
            let neighbours = &addresses[first..first + (lanes >> first).trailing_ones() as usize];
            let follows = |pair: &&[u64]| pair[1] == pair[0].wrapping_add(bytes as u64);
            let mut count = 1 + neighbours.windows(2).take_while(follows).count();
            // A run that leaves its region is retried a lane at a time, to find the lane at fault.
            let located = self.locate(addresses[first], count * bytes).or_else(|_| {
                count = 1;
                self.locate(addresses[first], bytes)
            });
            let (region, offset) = located.map_err(|kind| kind.in_lane(first))?;
            f(region, offset, first..first + count);
            lanes &= u64::MAX.unbounded_shl((first + count) as u32);
        }
        Ok(())
    }

    #[inline(always)]
    fn locate(&mut self, address: u64, bytes: usize) -> Result<(&'a Region, usize), FaultKind> {
        if let Some(offset) = self.recent.offset(address, bytes) {
            return Ok((self.recent, offset));
        }
        let found =
            self.dispatch.locate(address, bytes).ok_or(FaultKind::OutOfBounds { address, bytes: bytes as u32 })?;
        self.recent = found.0;
        Ok(found)
    }
}
