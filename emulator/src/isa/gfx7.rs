//! Enough of GFX7 to check its wait counters. It is not emulated, and LLVM has no disassembler for it.
//!
//! Its scalar ALU, LDS, flat and buffer instructions are encoded as RDNA 2's are, so that decoder reads them. This
//! module finds the registers of the others.

use super::{Class, Effects, Request};

const LITERAL: u32 = 255;
const VCC: u32 = 106;
const V0: u32 = 256;

/// An operand's source code, and how many registers it takes. With none, the instruction lacks the operand.
type Operand = (u32, u32);

/// The length and the text of the instruction that `code` starts with, unless RDNA 2's decoder reads it. A vector
/// instruction is named by its opcode in the VOP3 encoding, as in `v_op332`.
pub(crate) fn disassemble(code: &[u8]) -> Option<(usize, String)> {
    let bits = code.iter().take(8).rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
    let field = |high: u32, low: u32| (bits >> low) as u32 & ((1 << (high - low + 1)) - 1);
    match field(31, 26) {
        0b00_0000..=0b01_1111 => {
            let opcode = match field(30, 25) {
                0x3f => 384 + field(16, 9),
                0x3e => field(24, 17),
                opcode => 256 + opcode,
            };
            // The lane of `v_readlane` and `v_writelane` is a scalar. `v_madmk` and `v_madak` hold a constant.
            let second = field(16, 9) + if matches!(opcode, 257 | 258) { 0 } else { V0 };
            let has_literal = field(8, 0) == LITERAL || matches!(opcode, 288 | 289);
            let destination = if opcode < 256 { VCC } else { field(24, 17) };
            Some((4 << u8::from(has_literal), vector(opcode, destination, VCC, [field(8, 0), second, VCC])))
        }
        0b11_0100 => {
            Some((8, vector(field(25, 17), field(7, 0), field(14, 8), [field(40, 32), field(49, 41), field(58, 50)])))
        }
        0b11_0000 | 0b11_0001 => {
            let (destination, base) = (field(21, 15), 2 * field(14, 9));
            // From 256 on, the offset is an immediate.
            let offset = (field(8, 0), u32::from(field(8, 0) < 128));
            let text = match field(26, 22) {
                size @ 0..8 => line("s_load", &[(destination, 1 << size), (base, 2), offset]),
                opcode @ 8..16 => line("s_buffer_load", &[(destination, 1 << (opcode - 8)), (base, 4), offset]),
                30 => line("s_memtime", &[(destination, 2)]),
                _ => "s_dcache_inv".into(),
            };
            Some((4 << u8::from(field(8, 0) == LITERAL), text))
        }
        0b11_1000 if field(24, 18) == 112 => Some((8, "buffer_wbinvl1_vol".into())),
        _ => None,
    }
}

/// On GFX7 `vmcnt` counts stores too, and flat instructions are the only way to global memory. The code does not
/// show which of those may reach LDS, so all are taken to be global.
pub(crate) fn recount(effects: &mut Effects) {
    if let Class::Memory(request @ (Request::Store | Request::FlatLoad | Request::FlatStore)) = &mut effects.class {
        *request = Request::Load;
    }
}

fn vector(opcode: u32, destination: u32, carry: u32, [a, b, c]: [u32; 3]) -> String {
    // The registers of the destination, the carry out and the three sources.
    let widths = match opcode {
        168 | 184 => [2, 0, 2, 1, 0],
        0..256 if opcode & 32 != 0 => [2, 0, 2, 2, 0],
        0..256 => [2, 0, 1, 1, 0],
        256 => [1, 0, 1, 1, 2],
        293..=295 => [1, 2, 1, 1, 0],
        296..=298 => [1, 2, 1, 1, 2],
        257..320 | 361..=364 => [1, 0, 1, 1, 0],
        332 | 352 | 368 => [2, 0, 2, 2, 2],
        353..=355 | 360 | 372 => [2, 0, 2, 1, 0],
        356..=359 => [2, 0, 2, 2, 0],
        365 => [1, 2, 1, 1, 1],
        366 => [2, 2, 2, 2, 2],
        370 | 371 => [2, 0, 2, 1, 2],
        373 => [4, 0, 2, 1, 4],
        374 | 375 => [2, 2, 1, 1, 2],
        320..384 => [1, 0, 1, 1, 1],
        384 | 449 => [0; 5],
        387 | 399 | 405 | 444 => [1, 0, 2, 0, 0],
        388 | 400 | 406 => [2, 0, 1, 0, 0],
        407..=410 | 431..=434 | 436 | 445 | 446 => [2, 0, 2, 0, 0],
        _ => [1, 0, 1, 0, 0],
    };
    // Comparisons, `v_readlane` and `v_readfirstlane` write scalar registers.
    let destination = destination + if matches!(opcode, 0..=255 | 257 | 386) { 0 } else { V0 };
    let operands: Vec<Operand> = [destination, carry, a, b, c].into_iter().zip(widths).collect();
    line(&format!("v_op{opcode}"), &operands)
}

/// Constants are left out.
fn line(mnemonic: &str, operands: &[Operand]) -> String {
    let register = |&(code, count): &Operand| {
        let (file, first) = match code {
            0..128 => ('s', code),
            V0.. => ('v', code - V0),
            _ => return None,
        };
        match count {
            0 => None,
            1 => Some(format!("{file}{first}")),
            _ => Some(format!("{file}[{first}:{}]", first + count - 1)),
        }
    };
    format!("{mnemonic} {}", operands.iter().filter_map(register).collect::<Vec<_>>().join(", "))
}
