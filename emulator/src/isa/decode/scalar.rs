//! SOP1, SOP2, SOPC, SOPK and SOPP.

use super::{Decoder, Result};
use crate::isa::{Action, CachePolicy, Destination, Flow, Indexed, Operand, ScalarAlu, Source, sgpr};
use crate::ops::{Control, Input, Kind, Operation, Origin, ScalarOp, Type};

/// The hardware registers in which a gfx10 kernel puts the base of its scratch memory, which means nothing here.
const FLAT_SCRATCH: [u32; 2] = [20, 21];

impl Decoder {
    pub(super) fn scalar(&mut self) -> Result<Action> {
        let fields = [self.field(7, 0), self.field(15, 8)];
        let (format, number, sources) = match self.field(29, 23) {
            0x7f => ("sopp", self.field(22, 16), &fields[..0]),
            0x7e => ("sopc", self.field(22, 16), &fields[..]),
            0x7d => ("sop1", self.field(15, 8), &fields[..1]),
            0x60.. => ("sopk", self.field(27, 23), &fields[..0]),
            number => ("sop2", number, &fields[..]),
        };
        let operation = self.operation(format, number);
        self.take_literal(sources);
        match operation? {
            Operation::Scalar(op) => self.scalar_alu(op, sources).map(Action::Scalar),
            Operation::Control(control) => self.flow(*control, format).map(Action::Control),
            _ => Err("instruction"),
        }
    }

    fn scalar_alu(&mut self, op: &'static ScalarOp, fields: &[u32]) -> Result<ScalarAlu> {
        let (is_sopk, mut fields) = (fields.is_empty(), fields.iter());
        let source = |&ty: &Type| {
            let operand = match (ty.origin, ty.kind) {
                (_, Kind::Flag) => Operand::Scc,
                (Origin::Destination, _) => self.sgpr(self.field(22, 16), ty.words())?,
                (Origin::Exec, _) => Operand::Scalar(sgpr::EXEC),
                (Origin::Immediate, _) if !is_sopk => Operand::Constant(self.last_word().into()),
                (Origin::Immediate, Kind::Signed) => Operand::Constant((self.signed_field(15, 0) as u32).into()),
                (Origin::Immediate, _) => Operand::Constant(self.field(15, 0).into()),
                _ => self.source(*fields.next().ok_or("operand")?, ty)?,
            };
            Ok(Source::new(operand, ty))
        };
        let sources = op.signature.sources.iter().map(source).collect::<Result<_>>()?;
        let destination = op.signature.value.map(|ty| self.scalar_destination(self.field(22, 16), ty)).transpose()?;
        let saves_exec = op.signature.sources.iter().any(|ty| ty.origin == Origin::Exec);
        Ok(ScalarAlu { op, destination, sources, saves_exec, indexed: Indexed::by_mnemonic(self.mnemonic) })
    }

    pub(super) fn scalar_destination(&self, code: u32, ty: Type) -> Result<Destination> {
        Ok(Destination::new(self.sgpr(code, ty.words())?, ty))
    }

    fn flow(&mut self, control: Control, format: &str) -> Result<Flow> {
        let (mut flow, register) = (Flow::bare(control, CachePolicy::None), self.field(22, 16));
        match (format, control) {
            ("sop1", Control::Halt) => {
                flow.destination = Some(self.scalar_destination(register, u32::TYPE)?);
                flow.immediate = Some(self.field(7, 0) as u16);
            }
            ("sop1", _) => {
                if matches!(control, Control::GetPc | Control::SwapPc) {
                    flow.destination = Some(self.scalar_destination(register, u64::TYPE)?);
                }
                if control != Control::GetPc {
                    let ty = if control == Control::BarrierSignal { i32::TYPE } else { u64::TYPE };
                    flow.source = Some(Source::new(self.source(self.field(7, 0), ty)?, ty));
                }
            }
            ("sopc", _) => {
                flow.source = Some(Source::new(self.source(self.field(7, 0), u32::TYPE)?, u32::TYPE));
                flow.immediate = Some(self.field(11, 8) as u16);
            }
            ("sopk", _) if self.mnemonic == "s_setreg_b32" && !FLAT_SCRATCH.contains(&self.field(5, 0)) => {
                return Err("hardware register");
            }
            ("sopk", _) => {
                flow.source = Some(Source::new(self.sgpr(register, 1)?, u32::TYPE));
                flow.immediate = Some(self.field(15, 0) as u16);
            }
            (_, Control::Barrier | Control::End | Control::IndexingOff) => {}
            _ if ["s_code_end", "s_wakeup", "s_wait_idle", "s_icache_inv"].contains(&self.mnemonic) => {}
            _ => flow.immediate = Some(self.field(15, 0) as u16),
        }
        let barrier = match control {
            Control::BarrierSignal => flow.source.map(|source| source.operand == Operand::Constant(u32::MAX.into())),
            Control::BarrierWait => flow.immediate.map(|barrier| barrier == u16::MAX),
            _ => None,
        };
        if barrier == Some(false) { Err("named barrier") } else { Ok(flow) }
    }
}

impl Flow {
    pub(super) fn bare(control: Control, cache: CachePolicy) -> Self {
        Self { control, destination: None, source: None, immediate: None, cache }
    }
}
