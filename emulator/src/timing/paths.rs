//! Takes a [`Tracker`] along every path through a kernel and the functions that it calls.
//!
//! It is a forward data-flow analysis. Each target of a jump has one tracker, into which those of all the paths that
//! lead there are merged, and the code after the target is walked again until that adds nothing.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::Tracker;
use crate::FaultKind;
use crate::code::{Function, Image, Reader};
use crate::isa::{Action, Class, Flow, Operand, Registers, ScalarAlu};
use crate::lanes::WaveSize;
use crate::ops::{Condition, Control, MAX_SOURCES};

/// The operand of `s_trap` for a breakpoint, after which the wave goes on.
const DEBUG_TRAP: u16 = 3;

/// What the paths have shown.
pub(crate) struct Findings {
    /// By the address of the instruction at fault.
    pub(crate) faults: BTreeMap<u64, FaultKind>,
    /// A run may show a fault that is not among these, as when a register's number or a jump's target depends on data.
    pub(crate) are_partial: bool,
}

/// Follows every path from `entry`, where the tracker is `start`.
pub(crate) fn follow<T: Tracker>(image: &Image, reader: &Reader<'_>, entry: (u64, WaveSize), start: T) -> Findings {
    let mut search = Search {
        image,
        reader,
        wave_size: entry.1,
        start: start.clone(),
        trackers: BTreeMap::new(),
        unwalked: BTreeSet::new(),
        calls: BTreeMap::new(),
        returned: None,
        findings: Findings { faults: BTreeMap::new(), are_partial: !start.merges_without_loss() },
    };
    search.jump(entry.0, entry.0, &start);
    while let Some(address) = search.unwalked.pop_first() {
        search.walk(address);
    }
    search.findings
}

struct Search<'a, T> {
    image: &'a Image,
    reader: &'a Reader<'a>,
    wave_size: WaveSize,
    start: T,
    /// For each address that a path has jumped to, its place in a function and the merged tracker.
    trackers: BTreeMap<u64, (&'a Function, usize, T)>,
    unwalked: BTreeSet<u64>,
    /// For each call, the address to which it returns and the registers that hold that.
    calls: BTreeMap<u64, Operand>,
    /// The trackers of all returns, merged. Any function is taken to return to any call.
    returned: Option<T>,
    findings: Findings,
}

impl<T: Tracker> Search<'_, T> {
    /// Goes straight on from `start`, up to the next target of a jump or the end of the path.
    fn walk(&mut self, start: u64) {
        let (function, first, mut tracker) = self.trackers[&start].clone();
        // LLVM lets a path that cannot be taken run off the end of its function.
        for (index, effects) in function.effects[..function.effects.len() - 1].iter().enumerate().skip(first) {
            let address = effects.address.into();
            if index > first && function.is_branch_target[index] {
                return self.jump(address, address, &tracker);
            }
            if let Some(fault) = tracker.check(effects) {
                self.report(address, fault);
            }
            tracker.issue(effects);
            self.findings.are_partial |= effects.is_indexed;
            if !matches!(effects.class, Class::Jump | Class::Unknown) {
                continue;
            }
            match &function.instructions[index].action {
                Action::Control(flow) if self.transfer(function, index, flow, &tracker) => {}
                Action::Unsupported(what) => return self.report(address, FaultKind::Unsupported(what)),
                _ => return,
            }
        }
    }

    /// Follows a jump to wherever it may lead, and returns whether that includes the next instruction.
    fn transfer(&mut self, function: &Function, index: usize, flow: &Flow, tracker: &T) -> bool {
        let instruction = &function.instructions[index];
        let (from, following) = (instruction.address.into(), instruction.end());
        match (flow.control, flow.source) {
            (Control::Branch(condition), _) => {
                if let Some(target) = instruction.branch_target().filter(|&target| target != function.end()) {
                    self.jump(from, target, tracker);
                }
                return condition != Condition::Always;
            }
            (Control::SetPc | Control::SwapPc, Some(source)) => {
                let is_return = flow.destination.is_none() && self.calls.values().any(|&link| link == source.operand);
                if let Some(link) = flow.destination {
                    self.calls.insert(following, link.operand);
                    self.resume(from);
                }
                match constant_target(function, index, source.operand) {
                    Some(target) if target == function.end() && !self.has_function_at(target) => {}
                    Some(target) => self.jump(from, target, tracker),
                    None if is_return => self.return_with(from, tracker),
                    None if flow.destination.is_some() || !self.calls.is_empty() => self.call_any(from, tracker),
                    None => {
                        self.findings.are_partial = true;
                        self.report(from, FaultKind::Unsupported("jump to a computed address"));
                    }
                }
                self.findings.are_partial |= !self.calls.is_empty();
            }
            (Control::Trap, _) => return flow.immediate == Some(DEBUG_TRAP),
            _ => {}
        }
        false
    }

    /// A call through a pointer may reach any function here, or one elsewhere that waits before it returns.
    fn call_any(&mut self, from: u64, tracker: &T) {
        self.findings.are_partial = true;
        for callee in self.image.callees() {
            self.jump(from, callee, tracker);
        }
        self.return_with(from, &self.start.clone());
    }

    fn return_with(&mut self, from: u64, tracker: &T) {
        self.returned.get_or_insert_with(|| tracker.clone()).merge(tracker);
        self.resume(from);
    }

    /// Carries what has been returned so far to the instruction after each call.
    fn resume(&mut self, from: u64) {
        let Some(returned) = self.returned.clone() else { return };
        // A call that never returns may be the last instruction of its function.
        let places: Vec<u64> = self.calls.keys().copied().filter(|&place| self.has_function_at(place)).collect();
        for following in places {
            self.jump(from, following, &returned);
        }
    }

    fn has_function_at(&self, address: u64) -> bool {
        self.image.read_function(address, self.wave_size, self.reader).is_some()
    }

    fn jump(&mut self, from: u64, to: u64, tracker: &T) {
        let is_new = match self.trackers.entry(to) {
            Entry::Occupied(known) => known.into_mut().2.merge(tracker),
            Entry::Vacant(unknown) => {
                let function = self.image.read_function(to, self.wave_size, self.reader);
                let Some((function, index)) = function.and_then(|function| Some((function, function.index_of(to)?)))
                else {
                    return self.report(from, FaultKind::BadJump { address: to });
                };
                unknown.insert((function, index, tracker.clone()));
                true
            }
        };
        self.unwalked.extend(is_new.then_some(to));
    }

    fn report(&mut self, address: u64, fault: FaultKind) {
        self.findings.faults.entry(address).or_insert(fault);
    }
}

/// The target of the jump at `index`, if the straight line before it adds constants to the result of `s_getpc_b64`.
/// That is how long branches and direct calls are made. The low word is enough, as a code object is under 4 GiB.
fn constant_target(function: &Function, index: usize, pointer: Operand) -> Option<u64> {
    let low = Registers::of(pointer, 1)?;
    let line = (0..index).rev().take_while(|&earlier| {
        !function.is_branch_target[earlier + 1] && function.effects[earlier].class != Class::Jump
    });
    let writers = line.filter(|&earlier| function.effects[earlier].writes().any(|written| written.overlaps(low)));
    let mut steps = Vec::new();
    for writer in writers.map(|earlier| &function.instructions[earlier]) {
        match &writer.action {
            Action::Control(Flow { control: Control::GetPc, destination: Some(to), .. }) if to.operand == pointer => {
                let apply = |word, step| evaluate(step, pointer, word);
                return steps.into_iter().rev().try_fold(writer.end() as u32, apply).map(u64::from);
            }
            Action::Scalar(alu) if alu.destination.is_some_and(|to| to.operand == pointer) => steps.push(alu),
            _ => return None,
        }
    }
    None
}

/// The result of an instruction whose sources are constants and the register `known`, which holds `word`.
fn evaluate(alu: &ScalarAlu, known: Operand, word: u32) -> Option<u32> {
    let mut values = [0; MAX_SOURCES];
    for (value, source) in values.iter_mut().zip(&alu.sources) {
        *value = match source.operand {
            Operand::Constant(constant) => constant,
            operand if operand == known && !source.ty.is_wide() => word.into(),
            _ => return None,
        };
    }
    Some((alu.op.compute)(&values).0 as u32)
}
