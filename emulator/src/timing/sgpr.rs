//! Stale scalar registers on RDNA 3 and 4. Once the vector ALU has read a scalar register, a read may miss a later
//! write of it, unless the code waits for that write.
//!
//! On gfx12 this holds for any read by the vector ALU, for the rest of the wave's life, and for both registers of an
//! aligned pair. On gfx11 it holds in waves of 64 lanes, for a read as a lane mask, and for the next write only. The
//! rules are those of LLVM's `AMDGPUWaitSGPRHazards` and `GCNHazardRecognizer`.

use super::Tracker;
use super::pending::Pending;
use crate::FaultKind;
use crate::isa::{Class, Dependency, Effects, Registers, Request, Role};

/// The first register of each aligned pair.
const EVEN: u128 = u128::MAX / 3;

#[derive(Clone)]
pub(crate) struct SgprWrites {
    is_gfx12: bool,
    /// A bit for each register whose writes must be waited for.
    exposed: u128,
    /// Those writes, by what waits for them.
    unfinished: Pending<Dependency>,
}

impl SgprWrites {
    pub(super) fn new(is_gfx12: bool) -> Self {
        Self { is_gfx12, exposed: 0, unfinished: Pending::new() }
    }

    fn remedy(&self, dependency: Dependency) -> &'static str {
        let [gfx11, gfx12] = match dependency {
            Dependency::Salu => ["`s_waitcnt_depctr depctr_sa_sdst(0)`", "`s_wait_alu depctr_sa_sdst(0)`"],
            Dependency::ValuVcc => ["`s_waitcnt_depctr depctr_va_vcc(0)`", "`s_wait_alu depctr_va_vcc(0)`"],
            _ => ["`s_waitcnt_depctr depctr_va_sdst(0)`", "`s_wait_alu depctr_va_sdst(0)`"],
        };
        if self.is_gfx12 { gfx12 } else { gfx11 }
    }

    fn issue_valu(&mut self, effects: &Effects) {
        let reads = effects.reads().filter(|used| is_affected(used.registers));
        let exposing = reads.filter(|used| self.is_gfx12 || used.role == Role::Mask);
        let bits = exposing.fold(0, |bits, used| bits | used.registers.scalar_bits());
        // An instruction's own write follows its reads on gfx12, but not on gfx11, where a chain of carries is safe.
        if self.is_gfx12 {
            self.exposed |= ((bits | bits >> 1) & EVEN) * 0b11;
        }
        effects.writes().for_each(|written| self.write(written, valu_write(written), effects.address));
        self.exposed |= bits;
    }

    fn issue_salu(&mut self, effects: &Effects) {
        // The hardware makes the scalar ALU wait for the vector ALU's writes.
        for used in effects.reads().filter(|used| is_affected(used.registers)) {
            self.unfinished.update(|write| write.cause != valu_write(used.registers));
        }
        // A callee does not wait for the call to write the return address.
        if effects.class != Class::Jump {
            effects.writes().for_each(|written| self.write(written, Dependency::Salu, effects.address));
        }
    }

    fn write(&mut self, written: Registers, dependency: Dependency, address: u32) {
        if self.exposed & written.scalar_bits() == 0 {
            return;
        }
        if !self.is_gfx12 {
            self.exposed &= !written.scalar_bits();
        } else if written.overlaps(Registers::VCC) {
            self.unfinished.update(|write| !write.registers.overlaps(Registers::VCC));
        }
        self.unfinished.add(written, dependency, address);
    }
}

fn is_affected(registers: Registers) -> bool {
    registers.is_scalar() && !registers.overlaps(Registers::M0) && !registers.overlaps(Registers::EXEC)
}

/// What waits for the vector ALU to write these scalar registers.
fn valu_write(registers: Registers) -> Dependency {
    if registers.overlaps(Registers::VCC) { Dependency::ValuVcc } else { Dependency::ValuSgpr }
}

impl Tracker for SgprWrites {
    fn check(&self, effects: &Effects) -> Option<FaultKind> {
        let is_valu = match effects.class {
            Class::Valu(_) => true,
            Class::Salu | Class::Jump => false,
            _ => return None,
        };
        let mut writes = effects.reads().flat_map(|used| self.unfinished.on(used.registers));
        let write = writes.find(|write| is_valu || write.cause == Dependency::Salu)?;
        Some(write.hazard(self.remedy(write.cause)))
    }

    fn issue(&mut self, effects: &Effects) {
        match effects.class {
            Class::Valu(_) => self.issue_valu(effects),
            Class::Salu | Class::Jump => self.issue_salu(effects),
            Class::Wait(wait) => self.unfinished.update(|write| !wait.drains(write.cause)),
            Class::Memory(Request::Scalar) => {
                self.unfinished.update(|_| false);
                if !self.is_gfx12 {
                    effects.writes().for_each(|loaded| self.exposed &= !loaded.scalar_bits());
                }
            }
            _ => {}
        }
    }

    fn merge(&mut self, other: &Self) -> bool {
        let exposes_more = other.exposed & !self.exposed != 0;
        self.exposed |= other.exposed;
        self.unfinished.merge(&other.unfinished) | exposes_more
    }
}
