//! A wave, and the loop that runs its instructions.

use super::access::Memories;
use super::dispatch::Dispatch;
use super::registers::Registers;
use super::vector::VectorUnit;
use super::{Step, indexing};
use crate::FaultKind;
use crate::code::Function;
use crate::isa::{Action, Flow, Indexed, Instruction, Operand, ScalarAlu, VectorAlu, sgpr};
use crate::lanes::active;
use crate::ops::{Condition, Control, MAX_SOURCES};
use crate::timing::{Tracker, Watch};

/// The message by which an RDNA wave gives up its registers early.
const DEALLOCATE_VGPRS: u16 = 3;

#[derive(Clone)]
pub(super) struct Wave<'a> {
    pub(super) state: State,
    function: &'a Function,
    /// An index into the function's instructions.
    next: usize,
    /// What the wave has begun and not waited for, if it may break a rule about that.
    watch: Option<Watch>,
}

/// Everything that decides what a wave does next, other than its place in the code.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct State {
    /// The wave's position in its block.
    pub(super) index: u8,
    pub(super) status: Status,
    pub(super) registers: Registers,
    /// Each lane's scratch memory, one after another.
    pub(super) scratch: Vec<u8>,
}

/// Where a wave stands with its block's barrier. Before gfx12, it signals and waits in one instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Running,
    /// It has signalled, and runs on.
    Signalled,
    /// It has signalled, and so have all the others.
    Released,
    Waiting,
    Ended,
}

/// What the waves of a block share.
pub(super) struct Context<'a> {
    pub(super) dispatch: &'a Dispatch<'a>,
    pub(super) memories: Memories<'a>,
    pub(super) vector_unit: Box<VectorUnit>,
    /// Instructions, by [`Unit`](crate::isa::Unit).
    pub(super) executed: [u64; 4],
}

impl PartialEq for Wave<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.function, other.function) && self.next == other.next && self.state == other.state
    }
}

impl<'a> Wave<'a> {
    pub(super) fn new(dispatch: &Dispatch<'a>, index: u8) -> Self {
        let registers = Registers::new(dispatch.wave_size);
        let state = State { index, status: Status::Ended, registers, scratch: Vec::new() };
        Self { state, function: dispatch.entry.0, next: 0, watch: None }
    }

    /// Makes this a new wave of the block at `position`.
    pub(super) fn start(&mut self, dispatch: &Dispatch<'a>, position: [u32; 3]) {
        self.state.status = Status::Running;
        self.state.registers.reset();
        self.watch.clone_from(&dispatch.watch);
        self.enter(dispatch.entry);
        dispatch.initialise(&mut self.state, position);
    }

    pub(super) fn can_run(&self) -> bool {
        !matches!(self.state.status, Status::Waiting | Status::Ended)
    }

    /// The instruction that the wave is at, which after a fault is the faulty one.
    pub(super) fn instruction(&self) -> &'a Instruction {
        &self.function.instructions[self.next]
    }

    pub(super) fn first_active_lane(&self) -> usize {
        active(self.state.registers.exec()).next().unwrap_or(0)
    }

    /// Runs at most `budget` instructions, and stops after a jump backwards, at a barrier, or at the end.
    pub(super) fn run(&mut self, context: &mut Context<'a>, budget: u32) -> Step {
        for _ in 0..budget {
            if self.watch.is_some() {
                self.check_timing()?;
            }
            let instruction = self.instruction();
            let registers = &mut self.state.registers;
            context.executed[instruction.unit as usize] += 1;
            match &instruction.action {
                Action::Vector(alu) => {
                    context.check_float_mode(alu)?;
                    let alu = if indexing::applies(registers, alu) { &indexing::vector(registers, alu)? } else { alu };
                    context.vector_unit.execute(registers, alu);
                }
                Action::Dual(pair) => {
                    pair.iter().try_for_each(|alu| context.check_float_mode(alu))?;
                    context.vector_unit.execute_pair(registers, pair);
                }
                Action::Scalar(alu) => {
                    let alu = if alu.indexed != Indexed::NONE { &indexing::scalar(registers, alu)? } else { alu };
                    scalar(registers, alu);
                }
                Action::ScalarLoad(load) => context.memories.scalar_load(&mut self.state, load)?,
                Action::Access(access) => context.memories.execute(&mut self.state, instruction.address, access)?,
                Action::Control(Flow { control: Control::Nothing, .. }) => {
                    context.memories.fence(self.state.index, instruction)
                }
                Action::Control(flow) => match self.control(context.dispatch, instruction, flow)? {
                    true => continue,
                    false => break,
                },
                Action::Unsupported(what) => return Err(FaultKind::Unsupported(what).in_wave()),
            }
            self.next += 1;
        }
        Ok(())
    }

    /// Faults if it is too early for the next instruction, and otherwise notes that it has been issued.
    #[inline(never)]
    fn check_timing(&mut self) -> Step {
        let instruction = self.instruction();
        let registers = &mut self.state.registers;
        let effects = match indexing::resolve(registers, &instruction.action)? {
            Some(action) => &instruction.effects(&action, registers.size),
            None => &self.function.effects[self.next],
        };
        self.watch.check(effects).map_or(Ok(()), |fault| Err(fault.in_wave()))?;
        self.watch.issue(effects);
        Ok(())
    }

    /// Moves the wave on, and returns whether its turn continues.
    fn control(&mut self, dispatch: &Dispatch<'a>, instruction: &Instruction, flow: &Flow) -> Step<bool> {
        let State { registers, status, .. } = &mut self.state;
        let following = dispatch.code_address(instruction.address + u32::from(instruction.bytes));
        let mut target = None;
        match (flow.control, *status) {
            (Control::Branch(condition), _) => {
                let taken = match condition {
                    Condition::Always => true,
                    Condition::Scc(set) => registers.scc == set,
                    Condition::Vcc(any) => (registers.mask(sgpr::VCC) != 0) == any,
                    Condition::Exec(any) => (registers.exec() != 0) == any,
                };
                let words = flow.immediate.filter(|_| taken);
                target = words.map(|words| following.wrapping_add_signed(4 * i64::from(words as i16)));
            }
            (Control::GetPc | Control::SetPc | Control::SwapPc, _) => {
                target = flow.source.map(|source| registers.read(source.operand, true));
                registers.write(flow.destination.map_or(Operand::Null, |link| link.operand), true, following);
            }
            (Control::BarrierSignal, _) => *status = Status::Signalled,
            (Control::Barrier, _) | (Control::BarrierWait, Status::Signalled) => *status = Status::Waiting,
            (Control::BarrierWait, Status::Released) => *status = Status::Running,
            (Control::BarrierWait, _) => return Err(FaultKind::NoProgress.in_lane(self.first_active_lane())),
            (Control::IndexingOn, _) => {
                let index = flow.source.map_or(0, |source| registers.read(source.operand, false)) as u32;
                let m0 = &mut registers.scalars[usize::from(sgpr::M0)];
                *m0 = *m0 & !0xf0ff | u32::from(flow.immediate.unwrap_or(0)) << 12 | index & 0xff;
                registers.indexing = true;
            }
            (Control::IndexingOff, _) => registers.indexing = false,
            (Control::End, _) => *status = Status::Ended,
            (Control::Message, _) if flow.immediate == Some(DEALLOCATE_VGPRS) => {}
            (Control::Message | Control::Halt, _) => return Err(FaultKind::Unsupported("instruction").in_wave()),
            (Control::Trap, _) => return Err(FaultKind::Trap.in_lane(self.first_active_lane())),
            (Control::Nothing, _) => {}
        }
        let Some(address) = target else {
            self.next += 1;
            return Ok(self.can_run() && flow.control != Control::BarrierSignal);
        };
        self.enter(
            dispatch.locate_code(self.function, address).ok_or_else(|| FaultKind::BadJump { address }.in_wave())?,
        );
        Ok(address >= following)
    }

    fn enter(&mut self, (function, next): (&'a Function, usize)) {
        (self.function, self.next) = (function, next);
        self.state.registers.reserve(function.vgprs);
    }
}

impl Context<'_> {
    #[inline(always)]
    fn check_float_mode(&self, alu: &VectorAlu) -> Step {
        if alu.uses_floats && !self.dispatch.default_float_mode {
            return Err(FaultKind::Unsupported("float mode, which must round to even and keep subnormals").in_wave());
        }
        Ok(())
    }
}

#[inline]
fn scalar(registers: &mut Registers, alu: &ScalarAlu) {
    let mut sources = [0; MAX_SOURCES];
    for (value, source) in sources.iter_mut().zip(&alu.sources) {
        *value = registers.read(source.operand, source.ty.is_wide());
    }
    let (value, scc) = (alu.op.compute)(&sources);
    if let Some(destination) = &alu.destination {
        let wide = destination.ty.is_wide();
        registers.write(destination.operand, wide, if alu.saves_exec { sources[1] } else { value });
        if alu.saves_exec {
            registers.write(Operand::Scalar(sgpr::EXEC), wide, value);
        }
    }
    if alu.op.signature.flag {
        registers.scc = scc;
    }
}
