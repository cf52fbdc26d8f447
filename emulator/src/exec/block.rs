//! A block: its waves, their barrier, and the watch on its progress.

use std::cell::RefCell;
use std::mem;

use super::LaneFault;
use super::access::Memories;
use super::coherence::Ledger;
use super::dispatch::Dispatch;
use super::progress::Progress;
use super::vector::VectorUnit;
use super::wave::{Context, Status, Wave};
use crate::isa::Unit;
use crate::{Counters, Fault, FaultKind};

pub(super) type Result<T = ()> = std::result::Result<T, Box<Fault>>;

/// A block that has run this many instructions is probed for spinning, and again each time the count has doubled.
const FIRST_PROBE: u64 = 1 << 16;

/// A probe lets the block settle into its loop for this many rounds, and then seeks a cycle of up to this many.
const PROBE_ROUNDS: u32 = 64;

/// A place for a block to be resident. It runs one block after another, and counts for them all.
pub(super) struct Block<'a> {
    /// The current block's number in the grid.
    pub(super) number: u64,
    waves: Vec<Wave<'a>>,
    context: Context<'a>,
    started: u64,
    /// What had been executed when the current block started.
    executed_before: u64,
    next_probe: u64,
    /// The epoch in which the block last reported that it was spinning.
    spinning_in: Option<u64>,
}

impl<'a> Block<'a> {
    pub(super) fn new(dispatch: &'a Dispatch<'a>, ledger: Option<&'a RefCell<Ledger>>) -> Self {
        let (memories, vector_unit) = (Memories::new(dispatch, ledger), VectorUnit::new(dispatch.launch.lane_poison()));
        Self {
            number: 0,
            waves: (0..dispatch.waves_per_block()).map(|index| Wave::new(dispatch, index as u8)).collect(),
            context: Context { dispatch, memories, vector_unit, executed: [0; 4] },
            started: 0,
            executed_before: 0,
            next_probe: 0,
            spinning_in: None,
        }
    }

    pub(super) fn start(&mut self, number: u64) {
        let dispatch = self.context.dispatch;
        (self.number, self.next_probe, self.executed_before) =
            (number, FIRST_PROBE, self.context.executed.iter().sum());
        self.started += 1;
        self.context.memories.start(number);
        self.waves.iter_mut().for_each(|wave| wave.start(dispatch, dispatch.position(number)));
    }

    pub(super) fn has_ended(&self) -> bool {
        self.waves.iter().all(|wave| wave.state.status == Status::Ended)
    }

    /// Gives a wave a turn of at most `budget` instructions, if it can run.
    pub(super) fn turn(&mut self, index: usize, budget: u32) -> Result {
        let wave = &mut self.waves[index];
        if !wave.can_run() {
            return Ok(());
        }
        wave.run(&mut self.context, budget).map_err(|fault| self.locate(index, *fault))?;
        if self.waves[index].state.status != Status::Running {
            self.open_barrier();
        }
        Ok(())
    }

    /// Gives each wave a turn, up to the end of a loop or a barrier.
    pub(super) fn round(&mut self) -> Result {
        (0..self.waves.len()).try_for_each(|index| self.turn(index, u32::MAX))
    }

    /// Faults if the block has run for too long, or if it is the last to find itself spinning. Returns whether it is
    /// known to be spinning.
    pub(super) fn watch(&mut self, progress: &Progress) -> Result<bool> {
        let limit = self.context.dispatch.launch.instruction_limit;
        if self.executed() > limit {
            return Err(self.stuck(FaultKind::InstructionLimit(limit)));
        }
        if self.executed() < self.next_probe {
            return Ok(false);
        }
        if mem::take(&mut self.context.memories.global.changed) {
            progress.advance();
        }
        let epoch = progress.epoch();
        if !self.probe()? {
            self.next_probe = 2 * self.executed();
            return Ok(false);
        }
        if self.spinning_in.replace(epoch) != Some(epoch) && progress.is_last_to_spin(epoch) {
            return Err(self.stuck(FaultKind::NoProgress));
        }
        Ok(true)
    }

    pub(super) fn counters(&self) -> Counters {
        let executed = |unit: Unit| self.context.executed[unit as usize];
        Counters {
            waves: self.started * self.waves.len() as u64,
            vector: executed(Unit::Vector),
            scalar: executed(Unit::Scalar),
            lds: executed(Unit::Lds),
            memory: executed(Unit::Memory),
            bank_conflicts: self.context.memories.lds.bank_conflicts,
            bytes_read: self.context.memories.bytes_read,
            bytes_written: self.context.memories.bytes_written,
        }
    }

    fn executed(&self) -> u64 {
        self.context.executed.iter().sum::<u64>() - self.executed_before
    }

    /// Runs on, and returns whether the block comes back to the very same state without changing global memory. If so,
    /// only another block can get it out.
    fn probe(&mut self) -> Result<bool> {
        (0..PROBE_ROUNDS).try_for_each(|_| self.round())?;
        let (waves, lds) = (self.waves.clone(), self.context.memories.lds.bytes.clone());
        for _ in 0..PROBE_ROUNDS {
            self.round()?;
            if self.context.memories.global.changed || self.has_ended() {
                break;
            }
            if self.waves == waves && self.context.memories.lds.bytes == lds {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Lets the waves past the barrier, if all have reached it or ended.
    fn open_barrier(&mut self) {
        if self.has_ended()
            || self.waves.iter().any(|wave| matches!(wave.state.status, Status::Running | Status::Released))
        {
            return;
        }
        for wave in &mut self.waves {
            wave.state.status = match wave.state.status {
                Status::Waiting => Status::Running,
                Status::Signalled => Status::Released,
                status => status,
            };
        }
        self.context.memories.pass_barrier();
    }

    /// Blames the first wave that is running.
    fn stuck(&self, kind: FaultKind) -> Box<Fault> {
        let index = self.waves.iter().position(Wave::can_run).unwrap_or(0);
        self.locate(index, *kind.in_lane(self.waves[index].first_active_lane()))
    }

    fn locate(&self, wave: usize, LaneFault { kind, lane }: LaneFault) -> Box<Fault> {
        let (dispatch, instruction) = (self.context.dispatch, self.waves[wave].instruction());
        Box::new(Fault {
            kind,
            kernel: dispatch.kernel.name().into(),
            address: instruction.address.into(),
            instruction: instruction.to_string(),
            block: dispatch.position(self.number),
            wave: wave as u32,
            lane: lane.map(|lane| lane as u32),
        })
    }
}
