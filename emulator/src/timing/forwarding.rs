//! The results that the vector ALU of RDNA 3 and 4 fails to forward to a later instruction. The rules are those of
//! LLVM's `GCNHazardRecognizer`.

use super::Tracker;
use super::pending::{Entry, Pending};
use crate::FaultKind;
use crate::isa::{Class, Dependency, Effects, Registers, Request, Role, ValuKind};

const WAIT: &str = "`s_waitcnt_depctr depctr_va_vdst(0)`";

/// A transcendental result is safe after this many more vector instructions, or after two more transcendental ones.
const TRANSCENDENTAL_LATENCY: u8 = 6;

/// Forwarding can be partial only if at most this many vector instructions follow the second write,
const MAX_AFTER_WRITES: u8 = 4;

/// and at most this many lie between the two.
const MAX_BETWEEN_WRITES: u8 = 2;

/// Recent writes. The age of an entry is the number of vector ALU instructions since then.
#[derive(Clone)]
pub(crate) struct Forwarding {
    has_transcendental_hazard: bool,
    has_partial_forwarding: bool,
    recent: Pending<Write>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Write {
    /// `v_cmpx` wrote EXEC.
    Cmpx,
    /// `is_followed` says whether another transcendental instruction has come since.
    Transcendental { is_followed: bool },
    /// Any write of a vector register, with its age when the scalar ALU first changed EXEC after it.
    Vgpr { exec_changed_at: Option<u8> },
}

impl Forwarding {
    pub(super) fn new(has_transcendental_hazard: bool, has_partial_forwarding: bool) -> Self {
        Self { has_transcendental_hazard, has_partial_forwarding, recent: Pending::new() }
    }

    /// A wave of 64 lanes may get a wrong value if one source was written just before a change of EXEC, and another
    /// just after it. Returns the first of those writes.
    fn partly_forwarded(&self, effects: &Effects) -> Option<&Entry<Write>> {
        let sources = effects.reads().flat_map(|used| self.recent.on(used.registers));
        let writes: Vec<_> = sources.filter(|write| matches!(write.cause, Write::Vgpr { .. })).collect();
        let latest = writes.iter().map(|write| write.age).min().filter(|&age| age <= MAX_AFTER_WRITES)?;
        writes.into_iter().find(|write| {
            let to_latest = write.age - latest;
            matches!(write.cause, Write::Vgpr { exec_changed_at: Some(age) } if age < to_latest)
                && to_latest <= MAX_BETWEEN_WRITES + 1
        })
    }

    fn issue_valu(&mut self, kind: ValuKind, effects: &Effects) {
        self.recent.update(|entry| {
            entry.age += 1;
            match &mut entry.cause {
                // The sequencer drops `v_nop`.
                Write::Cmpx => {
                    entry.age = 0;
                    kind == ValuKind::Nop
                }
                Write::Transcendental { is_followed: true } if kind == ValuKind::Transcendental => false,
                Write::Transcendental { is_followed } => {
                    *is_followed |= kind == ValuKind::Transcendental;
                    entry.age < TRANSCENDENTAL_LATENCY
                }
                Write::Vgpr { .. } => {
                    entry.age <= MAX_AFTER_WRITES + 1 + MAX_BETWEEN_WRITES
                        && !effects.writes().any(|written| written.overlaps(entry.registers))
                }
            }
        });
        for written in effects.writes() {
            if written == Registers::EXEC {
                self.recent.add(written, Write::Cmpx, effects.address);
            }
            if !written.is_scalar() && self.has_transcendental_hazard && kind == ValuKind::Transcendental {
                self.recent.add(written, Write::Transcendental { is_followed: false }, effects.address);
            }
            if !written.is_scalar() && self.has_partial_forwarding {
                self.recent.add(written, Write::Vgpr { exec_changed_at: None }, effects.address);
            }
        }
    }

    /// The vector ALU has written all its vector registers.
    fn drain(&mut self) {
        self.recent.update(|entry| entry.cause == Write::Cmpx);
    }
}

impl Tracker for Forwarding {
    fn check(&self, effects: &Effects) -> Option<FaultKind> {
        let Class::Valu(valu) = effects.class else { return None };
        let direct = effects.reads().find_map(|used| {
            self.recent.on(used.registers).find_map(|write| match write.cause {
                Write::Cmpx if used.role == Role::Implicit && valu.kind == ValuKind::Permlane => {
                    Some(write.hazard("a vector instruction other than `v_nop`"))
                }
                Write::Transcendental { .. } => Some(write.hazard(WAIT)),
                _ => None,
            })
        });
        direct.or_else(|| Some(self.has_partial_forwarding.then(|| self.partly_forwarded(effects))??.hazard(WAIT)))
    }

    fn issue(&mut self, effects: &Effects) {
        match effects.class {
            Class::Valu(valu) => self.issue_valu(valu.kind, effects),
            Class::Wait(wait) if wait.drains(Dependency::ValuVgpr) => self.drain(),
            // The hardware makes these wait.
            Class::Memory(request) if request != Request::Scalar => self.drain(),
            Class::Salu if effects.writes().any(|written| written.overlaps(Registers::EXEC)) => {
                self.recent.update(|entry| {
                    if let Write::Vgpr { exec_changed_at } = &mut entry.cause {
                        exec_changed_at.get_or_insert(entry.age);
                    }
                    true
                });
            }
            _ => {}
        }
    }

    fn merge(&mut self, other: &Self) -> bool {
        self.recent.merge(&other.recent)
    }

    /// Partial forwarding depends on which source was written last, and a merge keeps only the latest of all paths.
    fn merges_without_loss(&self) -> bool {
        !self.has_partial_forwarding
    }
}
