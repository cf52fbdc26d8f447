//! Checking that the code generator left no wait out of a code object.

use wavekit_emulator::FaultKind;
use wavekit_emulator::verify::{self, Violation};

use crate::llvm::Disassembler;
use crate::target::Vendor;
use crate::{Error, Result, Target};

/// Refuses an AMD image in which some path uses a register before its wait, or reaches a barrier with an LDS access in
/// flight. PTX has no waits: NVIDIA's assembler adds them.
pub(crate) fn check(image: &[u8], target: Target) -> Result<()> {
    if target.vendor() != Vendor::Amd {
        return Ok(());
    }
    // LLVM cannot disassemble GFX7. The instructions that it is asked about are encoded as on RDNA 2.
    let disassembler = Disassembler::new(if target == Target::Gfx700 { Target::Gfx10_3GenericWave64 } else { target })?;
    let unchecked = |cause: String| Error::Unchecked { target, cause };
    let violations = verify::waits(image, |code| disassembler.first(code));
    match violations.map_err(|error| unchecked(error.to_string()))?.into_iter().next() {
        None => Ok(()),
        Some(Violation {
            kind: kind @ (FaultKind::LoadInFlight { .. } | FaultKind::LdsInFlight { .. }),
            kernel,
            address,
            instruction,
            ..
        }) => Err(Error::MissingWait { kernel, target, address, instruction, cause: kind.to_string() }),
        Some(violation) => Err(unchecked(violation.to_string())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assemble;

    fn kernel(target: Target, body: &str) -> Vec<u8> {
        let text = format!(
            ".globl k\n.p2align 8\n.type k, @function\nk: {body}\ns_endpgm\n.size k, . - k
            .rodata\n.p2align 6
            .amdhsa_kernel k\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n.end_amdhsa_kernel
            .amdgpu_metadata
            {{amdhsa.version: [1, 2], amdhsa.target: amdgcn-amd-amdhsa--{target}, amdhsa.kernels: [{{
                .name: k, .symbol: k.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 8,
                .max_flat_workgroup_size: 64, .group_segment_fixed_size: 0, .private_segment_fixed_size: 0,
                .wavefront_size: 64, .sgpr_count: 8, .vgpr_count: 8}}]}}
            .end_amdgpu_metadata"
        );
        assemble(target, &text).unwrap()
    }

    /// The builder waits before every barrier, so only assembly can have this bug.
    #[test]
    fn a_missing_wait_is_named_with_its_kernel_and_address() {
        for target in [Target::Gfx700, Target::Gfx11Generic] {
            let image = |wait| kernel(target, &format!("1: {wait}\ns_barrier\nds_read_b32 v1, v0\ns_cbranch_scc1 1b"));
            check(&image("s_waitcnt lgkmcnt(0)"), target).unwrap();
            let error = check(&image(""), target).unwrap_err();
            let Error::MissingWait { address, .. } = error else { panic!("{error}") };
            let cause = format!("barrier before the wait for the LDS access at {:#x}", address + 4);
            assert_eq!(
                error.to_string(),
                format!("`k` lacks a wait on {target}, at {address:#x} `s_barrier`: {cause}")
            );
        }
    }
}
