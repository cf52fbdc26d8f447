//! Vector ALU instructions.

use super::{Line, destination, source};
use crate::isa::decode::is_encoded;
use crate::isa::{Dpp, DppControl, Encoding, Operand, Part, Source, VectorAlu, View};
use crate::ops::{Kind, Origin, Target, Type};
use crate::processor::Processor;

pub(super) fn line(processor: Processor, alu: &VectorAlu) -> Line {
    let mut line = Line::new(mnemonic(processor, alu));
    // LLVM names the halves of registers only for gfx11, and in gfx12's short encodings where it has to.
    let half = |operand, ty: Type, high: bool| match operand {
        Operand::Vector(_) if ty.is_half() && alu.encoding != Encoding::Packed => match (processor, high) {
            (Processor::Gfx11, false) => ".l",
            (Processor::Gfx11, true) => ".h",
            (Processor::Gfx12, true) if alu.encoding == Encoding::Short => ".h",
            _ => "",
        },
        _ => "",
    };
    line.operands.extend(alu.destination.map(|d| destination(&d) + half(d.operand, d.ty, d.part == Part::HIGH)));
    line.operands.extend(alu.flag.as_ref().map(destination));
    line.operands.extend(alu.sources.iter().filter_map(|s| match (s.ty.origin, s.operand) {
        (Origin::Immediate, Operand::Constant(k)) => Some(format!("{k:#x}")),
        _ if !is_encoded(s.ty) || s.ty.kind == Kind::Flag && alu.encoding == Encoding::Dual => None,
        _ => Some(modified(s, half(s.operand, s.ty, part(s) == Part::HIGH))),
    }));

    let fields: Vec<&Source> = alu.sources.iter().filter(|s| is_encoded(s.ty)).collect();
    for implicit in &alu.sources {
        match (implicit.ty.origin, implicit.operand) {
            (Origin::TruthTable, Operand::Constant(table)) => {
                line.modifier_if(table != 0, format_args!("bitop3:{table:#x}"))
            }
            (Origin::LaneControl, Operand::Constant(bits)) if alu.op.target == Target::Swap => {
                line.modifier_if(bits & 2 != 0, "bound_ctrl:1");
                line.modifier_if(bits & 1 != 0, "fi:1");
            }
            (Origin::LaneControl, Operand::Constant(bits)) => {
                list(&mut line, "op_sel", false, [bits & 1 != 0, bits & 2 != 0])
            }
            _ => {}
        }
    }
    match alu.encoding {
        _ if processor == Processor::Gfx11 && alu.mnemonic == "v_cndmask_b16" => {}
        Encoding::Vop3 | Encoding::Promoted => {
            let parts = fields.iter().map(|s| part(s)).chain(alu.destination.map(|d| d.part));
            list(&mut line, "op_sel", false, parts.map(|part| part == Part::HIGH));
        }
        Encoding::Packed => packed(&mut line, &fields),
        Encoding::Short | Encoding::Sdwa | Encoding::Dual => {}
    }
    line.modifier_if(alu.clamp, "clamp");
    line.modifier_if(alu.omod != 0, ["", "mul:2", "mul:4", "div:2"][usize::from(alu.omod)]);
    if alu.encoding == Encoding::Sdwa {
        sdwa(&mut line, alu);
    }
    if let Some(controls) = &alu.dpp {
        dpp(&mut line, processor, controls);
    }
    line
}

fn mnemonic(processor: Processor, alu: &VectorAlu) -> String {
    let has_constant = alu.sources.iter().any(|source| source.ty.origin == Origin::Immediate);
    let is_only_short = has_constant
        || ["v_readfirstlane_", "v_swap_", "v_permlane64_", "v_accvgpr_", "v_pk_"]
            .iter()
            .any(|p| alu.mnemonic.starts_with(p));
    let suffix = match (alu.encoding, alu.dpp.is_some()) {
        (Encoding::Short, true) if alu.destination.is_none() && processor >= Processor::Gfx11 => "",
        (Encoding::Short, true) => "_dpp",
        (_, true) => "_e64_dpp",
        (Encoding::Short, _) if !is_only_short => "_e32",
        (Encoding::Promoted, _) => "_e64",
        (Encoding::Sdwa, _) => "_sdwa",
        _ => "",
    };
    format!("{}{suffix}", alu.mnemonic)
}

fn part(source: &Source) -> Part {
    match source.view {
        View::Part { part, .. } | View::Widened(part) => part,
        View::Whole | View::Elements(_) => Part::WORD,
    }
}

fn modified(s: &Source, half: &str) -> String {
    let ty = if matches!(s.view, View::Widened(_)) { Type { bits: 16, ..s.ty } } else { s.ty };
    let mut text = source(&Source { ty, ..*s }) + half;
    if s.abs {
        text = format!("|{text}|");
    }
    match (s.view, s.operand) {
        (View::Part { signed: true, .. }, _) => format!("sext({text})"),
        _ if !s.neg[0] || s.ty.packed => text,
        (_, Operand::Constant(_)) if !s.abs => format!("neg({text})"),
        _ => format!("-{text}"),
    }
}

/// Adds a modifier such as `op_sel:[0,1]`, unless every bit is the default.
fn list(line: &mut Line, name: &str, default: bool, bits: impl IntoIterator<Item = bool>) {
    let bits: Vec<bool> = bits.into_iter().collect();
    let digits: Vec<&str> = bits.iter().map(|&bit| if bit { "1" } else { "0" }).collect();
    line.modifier_if(bits.contains(&!default), format_args!("{name}:[{}]", digits.join(",")));
}

fn packed(line: &mut Line, fields: &[&Source]) {
    let is_mixed = fields[0].ty.origin == Origin::MixedField;
    let selects = fields.iter().map(|source| match source.view {
        View::Elements(elements) => elements,
        View::Widened(part) => [part == Part::HIGH, true],
        _ => [false, !is_mixed],
    });
    list(line, "op_sel", false, selects.clone().map(|[low, _]| low));
    list(line, "op_sel_hi", !is_mixed, selects.map(|[_, high]| high));
    list(line, "neg_lo", false, fields.iter().map(|source| source.neg[0] && !is_mixed));
    list(line, "neg_hi", false, fields.iter().map(|source| source.neg[1]));
}

fn sdwa(line: &mut Line, alu: &VectorAlu) {
    let selector = |part: Part| match part.bits {
        8 => format!("BYTE_{}", part.start / 8),
        16 => format!("WORD_{}", part.start / 16),
        _ => "DWORD".into(),
    };
    if let Some(destination) = alu.destination {
        let unused = ["PAD", "SEXT", "PRESERVE"][destination.rest as usize];
        line.modifiers.push(format!("dst_sel:{} dst_unused:UNUSED_{unused}", selector(destination.part)));
    }
    let selected = alu.sources.iter().take(2).enumerate();
    line.modifiers.extend(selected.map(|(index, source)| format!("src{index}_sel:{}", selector(part(source)))));
}

fn dpp(line: &mut Line, processor: Processor, dpp: &Dpp) {
    let lanes = |selectors: u32, bits: u32| {
        let lane = |index: u32| (selectors >> (bits * index) & ((1u32 << bits) - 1)).to_string();
        (0..1 << bits).map(lane).collect::<Vec<_>>().join(",")
    };
    line.modifiers.push(match dpp.control {
        DppControl::QuadPermute(selectors) => format!("quad_perm:[{}]", lanes(selectors.into(), 2)),
        DppControl::RowShiftLeft(n) => format!("row_shl:{n}"),
        DppControl::RowShiftRight(n) => format!("row_shr:{n}"),
        DppControl::RowRotateRight(n) => format!("row_ror:{n}"),
        DppControl::WaveShiftLeft => "wave_shl:1".into(),
        DppControl::WaveRotateLeft => "wave_rol:1".into(),
        DppControl::WaveShiftRight => "wave_shr:1".into(),
        DppControl::WaveRotateRight => "wave_ror:1".into(),
        DppControl::RowMirror => "row_mirror".into(),
        DppControl::RowHalfMirror => "row_half_mirror".into(),
        DppControl::RowBroadcast15 => "row_bcast:15".into(),
        DppControl::RowBroadcast31 => "row_bcast:31".into(),
        DppControl::RowShare(n) if processor.is_cdna() => format!("row_newbcast:{n}"),
        DppControl::RowShare(n) => format!("row_share:{n}"),
        DppControl::RowXor(n) => format!("row_xmask:{n}"),
        DppControl::OctetPermute(selectors) => format!("dpp8:[{}]", lanes(selectors, 3)),
    });
    if !matches!(dpp.control, DppControl::OctetPermute(_)) {
        line.modifiers.push(format!("row_mask:{:#x} bank_mask:{:#x}", dpp.row_mask, dpp.bank_mask));
        line.modifier_if(dpp.bound_ctrl, "bound_ctrl:1");
    }
    line.modifier_if(dpp.fetch_inactive, "fi:1");
}
