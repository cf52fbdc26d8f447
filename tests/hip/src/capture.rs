//! Graph capture, in HIP's global mode, with one capture at a time.

use cubecl_hip_sys::*;

use crate::queue::Work;
use crate::runtime::{Refusal, Result, Runtime};

/// Work that was captured, in the order of the calls.
#[derive(Default)]
pub struct Graph(pub(crate) Vec<Work>);

pub(crate) struct Capture {
    /// The stream that began it, and those that have joined it by waiting for one of its events.
    pub(crate) streams: Vec<usize>,
    /// `None` once a call has invalidated the capture.
    pub(crate) graph: Option<Graph>,
}

impl Runtime {
    /// The capture that `stream` is part of.
    pub(crate) fn capture_of(&mut self, stream: usize) -> Option<&mut Capture> {
        self.capture.as_mut().filter(|capture| capture.streams.contains(&stream))
    }

    /// Refuses a call that no capture survives.
    pub(crate) fn forbid_in_capture(&mut self) -> Result {
        let Some(capture) = &mut self.capture else { return Ok(()) };
        capture.graph = None;
        Err(Refusal::Error(hipError_t_hipErrorStreamCaptureUnsupported))
    }

    /// Refuses a call that a capture survives only if the calling thread's mode is relaxed.
    pub(crate) fn forbid_unless_relaxed(&mut self) -> Result {
        let is_relaxed = self.thread().capture_mode == hipStreamCaptureMode_hipStreamCaptureModeRelaxed;
        if is_relaxed { Ok(()) } else { self.forbid_in_capture() }
    }

    /// Refuses a wait for `stream` if that would end a capture.
    pub(crate) fn allow_wait_for(&mut self, stream: usize) -> Result {
        if self.capture_of(stream).is_some() { self.forbid_in_capture() } else { self.forbid_unless_relaxed() }
    }
}
