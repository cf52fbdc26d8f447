//! Loading compiled kernels.

use std::ffi::CString;
use std::sync::Arc;

use crate::backend::{Function, Handle};
use crate::context::Owned;
use crate::{Device, Error, Result};

/// Compiled kernels, loaded on a device.
///
/// It is unloaded once it and its [`Kernel`]s have been dropped, which waits for the device to finish its work.
///
/// ```no_run
/// use wavekit::{Device, Launch, Module};
///
/// let device = Device::auto()?;
/// let module = Module::load(&device, &std::fs::read(format!("kernels/{}", device.target()))?)?;
/// let scale = module.kernel("scale")?;
///
/// let stream = device.stream()?;
/// let mut data = stream.upload(&[1.0f32; 1024])?;
/// // SAFETY: `scale(data: *mut f32, factor: f32)` touches one element a thread.
/// unsafe { stream.launch(&scale, Launch::new(4, 256), (&mut data, 2.0f32)) }?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Module(Arc<Owned>);

/// An entry point of a [`Module`], to pass to [`Stream::launch`](crate::Stream::launch). Clones are cheap.
#[derive(Clone, Debug)]
pub struct Kernel {
    module: Module,
    function: Function,
}

impl Module {
    /// Loads an image built for the device's [`target`](Device::target): an AMDGPU code object, or PTX text.
    /// An NVIDIA GPU also takes a cubin that was assembled for it.
    pub fn load(device: &Device, image: &[u8]) -> Result<Self> {
        Ok(Self(Arc::new(Owned::module(device.context(), image)?)))
    }

    /// Finds a kernel by its symbol's name.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let missing = || Error::NoKernel { name: name.into() };
        let symbol = CString::new(name).map_err(|_| missing())?;
        // SAFETY: the handle is a live module of this back end.
        let function = unsafe { self.0.context().backend.kernel(self.0.handle(), &symbol) }?.ok_or_else(missing)?;
        Ok(Kernel { module: self.clone(), function })
    }
}

impl Kernel {
    /// The kernel's handle, if it was loaded on `device`.
    pub(crate) fn handle_on(&self, device: &Device) -> Result<Handle> {
        self.module.0.context().check_use("kernel", device.context()).map(|()| self.function.handle)
    }

    /// The shared memory that the kernel declares itself.
    pub(crate) fn shared_bytes(&self) -> u32 {
        self.function.shared_bytes
    }
}
