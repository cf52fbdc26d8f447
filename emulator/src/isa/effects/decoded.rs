//! The effects of the instructions that the decoder knows.

use super::{Class, Effects, Registers, Request, Role, Valu, ValuKind, Wait};
use crate::isa::{
    Access, Action, Destination, Encoding, Flow, Indexed, Instruction, Operand, Part, ScalarAlu, ScalarLoad, Source,
    Space, Unit, VectorAlu, View, sgpr,
};
use crate::lanes::WaveSize;
use crate::ops::{Condition, Control, Kind, Target, Transfer, Type};
use crate::processor::Processor;

impl Instruction {
    /// The effects of `action`, which is this instruction's own, or that with its indexed registers resolved.
    pub(crate) fn effects(&self, action: &Action, wave_size: WaveSize) -> Effects {
        let mut effects = Effects::new(self.address, Class::Unknown);
        effects.class = match action {
            Action::Control(flow) => effects.flow(self, flow, wave_size),
            Action::Scalar(alu) => effects.scalar(alu),
            Action::Vector(alu) => effects.vector(alu, self.processor),
            Action::Dual(pair) => {
                effects.vector(&pair[0], self.processor);
                effects.vector(&pair[1], self.processor)
            }
            Action::ScalarLoad(load) => effects.scalar_load(load),
            Action::Access(access) => effects.access(access),
            Action::Unsupported(_) => Class::Unknown,
        };
        effects
    }
}

/// Each of these adds an instruction's registers, and returns its class.
impl Effects {
    fn flow(&mut self, instruction: &Instruction, flow: &Flow, wave_size: WaveSize) -> Class {
        self.add(Role::Source, flow.source.as_ref().and_then(source));
        self.add(Role::Destination, flow.destination.as_ref().and_then(destination));
        let (mnemonic, operand) = (instruction.mnemonic, flow.immediate.unwrap_or(0));
        match (flow.control, instruction.unit) {
            (Control::Branch(Condition::Vcc(_)), _) => {
                self.add(Role::Source, Some(Registers::scalar(sgpr::VCC, wave_size.lanes() / 32)));
                Class::Jump
            }
            (Control::Branch(_) | Control::SetPc | Control::SwapPc | Control::Trap | Control::End, _) => Class::Jump,
            (Control::Barrier | Control::BarrierSignal, _) => Class::Barrier,
            (Control::IndexingOn, _) => {
                self.is_indexed = true;
                self.add(Role::Destination, Some(Registers::M0));
                Class::Salu
            }
            (Control::Message, _) => {
                self.add(Role::Implicit, Some(Registers::M0));
                Class::Salu
            }
            (Control::Halt, _) if flow.destination.is_some() => Class::Memory(Request::Scalar),
            (_, Unit::Vector) => Class::Valu(Valu { kind: ValuKind::Nop, ..Valu::default() }),
            (_, Unit::Memory) => Class::Memory(cache_request(mnemonic)),
            _ if mnemonic == "s_nop" => Class::Nop(1 + (operand & 15) as u8),
            _ if mnemonic.starts_with("s_wait") => Class::Wait(Wait::decode(instruction.processor, mnemonic, operand)),
            _ => Class::Salu,
        }
    }

    fn scalar(&mut self, alu: &ScalarAlu) -> Class {
        self.is_indexed = alu.indexed != Indexed::NONE;
        alu.sources.iter().for_each(|operand| self.add(Role::Source, source(operand)));
        self.add(Role::Implicit, self.is_indexed.then_some(Registers::M0));
        self.add(Role::Destination, alu.destination.as_ref().and_then(destination));
        self.add(Role::Destination, alu.saves_exec.then_some(Registers::EXEC));
        Class::Salu
    }

    fn vector(&mut self, alu: &VectorAlu, processor: Processor) -> Class {
        let (kind, has_dpp) = (valu_kind(alu.mnemonic), alu.dpp.is_some());
        let selects_lane = matches!(kind, ValuKind::ReadLane | ValuKind::WriteLane);
        // From gfx11, the halves of a vector register are registers in their own right.
        let registers = |operand, ty: Type, part: Part| {
            let is_half = processor >= Processor::Gfx11 && ty.is_half() && matches!(operand, Operand::Vector(_));
            let half = Part::half(part == Part::HIGH);
            Registers::of(operand, ty.words()).map(|whole| if is_half { whole.part(half) } else { whole })
        };
        let source = |source: &Source| match source.view {
            View::Part { part, .. } => registers(source.operand, source.ty, part),
            _ => registers(source.operand, source.ty, Part::WORD),
        };
        for (position, operand) in alu.sources.iter().enumerate() {
            let role = match position {
                _ if operand.ty.kind == Kind::Flag => Role::Mask,
                1 if selects_lane => Role::LaneSelect,
                2 if kind == ValuKind::Dot => Role::Accumulator,
                _ => Role::Source,
            };
            self.add(role, source(operand));
        }
        self.add(Role::Implicit, (has_dpp || selects_lane || kind == ValuKind::Permlane).then_some(Registers::EXEC));
        for written in alu.destination.iter().chain(&alu.flag) {
            self.add(Role::Destination, registers(written.operand, written.ty, written.part));
        }
        if alu.op.target == Target::Swap {
            self.add(Role::Destination, source(&alu.sources[0]));
        }
        self.add(Role::Destination, alu.writes_exec.then_some(Registers::EXEC));
        self.is_indexed = alu.indexed != Indexed::NONE;

        let part = alu.destination.map_or(Part::WORD, |written| written.part);
        let places_result = if alu.encoding == Encoding::Sdwa { part != Part::WORD } else { part == Part::HIGH };
        Class::Valu(Valu { kind, has_dpp, places_result })
    }

    fn scalar_load(&mut self, load: &ScalarLoad) -> Class {
        self.add(Role::Source, Registers::of(load.base, 2));
        self.add(Role::Source, load.index.and_then(|index| Registers::of(index, 1)));
        self.add(Role::Destination, Some(Registers::scalar(load.destination, usize::from(load.bytes).div_ceil(4))));
        Class::Memory(Request::Scalar)
    }

    fn access(&mut self, access: &Access) -> Class {
        let (op, space, words) = (access.op, access.space, access.op.words());
        let vector = |first: Option<u16>, words| first.map(|first| Registers::vector(first, words));
        self.add(Role::Source, vector(access.address, 1 + usize::from(access.has_wide_address())));
        let base = access.base.and_then(|base| Registers::of(base, 1 + usize::from(space == Space::Global)));
        self.add(Role::Source, base);
        if let Space::Buffer(descriptor) = space {
            self.add(Role::Source, Some(Registers::scalar(descriptor, 4)));
        }

        let part = match op.transfer {
            Transfer::Store { part: Part::WORD } if op.bytes <= 2 => Part::LOW,
            Transfer::Load { part, .. } | Transfer::Store { part } => part,
            _ => Part::WORD,
        };
        let is_read_late = match space {
            Space::Lds => false,
            Space::Buffer(_) if base.is_some() => false,
            _ => access.data.iter().flatten().count() * words > 2,
        };
        for first in access.data {
            let role = if is_read_late { Role::WideData } else { Role::Source };
            self.add(role, vector(first, words).map(|data| data.part(part)));
        }
        let result = vector(access.destination, if op.pair_stride.is_some() { 2 * words } else { words });
        self.add(Role::Destination, result.map(|result| result.part(part)));

        Class::Memory(match (space, &op.transfer, result) {
            (_, Transfer::Swizzle | Transfer::Gather | Transfer::Scatter, _) => Request::Crossbar,
            (Space::Lds, ..) => Request::Lds,
            (Space::Flat, _, Some(_)) => Request::FlatLoad,
            (Space::Flat, _, None) => Request::FlatStore,
            (.., Some(_)) => Request::Load,
            (.., None) => Request::Store,
        })
    }
}

fn source(source: &Source) -> Option<Registers> {
    Registers::of(source.operand, source.ty.words())
}

fn destination(destination: &Destination) -> Option<Registers> {
    Registers::of(destination.operand, destination.ty.words())
}

/// How an instruction that writes back or invalidates a cache is counted.
fn cache_request(mnemonic: &str) -> Request {
    match mnemonic {
        "inv" => Request::Load,
        "wb" | "wbinv" | "buffer_wbl2" => Request::Store,
        _ if mnemonic.starts_with("s_") => Request::Scalar,
        _ => Request::Invalidate,
    }
}

fn valu_kind(mnemonic: &str) -> ValuKind {
    let name = mnemonic.strip_prefix("v_s_").unwrap_or(&mnemonic["v_".len()..]);
    match name.as_bytes().first_chunk() {
        Some(b"exp_" | b"log_" | b"rcp_" | b"rsq_" | b"sqrt" | b"sin_" | b"cos_") => ValuKind::Transcendental,
        Some([b'd', b'o', b't', _]) => ValuKind::Dot,
        Some(b"read") => ValuKind::ReadLane,
        Some(b"writ") => ValuKind::WriteLane,
        _ if name.starts_with("permlane") => ValuKind::Permlane,
        _ if name.starts_with("div_fmas") => ValuKind::DivFmas,
        _ => ValuKind::Plain,
    }
}
