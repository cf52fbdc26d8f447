//! The few things that every kind of device must do. Nothing above this module names a vendor's API.

#[cfg(any(feature = "cuda", feature = "hip"))]
#[macro_use]
mod functions;

#[cfg(feature = "cuda")]
pub(crate) mod cuda;
#[cfg(any(feature = "cuda", feature = "hip"))]
mod driver;
#[cfg(feature = "emulator")]
pub(crate) mod emulator;
#[cfg(feature = "hip")]
pub(crate) mod hip;

use std::ffi::{CStr, c_void};
use std::time::Duration;

use crate::argument::Packed;
use crate::tuning::Tuning;
use crate::{Launch, Result, Target};

/// A back end's name for a stream, event, module or kernel, or the device address of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Handle(pub(crate) u64);

impl Handle {
    pub(crate) fn from_ptr<T>(pointer: *mut T) -> Self {
        Self(pointer.expose_provenance() as u64)
    }

    pub(crate) fn as_ptr<T>(self) -> *mut T {
        std::ptr::with_exposed_provenance_mut(self.0 as usize)
    }
}

/// The kinds of [`Handle`] that must be released.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Memory,
    /// Host memory that the device can copy to and from directly.
    Pinned,
    Stream,
    Event,
    Module,
}

/// A kernel of a loaded module.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Function {
    pub(crate) handle: Handle,
    /// The shared memory that the kernel declares itself, to which a launch may add.
    pub(crate) shared_bytes: u32,
}

/// Work for a stream. Addresses are the device's, and no length is zero.
pub(crate) enum Command<'a> {
    Zero {
        to: u64,
        bytes: usize,
    },
    Write {
        from: &'a [u8],
        to: u64,
    },
    Read {
        from: u64,
        to: &'a mut [u8],
    },
    Copy {
        from: u64,
        to: u64,
        bytes: usize,
    },
    Launch {
        kernel: Handle,
        shape: Launch,
        arguments: &'a Packed,
    },
    Record(Handle),
    Wait(Handle),
    /// Calls a function on one of the driver's threads. It must not call the driver.
    Call {
        function: unsafe extern "C" fn(*mut c_void),
        argument: *mut c_void,
    },
    /// Frees memory from [`Backend::allocate_in_order`].
    Free(Handle),
}

impl Command<'_> {
    pub(crate) fn touches_memory(&self) -> bool {
        !matches!(self, Self::Record(_) | Self::Wait(_) | Self::Call { .. } | Self::Free(_))
    }
}

/// The cheapest way that a back end has to free memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Freeing {
    /// Work is over as soon as it is queued, so there is nothing to wait for.
    AtOnce,
    /// Only by waiting for the whole device.
    AfterDevice,
    /// Memory from [`Backend::allocate_in_order`] is freed in a stream's order. For the rest, as `AfterDevice`.
    InOrder,
}

/// What the host can wait for.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    Device,
    Stream(Handle),
    Event(Handle),
}

/// The facts about a device that never change.
#[derive(Clone, Debug)]
pub(crate) struct Properties {
    pub(crate) name: String,
    /// The vendor's name for the architecture, such as `gfx1100` or `sm_90`. One target may serve several.
    pub(crate) processor: String,
    pub(crate) driver: String,
    pub(crate) target: Target,
    /// Whether the GPU is part of the CPU's package and shares its memory.
    pub(crate) is_integrated: bool,
    pub(crate) memory_bytes: usize,
    pub(crate) freeing: Freeing,
    pub(crate) max_shared_bytes: u32,
    /// At least one. Only speed depends on it.
    pub(crate) multiprocessors: u32,
    /// A back end has the defaults, and a [`Device`](crate::Device) those of its profile.
    pub(crate) tuning: Tuning,
    /// The processor for which modules may have been assembled ahead of time, if the target's own are not machine code.
    pub(crate) assembled_for: Option<String>,
}

/// One open device. Any thread may call any method, and finds its own current device unchanged afterwards.
///
/// Allocating, and waiting for a stream or an event, leave alone a graph capture on any other stream.
///
/// Every `unsafe` method requires that the handles it is given came from this device, are of the kind it expects, and
/// have not been released.
pub(crate) trait Backend: Send + Sync {
    fn properties(&self) -> &Properties;

    /// The bytes of device memory that no process has allocated.
    fn free_memory(&self) -> Result<usize>;

    /// Allocates uninitialised memory, aligned to at least 256 bytes. `bytes` is not zero.
    fn allocate(&self, bytes: usize) -> Result<Handle>;

    /// The same, for work that is queued on `stream` from now on. It is called only with [`Freeing::InOrder`], and not
    /// while the stream is capturing.
    unsafe fn allocate_in_order(&self, _stream: Handle, bytes: usize) -> Result<Handle> {
        self.allocate(bytes)
    }

    /// Allocates uninitialised [pinned](Kind::Pinned) memory on the host.
    fn allocate_pinned(&self, bytes: usize) -> Result<Handle>;

    fn create_stream(&self) -> Result<Handle>;

    fn create_event(&self) -> Result<Handle>;

    fn load(&self, image: &[u8]) -> Result<Handle>;

    /// Finds a kernel, which lives as long as its module.
    unsafe fn kernel(&self, module: Handle, name: &CStr) -> Result<Option<Function>>;

    /// Queues a command. All the memory that it touches, on the host too, must stay valid until it has run.
    unsafe fn enqueue(&self, stream: Handle, command: Command<'_>) -> Result<()>;

    /// Whether a graph capture has begun on the stream and not ended.
    unsafe fn is_capturing(&self, stream: Handle) -> Result<bool>;

    unsafe fn synchronize(&self, scope: Scope) -> Result<()>;

    /// The time between two events that have both happened, or zero if `end` came first.
    unsafe fn elapsed(&self, start: Handle, end: Handle) -> Result<Duration>;

    /// Releases a handle. Queued work may still use a stream or an event, but not memory or a module.
    ///
    /// A stream must outlive the events that were recorded on it.
    unsafe fn release(&self, kind: Kind, handle: Handle) -> Result<()>;
}
