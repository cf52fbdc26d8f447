//! A block's LDS, and the checks on it.
//!
//! Beside each byte is a record of how it has been used since the last barrier, and by which wave. The lanes of one
//! wave never race with each other, as a wave's LDS instructions run in order.

use super::access::Addresses;
use super::{Step, banks};
use crate::FaultKind;
use crate::lanes::active;
use crate::memory::POISON;

pub(super) struct Lds {
    pub(super) bytes: Vec<u8>,
    /// Empty if the checks are off.
    records: Vec<Record>,
    banks: usize,
    pub(super) bank_conflicts: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Read = 1,
    Atomic = 2,
    /// A write, or a mixture of uses.
    Write = 3,
}

/// A [`Use`] in the top two bits, and a wave in the others.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Record(u8);

impl Record {
    const UNWRITTEN: Self = Self(0);
    /// Written, but not used since the last barrier.
    const SETTLED: Self = Self(1);
    const SEVERAL_WAVES: u8 = 63;

    /// The record after `wave` uses the byte at `address`.
    fn after(self, usage: Use, wave: u8, address: u32) -> Result<Self, FaultKind> {
        let record = |usage: Use, wave: u8| Ok(Self((usage as u8) << 6 | wave));
        let (same_use, owner) = (self.0 >> 6 == usage as u8, self.0 & 63);
        match self {
            Self::UNWRITTEN if usage != Use::Write => Err(FaultKind::LdsUnwritten { address }),
            Self::UNWRITTEN | Self::SETTLED => record(usage, wave),
            _ if owner == wave => record(if same_use { usage } else { Use::Write }, wave),
            _ if same_use && usage != Use::Write => record(usage, Self::SEVERAL_WAVES),
            _ => {
                Err(FaultKind::LdsRace { address, other_wave: (owner != Self::SEVERAL_WAVES).then_some(owner.into()) })
            }
        }
    }
}

impl Lds {
    pub(super) fn new(size: usize, checked: bool, banks: usize) -> Self {
        let records = vec![Record::UNWRITTEN; if checked { size } else { 0 }];
        Self { bytes: vec![0; size], records, banks, bank_conflicts: 0 }
    }

    /// Prepares for a new block.
    pub(super) fn reset(&mut self) {
        self.bytes.as_chunks_mut().0.fill(POISON.to_le_bytes());
        self.records.fill(Record::UNWRITTEN);
    }

    pub(super) fn pass_barrier(&mut self) {
        self.records.iter_mut().for_each(|record| record.0 = record.0.min(Record::SETTLED.0));
    }

    /// Checks the access of each lane in turn, and lends `f` the bytes.
    #[inline(always)]
    pub(super) fn access<const N: usize>(
        &mut self,
        wave: u8,
        usage: Use,
        addresses: &Addresses,
        lanes: u64,
        mut f: impl FnMut(usize, &mut [u8; N]),
    ) -> Step {
        if lanes == 0 {
            return Ok(());
        }
        self.bank_conflicts += banks::conflicts::<N>(self.banks, addresses, lanes, usage != Use::Atomic);
        // Neighbouring lanes nearly always find the same records, so the last change is tried first.
        let mut before = [Record::SETTLED; N];
        let mut after = updated(before, usage, wave, 0).map_err(FaultKind::in_wave)?;
        for lane in active(lanes) {
            let address = addresses[lane] as u32;
            let cell = cell(&mut self.bytes, address, lane)?;
            if let Some(records) = self.records.get_mut(address as usize..).and_then(<[_]>::first_chunk_mut::<N>) {
                if records.map(|record| record.0) != before.map(|record| record.0) {
                    before = *records;
                    after = updated(before, usage, wave, address).map_err(|kind| kind.in_lane(lane))?;
                }
                *records = after;
            }
            f(lane, cell);
        }
        Ok(())
    }

    /// The bytes of one lane of an access that has been through [`Self::access`].
    pub(super) fn cell<const N: usize>(&mut self, addresses: &Addresses, lane: usize) -> Step<&mut [u8; N]> {
        cell(&mut self.bytes, addresses[lane] as u32, lane)
    }
}

#[inline(always)]
fn cell<const N: usize>(bytes: &mut [u8], address: u32, lane: usize) -> Step<&mut [u8; N]> {
    let size = bytes.len() as u32;
    let cell = bytes.get_mut(address as usize..).and_then(<[u8]>::first_chunk_mut);
    cell.ok_or_else(|| FaultKind::LdsOutOfBounds { address, bytes: N as u32, size }.in_lane(lane))
}

#[inline]
fn updated<const N: usize>(
    mut records: [Record; N],
    usage: Use,
    wave: u8,
    start: u32,
) -> Result<[Record; N], FaultKind> {
    if records.iter().all(|&record| record == records[0]) {
        return Ok([records[0].after(usage, wave, start)?; N]);
    }
    for (address, record) in (start..).zip(&mut records) {
        *record = record.after(usage, wave, address)?;
    }
    Ok(records)
}
