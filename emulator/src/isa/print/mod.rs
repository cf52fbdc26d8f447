//! [`Instruction`]s in the syntax of LLVM's assembler. They are printed from the form that is executed, so comparing
//! the text with LLVM's checks the decoder.

mod memory;
mod vector;

use std::fmt;

use super::decode::inline_float;
use super::{Action, Destination, Flow, Instruction, Operand, ScalarAlu, Source, Unit, sgpr};
use crate::memory::{LDS_APERTURE, SCRATCH_APERTURE};
use crate::ops::{Control, Kind, Origin, Type};
use crate::processor::Processor;

/// An instruction's text, in pieces.
#[derive(Default)]
struct Line {
    mnemonic: String,
    operands: Vec<String>,
    modifiers: Vec<String>,
}

impl Line {
    fn new(mnemonic: impl Into<String>) -> Self {
        Self { mnemonic: mnemonic.into(), ..Self::default() }
    }

    fn modifier_if(&mut self, condition: bool, text: impl fmt::Display) {
        self.modifiers.extend(condition.then(|| text.to_string()));
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pieces = [&self.mnemonic, &self.operands.join(", "), &self.modifiers.join(" ")];
        f.write_str(
            &pieces.map(String::as_str).into_iter().filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" "),
        )
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let processor = self.processor;
        match &self.action {
            Action::Control(flow) => self.flow(flow).fmt(f),
            Action::Scalar(alu) => self.scalar(alu).fmt(f),
            Action::Vector(alu) => vector::line(processor, alu).fmt(f),
            Action::Dual(pair) => {
                write!(f, "{} :: {}", vector::line(processor, &pair[0]), vector::line(processor, &pair[1]))
            }
            Action::ScalarLoad(load) => self.scalar_load(load).fmt(f),
            Action::Access(access) => self.access(access).fmt(f),
            Action::Unsupported(_) if self.mnemonic.is_empty() => f.write_str("<unknown>"),
            Action::Unsupported(_) => f.write_str(self.mnemonic),
        }
    }
}

impl Instruction {
    fn flow(&self, flow: &Flow) -> Line {
        let is_global =
            matches!(self.unit, Unit::Memory) && self.processor == Processor::Gfx12 && !self.mnemonic.contains('_');
        let mut line = Line::new(if is_global { format!("global_{}", self.mnemonic) } else { self.mnemonic.into() });
        line.operands.extend(flow.destination.as_ref().map(destination));
        line.operands.extend(flow.source.as_ref().map(source));
        line.operands.extend(flow.immediate.map(|immediate| match flow.control {
            Control::BarrierWait => (immediate as i16).to_string(),
            Control::Nothing if immediate > 64 || self.mnemonic.starts_with("s_wait_") => format!("{immediate:#x}"),
            _ => immediate.to_string(),
        }));
        if self.mnemonic == "s_setreg_b32" {
            line.operands.reverse();
        }
        memory::cache_policy(&mut line, self.processor, flow.cache, "LOAD");
        line
    }

    fn scalar(&self, alu: &ScalarAlu) -> Line {
        let mut line = Line::new(self.mnemonic);
        line.operands.extend(alu.destination.as_ref().map(destination));
        line.operands.extend(alu.sources.iter().filter_map(|s| match (s.ty.origin, s.operand) {
            (Origin::Immediate, Operand::Constant(k)) if s.ty.kind != Kind::Float => Some(format!("{:#x}", k as u16)),
            (Origin::Immediate, Operand::Constant(k)) => Some(format!("{k:#x}")),
            (Origin::Field, _) if s.ty.kind != Kind::Flag => Some(source(s)),
            (Origin::Destination, _) if alu.destination.is_none() => Some(source(s)),
            _ => None,
        }));
        line
    }
}

fn destination(destination: &Destination) -> String {
    register(destination.operand, destination.ty.words())
}

fn source(source: &Source) -> String {
    match source.operand {
        Operand::Constant(bits) => constant(bits, source.ty),
        operand => register(operand, source.ty.words()),
    }
}

fn register(operand: Operand, words: usize) -> String {
    let range = |file: &str, first: usize| match words {
        1 => format!("{file}{first}"),
        _ => format!("{file}[{first}:{}]", first + words - 1),
    };
    match (operand, words) {
        (Operand::Scalar(sgpr::VCC), 2) => "vcc".into(),
        (Operand::Scalar(sgpr::EXEC), 2) => "exec".into(),
        (Operand::Scalar(sgpr::M0), _) => "m0".into(),
        (Operand::Scalar(n @ sgpr::EXEC..), _) => ["exec_lo", "exec_hi"][usize::from(n % 2)].into(),
        (Operand::Scalar(n @ sgpr::TTMP..), _) => range("ttmp", (n - sgpr::TTMP).into()),
        (Operand::Scalar(n @ sgpr::VCC..), _) => ["vcc_lo", "vcc_hi"][usize::from(n % 2)].into(),
        (Operand::Scalar(n), _) => range("s", n.into()),
        (Operand::Vector(n @ 256..), _) => range("a", (n - 256).into()),
        (Operand::Vector(n), _) => range("v", n.into()),
        (Operand::Constant(bits), _) => bits.to_string(),
        (Operand::Scc, _) => "src_scc".into(),
        (Operand::Null | Operand::LaneIndex, _) => "null".into(),
    }
}

fn constant(bits: u64, ty: Type) -> String {
    let integer = if ty.bits == 64 { bits as i64 } else { (bits as i32).into() };
    let float = Operand::FLOATS.into_iter().find(|&float| inline_float(float, ty) == bits);
    match (bits, float) {
        (LDS_APERTURE, _) => "src_shared_base".into(),
        (SCRATCH_APERTURE, _) if ty.kind != Kind::Float => "src_private_base".into(),
        _ if (-16..=64).contains(&integer) => integer.to_string(),
        (_, Some(float)) if ty.bits == 64 => format!("{float:?}"),
        (_, Some(float)) => format!("{:?}", float as f32),
        _ if ty.kind == Kind::Float && ty.bits == 64 => format!("{:#x}", bits >> 32),
        _ if ty.is_half() => format!("{:#x}", bits as u16),
        _ => format!("{:#x}", bits as u32),
    }
}
