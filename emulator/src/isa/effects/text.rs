//! The effects of an instruction that the decoder does not know, from its text in LLVM's syntax.
//!
//! They are complete as far as wait counters go. They do not tell the sources of an ALU instruction from its
//! destinations, which only the rules for hazards need.

use super::{Class, Effects, Registers, Request, Role, Valu};
use crate::isa::sgpr;

/// The starts of mnemonics that leave the straight line in ways that are not followed. LLVM emits none of them.
const JUMPS: &[&str] = &["s_call", "s_cbranch", "s_endpgm", "s_rfe", "s_setpc", "s_subvector_loop", "s_swappc"];

/// The starts of mnemonics that go to the vector memory unit.
const VECTOR_MEMORY: &[&str] = &["buffer_", "flat_", "global_", "image_", "scratch_", "tbuffer_"];

/// Parts of the mnemonics of scalar requests with a result in their first operand.
const SCALAR_RESULTS: &[&str] = &["load", "memtime", "memrealtime", "sendmsg_rtn", "get_barrier_state"];

/// The same for LDS instructions.
const LDS_RESULTS: &[&str] = &["read", "load", "rtn", "permute", "swizzle", "append", "consume", "ordered_count"];

impl Effects {
    pub(crate) fn parse(address: u32, text: &str) -> Self {
        let mut words = text.split([' ', ',', '(', ')', '|', '-']).filter(|word| !word.is_empty());
        let (mnemonic, operands) = (words.next().unwrap_or_default(), words.collect::<Vec<_>>());
        let (class, has_result) = classify(mnemonic, &operands);
        let mut effects = Self::new(address, class);
        for (position, operand) in operands.into_iter().enumerate() {
            effects.add(if position == 0 && has_result { Role::Destination } else { Role::Source }, registers(operand));
        }
        effects
    }
}

/// Returns the class, and whether the first operand is the result of a request.
fn classify(mnemonic: &str, operands: &[&str]) -> (Class, bool) {
    let starts = |starts: &[&str]| starts.iter().any(|start| mnemonic.starts_with(start));
    let has = |parts: &[&str]| parts.iter().any(|part| mnemonic.contains(part));
    let asks_for_result = |modifier: &&str| matches!(*modifier, "glc" | "sc0") || modifier.ends_with("_RETURN");
    let atomic_returns = has(&["atomic"]) && operands.iter().any(asks_for_result);
    let request = |request, has_result| (Class::Memory(request), has_result);

    if starts(VECTOR_MEMORY) {
        let returns = if has(&["atomic"]) { atomic_returns } else { !has(&["store"]) };
        match (starts(&["flat_"]), returns) {
            _ if has(&["inv"]) => request(Request::Invalidate, false),
            (_, true) if has(&["_lds_"]) || operands.contains(&"lds") => request(Request::LoadToLds, false),
            _ if has(&["bvh"]) => request(Request::Bvh, true),
            _ if has(&["sample", "gather", "get_lod", "msaa_load"]) => request(Request::Sample, true),
            (true, _) => request(if returns { Request::FlatLoad } else { Request::FlatStore }, returns),
            (false, _) => request(if returns { Request::Load } else { Request::Store }, returns),
        }
    } else if starts(&["ds_"]) {
        let avoids_lds = has(&["permute", "swizzle", "nop"]) || operands.contains(&"gds");
        request(if avoids_lds { Request::Crossbar } else { Request::Lds }, has(LDS_RESULTS))
    } else if starts(&["v_"]) {
        (Class::Valu(Valu::default()), false)
    } else if !starts(&["s_"]) || starts(JUMPS) {
        (Class::Unknown, false)
    } else if has(SCALAR_RESULTS) || atomic_returns {
        request(Request::Scalar, true)
    } else {
        (if starts(&["s_barrier_signal"]) { Class::Barrier } else { Class::Salu }, false)
    }
}

/// Parses an operand such as `v7`, `a[0:15]` or `vcc`. It may be in the brackets of an image's list of addresses.
fn registers(operand: &str) -> Option<Registers> {
    let operand = operand.trim_matches(['[', ']']).trim_end_matches(".l").trim_end_matches(".h");
    let Some(digits) = operand.find(|letter: char| letter.is_ascii_digit()) else {
        return match operand {
            "vcc" => Some(Registers::VCC),
            "vcc_lo" => Some(Registers::scalar(sgpr::VCC, 1)),
            "vcc_hi" => Some(Registers::scalar(sgpr::VCC + 1, 1)),
            _ => None,
        };
    };
    let (file, numbers) = operand.split_at(digits);
    let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
    let (first, last) = (first.parse::<u8>().ok()?, last.parse::<u8>().ok()?);
    let count = usize::from(last.checked_sub(first)?) + 1;
    match file.trim_end_matches('[') {
        "s" => Some(Registers::scalar(first, count)),
        "ttmp" => Some(Registers::scalar(sgpr::TTMP.checked_add(first)?, count)),
        "v" => Some(Registers::vector(first.into(), count)),
        "a" => Some(Registers::vector(256 + u16::from(first), count)),
        _ => None,
    }
}
