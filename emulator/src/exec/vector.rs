//! The vector ALU: prepares sources, computes all lanes, and writes back the active ones.
//!
//! Results are complete before any register changes, so a destination may be a source even when lanes read each other.

use half::f16;

use super::registers::Registers;
use crate::isa::{Destination, Operand, Part, Rest, Source, VectorAlu, View};
use crate::lanes::{self, LANE_INDICES, Vector, WaveSize};
use crate::ops::{Kind, MAX_SOURCES, Real, Results, Sources, Target, Type};

#[repr(align(64))]
pub(super) struct VectorUnit {
    /// The sources that cannot be read straight from a register.
    staged: [[Vector; 2]; MAX_SOURCES],
    results: [Results; 2],
    /// See [`Sources::poison`].
    poison: Option<u32>,
}

impl VectorUnit {
    pub(super) fn new(poison: Option<u32>) -> Box<Self> {
        let results = [const { Results { words: [[0; 64]; 2], flags: [0; 64] } }; 2];
        Box::new(Self { staged: [[[0; 64]; 2]; MAX_SOURCES], results, poison })
    }

    #[inline]
    pub(super) fn execute(&mut self, registers: &mut Registers, alu: &VectorAlu) {
        let written = self.compute(registers, alu, 0);
        write_back(registers, alu, &mut self.results[0], written);
    }

    pub(super) fn execute_pair(&mut self, registers: &mut Registers, pair: &[VectorAlu; 2]) {
        let written = [0, 1].map(|slot| self.compute(registers, &pair[slot], slot));
        for slot in 0..2 {
            write_back(registers, &pair[slot], &mut self.results[slot], written[slot]);
        }
    }

    /// Returns the lanes to write.
    #[inline(always)]
    fn compute(&mut self, registers: &Registers, alu: &VectorAlu, slot: usize) -> u64 {
        let (size, exec) = (registers.size, registers.exec());
        let mut sources = Sources { size, exec, poison: self.poison, words: [[&LANE_INDICES; 2]; MAX_SOURCES] };
        let (mut written, mut dpp) = (exec, alu.dpp.as_deref());
        for ((source, staged), words) in alu.sources.iter().zip(&mut self.staged).zip(&mut sources.words) {
            let count = source.ty.words();
            match (source.operand, dpp.take()) {
                (Operand::Vector(first), None) if !source.is_modified() => {
                    let vectors = registers.vectors_from(first);
                    *words = [&vectors[0], &vectors[count - 1]];
                    continue;
                }
                (Operand::Vector(first), None) => {
                    staged[..count].copy_from_slice(&registers.vectors_from(first)[..count])
                }
                (Operand::Vector(first), Some(dpp)) => {
                    for (from, to) in registers.vectors_from(first).iter().zip(&mut staged[..count]) {
                        written = dpp.gather(size, exec, self.poison, from, to);
                    }
                }
                (Operand::LaneIndex, _) => staged[0] = LANE_INDICES,
                (operand, _) => broadcast(size, registers.read(operand, count == 2), source.ty, staged),
            }
            if source.is_modified() {
                modify(size, source, staged);
            }
            *words = [&staged[0], &staged[1]];
        }
        (alu.op.compute)(&sources, &mut self.results[slot]);
        written
    }
}

#[inline(always)]
fn broadcast(size: WaveSize, value: u64, ty: Type, to: &mut [Vector; 2]) {
    if ty.kind == Kind::Flag {
        return lanes::spread(size, value, &mut to[0]);
    }
    to[0][..size.lanes()].fill(value as u32);
    if ty.is_wide() {
        to[1][..size.lanes()].fill((value >> 32) as u32);
    }
}

#[inline(always)]
fn map(size: WaveSize, words: &mut Vector, f: impl Fn(u32) -> u32) {
    words[..size.lanes()].iter_mut().for_each(|word| *word = f(*word));
}

fn modify(size: WaveSize, source: &Source, words: &mut [Vector; 2]) {
    let ty = source.ty;
    match source.view {
        View::Whole => {}
        View::Part { part, signed } => map(size, &mut words[0], |word| part.extract(word, signed)),
        View::Widened(part) => {
            map(size, &mut words[0], |word| f16::from_bits(part.extract(word, false) as u16).to_f32().to_bits());
        }
        View::Elements(elements) if ty.is_wide() => *words = elements.map(|high| words[usize::from(high)]),
        View::Elements(elements) => {
            let [low, high] = elements.map(|high| if high { 16 } else { 0 });
            map(size, &mut words[0], |word| word >> low & 0xffff | word >> high << 16);
        }
    }
    let sign = |element: u8, set: bool| u64::from(set).unbounded_shl((ty.bits * (element + 1) - 1).into());
    let (clear, flip) = (sign(0, source.abs), sign(0, source.neg[0]) | sign(1, source.neg[1]));
    for (shift, words) in [0, 32].into_iter().zip(words) {
        let (clear, flip) = ((clear >> shift) as u32, (flip >> shift) as u32);
        if clear | flip != 0 {
            map(size, words, |word| word & !clear ^ flip);
        }
    }
}

#[inline(always)]
fn write_back(registers: &mut Registers, alu: &VectorAlu, results: &mut Results, written: u64) {
    let size = registers.size;
    if let Some(destination) = &alu.destination {
        if (alu.clamp || alu.omod != 0) && destination.ty.kind == Kind::Float {
            finish_floats(size, alu, destination.ty, &mut results.words);
        }
        let [low, high] = &mut results.words;
        match alu.op.target {
            Target::ActiveLanes => {
                write_vector(registers, destination, 0, low, written);
                if destination.ty.is_wide() {
                    write_vector(registers, destination, 1, high, written);
                }
            }
            Target::AllLanes => write_vector(registers, destination, 0, low, size.all()),
            Target::Scalar => registers.write(destination.operand, false, low[0].into()),
            Target::Swap => {
                let Source { operand, view, .. } = alu.sources[0];
                let part = match view {
                    View::Part { part, .. } => part,
                    _ => Part { start: 0, ..destination.part },
                };
                write_vector(registers, destination, 0, low, written);
                write_vector(registers, &Destination { operand, part, ..*destination }, 0, high, written);
            }
        }
    }
    if alu.op.signature.flag {
        let mask = lanes::ballot(size, &results.flags) & written;
        if let Some(flag) = &alu.flag {
            registers.write(flag.operand, flag.ty.is_wide(), mask);
        }
        if alu.writes_exec {
            registers.set_exec(mask);
        }
    }
}

#[inline(always)]
fn write_vector(registers: &mut Registers, destination: &Destination, word: usize, values: &mut Vector, lanes: u64) {
    let Operand::Vector(first) = destination.operand else { return };
    let (size, register) = (registers.size, &mut registers.vectors[usize::from(first) + word]);
    if destination.part.bits != 32 {
        place(size, destination, register, values);
    }
    lanes::blend(size, lanes, values, register);
}

/// Moves values into the destination's part, and fills in the rest.
fn place(size: WaveSize, destination: &Destination, old: &Vector, values: &mut Vector) {
    let part = destination.part;
    match destination.rest {
        Rest::Zero => map(size, values, |value| part.insert(0, value)),
        Rest::Sign => map(size, values, |value| Part { start: 0, ..part }.extract(value, true) << part.start),
        Rest::Keep => (0..size.lanes()).for_each(|lane| values[lane] = part.insert(old[lane], values[lane])),
    }
}

/// Applies the output modifier and the clamp.
fn finish_floats(size: WaveSize, alu: &VectorAlu, ty: Type, [low, high]: &mut [Vector; 2]) {
    fn finish<T: Real>(alu: &VectorAlu, bits: u64) -> u64 {
        let value = T::unpack(bits).widen() * [1.0, 2.0, 4.0, 0.5][usize::from(alu.omod)];
        let clamped = if value > 0.0 { value.min(1.0) } else { 0.0 };
        T::narrow(if alu.clamp { clamped } else { value }).pack()
    }
    let finish = match ty.bits {
        16 => finish::<f16>,
        32 => finish::<f32>,
        _ => finish::<f64>,
    };
    for lane in 0..size.lanes() {
        let bits = u64::from(high[lane]) << 32 | u64::from(low[lane]);
        let bits = finish(alu, bits) | if ty.packed { finish(alu, bits >> ty.bits) << ty.bits } else { 0 };
        (low[lane], high[lane]) = (bits as u32, (bits >> 32) as u32);
    }
}
