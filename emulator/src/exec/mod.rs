//! Execution, from the grid down: `schedule` runs `block`s, which run `wave`s, which run instructions.

mod access;
mod alignment;
mod arguments;
mod banks;
mod block;
mod coherence;
mod crossbar;
mod dispatch;
mod global;
mod indexing;
mod lane_order;
mod lds;
mod progress;
mod registers;
mod schedule;
mod vector;
mod wave;

pub(crate) use dispatch::Dispatch;
pub(crate) use schedule::run;

use crate::FaultKind;

/// A fault, before its kernel, block, wave and instruction are known.
struct LaneFault {
    kind: FaultKind,
    lane: Option<usize>,
}

type Step<T = ()> = Result<T, Box<LaneFault>>;

impl FaultKind {
    #[cold]
    fn in_lane(self, lane: usize) -> Box<LaneFault> {
        Box::new(LaneFault { kind: self, lane: Some(lane) })
    }

    #[cold]
    fn in_wave(self) -> Box<LaneFault> {
        Box::new(LaneFault { kind: self, lane: None })
    }
}
