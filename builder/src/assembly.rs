//! AMDGPU assembly language, for testing tools that read machine code. None of this needs `rust-src`.

use crate::llvm::{Context, Disassembler, Machine};
use crate::target::Vendor;
use crate::{Error, Result, Target, toolchain};

/// One machine instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction {
    /// Where it starts, in bytes from the start of the code.
    pub offset: usize,
    /// Its length in bytes.
    pub size: usize,
    /// The mnemonic and operands, as LLVM prints them.
    pub text: String,
}

/// Assembles and links a code object. A kernel in it needs its `.amdhsa_kernel` and `.amdgpu_metadata` directives.
///
/// ```
/// use wavekit_builder::{Target, assemble};
///
/// assert!(assemble(Target::Gfx942, "s_endpgm")?.starts_with(b"\x7fELF"));
/// assert!(assemble(Target::Gfx942, "v_permlane64_b32 v0, v1").is_err());
/// # Ok::<(), wavekit_builder::Error>(())
/// ```
pub fn assemble(target: Target, text: &str) -> Result<Vec<u8>> {
    let machine = Machine::new(amd(target)?)?;
    let context = Context::new()?;
    // The flag selects code object version 6, as rustc does.
    let flags = "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 600}";
    let mut module = context.parse(flags.as_bytes(), &machine)?;
    module.set_assembly(text);
    toolchain::link(&module.emit(&machine)?)
}

/// Disassembles machine code, such as a code object's `.text` section. Bytes that are no instruction are an error.
///
/// ```
/// use wavekit_builder::{Target, disassemble};
///
/// assert_eq!(disassemble(Target::Gfx942, &[0x00, 0x00, 0x81, 0xbf])?[0].text, "s_endpgm");
/// # Ok::<(), wavekit_builder::Error>(())
/// ```
pub fn disassemble(target: Target, code: &[u8]) -> Result<Vec<Instruction>> {
    let disassembler = Disassembler::new(amd(target)?)?;
    let (mut instructions, mut offset) = (Vec::new(), 0);
    while offset < code.len() {
        let (size, text) = disassembler
            .first(&code[offset..])
            .ok_or_else(|| Error::llvm(format!("the bytes at {offset:#x} are no {target} instruction")))?;
        instructions.push(Instruction { offset, size, text });
        offset += size;
    }
    Ok(instructions)
}

fn amd(target: Target) -> Result<Target> {
    match target.vendor() {
        Vendor::Amd => Ok(target),
        Vendor::Nvidia => Err(Error::llvm(format!("{target} is text, with no machine code"))),
    }
}
