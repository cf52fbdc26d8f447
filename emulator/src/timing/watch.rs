//! The rules that a running wave is held to.
//!
//! A kernel that keeps a set of rules on every path cannot break them when it runs. So all paths are followed once, at
//! its first launch, and its waves track only the rules that this left in doubt. For compiled code that is usually none.

use std::sync::OnceLock;

use super::{Hazards, Scoreboard, Tracker, hazards, paths};
use crate::code::Reader;
use crate::{FaultKind, Kernel, Launch};

pub(crate) type Watch = (Option<Scoreboard>, Option<Hazards>);

/// Whether a kernel may break each set of rules, once that is known.
#[derive(Default)]
pub(crate) struct Doubts {
    waits: OnceLock<bool>,
    hazards: OnceLock<bool>,
}

/// What each wave of a launch starts with, unless there is nothing to track.
pub(crate) fn watch(kernel: &Kernel, launch: &Launch) -> Option<Watch> {
    let (image, doubts) = (&kernel.image, kernel.doubts());
    let waits = launch.check_waits.then(|| Scoreboard::new(image.processor));
    let hazards = launch.check_hazards.then(|| hazards(image, kernel.descriptor().wave_size));
    let waits = waits.filter(|start| *doubts.waits.get_or_init(|| may_fault(kernel, start)));
    let hazards = hazards.filter(|start| *doubts.hazards.get_or_init(|| may_fault(kernel, start)));
    (waits.is_some() || hazards.is_some()).then_some((waits, hazards))
}

fn may_fault(kernel: &Kernel, start: &impl Tracker) -> bool {
    let entry = (kernel.descriptor().entry, kernel.descriptor().wave_size);
    let findings = paths::follow(&kernel.image, &Reader::DECODER, entry, start.clone());
    // A wave stops at an instruction that is not emulated, so nothing that follows one matters.
    findings.are_partial || findings.faults.values().any(|fault| !matches!(fault, FaultKind::Unsupported(_)))
}
