//! An open back end, and ownership of what is made in it.

use std::sync::Arc;
use std::{fmt, ptr};

use crate::backend::{Backend, Handle, Kind, Scope};
use crate::{DeviceSpec, Error, Result};

/// What a device shares with everything made from it. It closes when the last of them is dropped.
pub(crate) struct Context {
    pub(crate) spec: DeviceSpec,
    pub(crate) backend: Box<dyn Backend>,
}

impl Context {
    /// Checks that `what`, which was made in this context, may be used in `user`.
    pub(crate) fn check_use(&self, what: &'static str, user: &Self) -> Result<()> {
        // A GPU is the same however often it is opened, but each emulator has a memory of its own.
        if ptr::eq(self, user) || (self.spec == user.spec && !matches!(self.spec, DeviceSpec::Emulator(_))) {
            Ok(())
        } else {
            Err(Error::WrongDevice { what, owner: self.spec, user: user.spec })
        }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.spec)
    }
}

/// A handle that is valid for as long as this lives, and for as long as queued work needs it.
#[derive(Debug)]
pub(crate) struct Owned {
    context: Arc<Context>,
    kind: Kind,
    handle: Handle,
}

impl Owned {
    pub(crate) fn memory(context: &Arc<Context>, bytes: usize) -> Result<Self> {
        Ok(Self::new(context, Kind::Memory, context.backend.allocate(bytes)?))
    }

    pub(crate) fn stream(context: &Arc<Context>) -> Result<Self> {
        Ok(Self::new(context, Kind::Stream, context.backend.create_stream()?))
    }

    pub(crate) fn event(context: &Arc<Context>) -> Result<Self> {
        Ok(Self::new(context, Kind::Event, context.backend.create_event()?))
    }

    pub(crate) fn module(context: &Arc<Context>, image: &[u8]) -> Result<Self> {
        Ok(Self::new(context, Kind::Module, context.backend.load(image)?))
    }

    fn new(context: &Arc<Context>, kind: Kind, handle: Handle) -> Self {
        Self { context: Arc::clone(context), kind, handle }
    }

    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    pub(crate) fn handle(&self) -> Handle {
        self.handle
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // Errors have nowhere to go here. One that killed queued work is reported again by the device's next call.
        let backend = &self.context.backend;
        if matches!(self.kind, Kind::Memory | Kind::Module) {
            // Any stream may still be using it. Drivers tend to wait by themselves, but do not promise to.
            // SAFETY: no handle is passed.
            let _ = unsafe { backend.synchronize(Scope::Device) };
        }
        // SAFETY: the handle came from this back end, only this value releases it, and the wait above is over.
        let _ = unsafe { backend.release(self.kind, self.handle) };
    }
}
