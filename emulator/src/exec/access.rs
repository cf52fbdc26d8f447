//! Loads, stores and atomics.

use std::cell::RefCell;

use super::coherence::{Coherence, Ledger};
use super::dispatch::Dispatch;
use super::global::Global;
use super::lane_order::LaneOrder;
use super::lds::{Lds, Use};
use super::registers::Registers;
use super::wave::State;
use super::{Step, alignment, crossbar};
use crate::FaultKind;
use crate::isa::{Access, Instruction, Part, ScalarLoad, Space};
use crate::lanes::{self, active};
use crate::memory::{LDS_APERTURE, SCRATCH_APERTURE, SCRATCH_DESCRIPTOR};
use crate::ops::{Transfer, Update};

/// The memory that a block sees.
pub(super) struct Memories<'a> {
    pub(super) global: Global<'a>,
    pub(super) lds: Lds,
    /// The traffic of vector instructions with global memory.
    pub(super) bytes_read: u64,
    pub(super) bytes_written: u64,
    dispatch: &'a Dispatch<'a>,
    order: LaneOrder,
    coherence: Option<Coherence<'a>>,
}

pub(super) type Addresses = [u64; 64];

/// One address for each lane, and the active lanes by the memory that their address is in.
struct Request {
    addresses: Addresses,
    global: u64,
    lds: u64,
    scratch: u64,
}

impl<'a> Memories<'a> {
    /// Coherence is checked if there is a ledger.
    pub(super) fn new(dispatch: &'a Dispatch<'a>, ledger: Option<&'a RefCell<Ledger>>) -> Self {
        let banks = dispatch.kernel.image.processor.lds_banks();
        Self {
            global: Global::new(dispatch),
            lds: Lds::new(dispatch.lds_bytes as usize, dispatch.launch.check_lds, banks),
            bytes_read: 0,
            bytes_written: 0,
            dispatch,
            order: LaneOrder::default(),
            coherence: ledger.map(|ledger| Coherence::new(dispatch, ledger)),
        }
    }

    /// Prepares for a new block.
    pub(super) fn start(&mut self, block: u64) {
        self.lds.reset();
        self.order = LaneOrder::new(self.dispatch.launch, block);
        self.coherence.iter_mut().for_each(|coherence| coherence.start(block));
    }

    pub(super) fn pass_barrier(&mut self) {
        self.lds.pass_barrier();
        self.coherence.iter_mut().for_each(Coherence::pass_barrier);
    }

    /// Takes note of an instruction that may be a wait or a cache control.
    #[inline]
    pub(super) fn fence(&mut self, wave: u8, instruction: &Instruction) {
        self.coherence.iter_mut().for_each(|coherence| coherence.fence(wave, instruction.fence()));
    }

    pub(super) fn scalar_load(&mut self, wave: &mut State, load: &ScalarLoad) -> Step {
        let address = alignment::scalar_address(self.dispatch, &wave.registers, load)?;
        let (bytes, mut words) = (usize::from(load.bytes), [[0; 4]; 16]);
        self.global.read(address, &mut words.as_flattened_mut()[..bytes]).map_err(FaultKind::in_wave)?;
        if let Some(coherence) = &mut self.coherence {
            coherence.scalar_load(wave.index, address, bytes)?;
        }
        let part = Part { start: 0, bits: 8 * load.bytes.min(4) };
        let destination = &mut wave.registers.scalars[load.destination.into()..];
        for (register, word) in destination.iter_mut().zip(&words[..bytes.div_ceil(4)]) {
            *register = part.extract(u32::from_le_bytes(*word), load.signed);
        }
        Ok(())
    }

    /// Runs the instruction whose address in the code object is `at`.
    pub(super) fn execute(&mut self, wave: &mut State, at: u32, access: &Access) -> Step {
        alignment::check_scratch(self.dispatch, &wave.registers, access)?;
        match access.op.bytes {
            1 => self.transfer::<1>(wave, at, access),
            2 => self.transfer::<2>(wave, at, access),
            4 => self.transfer::<4>(wave, at, access),
            8 => self.transfer::<8>(wave, at, access),
            12 => self.transfer::<12>(wave, at, access),
            _ => self.transfer::<16>(wave, at, access),
        }
    }

    /// Moves `N` bytes at each address.
    fn transfer<const N: usize>(&mut self, wave: &mut State, at: u32, access: &Access) -> Step {
        if let Transfer::Swizzle | Transfer::Gather | Transfer::Scatter = access.op.transfer {
            crossbar::execute(&mut wave.registers, access, self.dispatch.launch.lane_poison());
            return Ok(());
        }
        let [first, second, ..] = access.offset.to_le_bytes().map(i32::from);
        let (offset, second_offset) = match access.op.pair_stride.map(i32::from) {
            Some(stride) => (first * stride, Some(second * stride)),
            None => (access.offset, None),
        };
        // Both are found first, as a load may overwrite its own address.
        let request = Request::new(&wave.registers, access, offset)?;
        let second_request = second_offset.map(|offset| Request::new(&wave.registers, access, offset)).transpose()?;
        for (index, request) in [Some(&request), second_request.as_ref()].into_iter().flatten().enumerate() {
            let mut data = [[0; N]; 64];
            let (mut signed, mut part) = (false, Part::WORD);
            match (&access.op.transfer, access.data[index]) {
                (Transfer::Store { part }, Some(first)) => {
                    from_registers(&wave.registers, first, *part, &mut data);
                    self.store(wave, request, &data)?;
                }
                (Transfer::Load { signed: is_signed, part: into }, _) => {
                    (signed, part) = (*is_signed, *into);
                    self.load(wave, request, &mut data)?;
                }
                (Transfer::Atomic { update, .. }, _) => self.atomic(wave, request, access, update, &mut data)?,
                _ => {}
            }
            let bytes = N as u64 * u64::from(request.global.count_ones());
            self.bytes_read += if matches!(access.op.transfer, Transfer::Store { .. }) { 0 } else { bytes };
            self.bytes_written += if matches!(access.op.transfer, Transfer::Load { .. }) { 0 } else { bytes };
            if let Some(coherence) = self.coherence.as_mut().filter(|_| request.global != 0) {
                coherence.access(wave.index, at, access, &request.addresses, request.global)?;
            }
            if let Some(first) = access.destination {
                to_registers(&mut wave.registers, usize::from(first) + index * N.div_ceil(4), signed, part, &data);
            }
        }
        Ok(())
    }

    fn load<const N: usize>(&mut self, wave: &mut State, request: &Request, data: &mut [[u8; N]; 64]) -> Step {
        let addresses = &request.addresses;
        self.global.load(addresses, request.global, data)?;
        self.lds.access(wave.index, Use::Read, addresses, request.lds, |lane, cell| data[lane] = *cell)?;
        each_scratch(wave, request, |lane, cell| data[lane] = *cell)
    }

    fn store<const N: usize>(&mut self, wave: &mut State, request: &Request, data: &[[u8; N]; 64]) -> Step {
        let addresses = &request.addresses;
        self.global.store(addresses, request.global, data)?;
        self.lds.access(wave.index, Use::Write, addresses, request.lds, |lane, cell| *cell = data[lane])?;
        // Storing again in another order changes which lane wins, where several share a byte.
        if self.order.is_random() && may_overlap(addresses, request.global | request.lds, N) {
            for lane in self.order.turns(request.global) {
                self.global.store(addresses, 1 << lane, data)?;
            }
            for lane in self.order.turns(request.lds) {
                *self.lds.cell(addresses, lane)? = data[lane];
            }
        }
        each_scratch(wave, request, |lane, cell| *cell = data[lane])
    }

    /// `old` receives what each found.
    fn atomic<const N: usize>(
        &mut self,
        wave: &mut State,
        request: &Request,
        access: &Access,
        update: &Update,
        old: &mut [[u8; N]; 64],
    ) -> Step {
        let addresses = &request.addresses;
        alignment::check_atomic(addresses, wave.registers.exec(), N as u32)?;
        let mut operands = [[[0; N]; 64]; 2];
        for (first, operands) in access.data.into_iter().flatten().zip(&mut operands) {
            from_registers(&wave.registers, first, Part::WORD, operands);
        }
        let integer = |bytes: [u8; N]| bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
        let bytes = |value: u64| std::array::from_fn(|index| value.unbounded_shr(8 * index as u32) as u8);
        let updated = |lane: usize, old| update(old, [integer(operands[0][lane]), integer(operands[1][lane])]);
        for lane in self.order.turns(request.global) {
            let found = self.global.update(addresses[lane], N, |old| updated(lane, old));
            old[lane] = bytes(found.map_err(|kind| kind.in_lane(lane))?);
        }
        let mut apply = |lane: usize, cell: &mut [u8; N]| {
            old[lane] = *cell;
            *cell = bytes(updated(lane, integer(*cell)));
        };
        if self.order.is_random() {
            // The checks still go in ascending order, so that a fault names the first lane.
            self.lds.access::<N>(wave.index, Use::Atomic, addresses, request.lds, |_, _| ())?;
            for lane in self.order.turns(request.lds) {
                apply(lane, self.lds.cell(addresses, lane)?);
            }
        } else {
            self.lds.access(wave.index, Use::Atomic, addresses, request.lds, &mut apply)?;
        }
        each_scratch(wave, request, apply)
    }
}

impl Request {
    #[inline(always)]
    fn new(registers: &Registers, access: &Access, offset: i32) -> Step<Self> {
        let (count, exec) = (registers.size.lanes(), registers.exec());
        let mut base = access.base.map_or(0, |base| registers.read(base, access.space == Space::Global));
        if let Space::Buffer(first) = access.space {
            if registers.scalars[usize::from(first) + 3] != SCRATCH_DESCRIPTOR {
                return Err(FaultKind::Unsupported("buffer other than scratch memory").in_wave());
            }
            base /= count as u64;
        }
        let mut addresses = [base.wrapping_add_signed(offset.into()); 64];
        if let Some(first) = access.address {
            let words = registers.vectors_from(first).iter().zip([0, 32]);
            for (words, shift) in words.take(1 + usize::from(access.has_wide_address())) {
                (0..count)
                    .for_each(|lane| addresses[lane] = addresses[lane].wrapping_add(u64::from(words[lane]) << shift));
            }
        }
        let inside =
            |aperture: u64| active(exec).map(|lane| u64::from(addresses[lane] >> 32 == aperture >> 32) << lane).sum();
        let (lds, scratch) = match access.space {
            Space::Global => (0, 0),
            Space::Lds => (exec, 0),
            Space::Scratch | Space::Buffer(_) => (0, exec),
            Space::Flat => (inside(LDS_APERTURE), inside(SCRATCH_APERTURE)),
        };
        Ok(Self { addresses, global: exec & !lds & !scratch, lds, scratch })
    }
}

/// A quick test that clears most stores: lanes whose addresses ascend by a whole access share no byte.
fn may_overlap(addresses: &Addresses, lanes: u64, bytes: usize) -> bool {
    active(lanes)
        .zip(active(lanes).skip(1))
        .any(|(low, high)| addresses[high].saturating_sub(addresses[low]) < bytes as u64)
}

fn each_scratch<const N: usize>(wave: &mut State, request: &Request, mut f: impl FnMut(usize, &mut [u8; N])) -> Step {
    for lane in active(request.scratch) {
        let (address, size) = (request.addresses[lane] as u32, wave.scratch.len() / wave.registers.size.lanes());
        let cell = wave.scratch[lane * size..][..size].get_mut(address as usize..).and_then(<[u8]>::first_chunk_mut);
        let fault = || FaultKind::ScratchOutOfBounds { address, bytes: N as u32, size: size as u32 }.in_lane(lane);
        f(lane, cell.ok_or_else(fault)?);
    }
    Ok(())
}

fn from_registers<const N: usize>(registers: &Registers, first: u16, part: Part, data: &mut [[u8; N]; 64]) {
    let vectors = &registers.vectors_from(first)[..N.div_ceil(4)];
    for (lane, data) in data[..registers.size.lanes()].iter_mut().enumerate() {
        for (bytes, vector) in data.chunks_mut(4).zip(vectors) {
            bytes.copy_from_slice(&(vector[lane] >> part.start).to_le_bytes()[..N.min(4)]);
        }
    }
}

fn to_registers<const N: usize>(
    registers: &mut Registers,
    first: usize,
    signed: bool,
    part: Part,
    data: &[[u8; N]; 64],
) {
    let (size, exec, bytes) = (registers.size, registers.exec(), N.min(4));
    for (index, register) in registers.vectors[first..][..N.div_ceil(4)].iter_mut().enumerate() {
        let mut values = [0; 64];
        for lane in 0..size.lanes() {
            let mut word = [0; 4];
            word[..bytes].copy_from_slice(&data[lane][4 * index..][..bytes]);
            values[lane] = u32::from_le_bytes(word);
            if N < 4 {
                let extended = Part { start: 0, bits: 8 * bytes as u8 }.extract(values[lane], signed);
                values[lane] = part.insert(register[lane], extended);
            }
        }
        lanes::blend(size, exec, &values, register);
    }
}
