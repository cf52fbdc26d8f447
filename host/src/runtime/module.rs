//! Loading compiled kernels.

use std::ffi::CString;
use std::sync::{Arc, OnceLock};

use wavekit_shared::abi::{Hash, Stamp};

use crate::runtime::backend::{Function, Handle};
use crate::runtime::context::Owned;
use crate::{Device, Error, Result};

/// Compiled kernels, loaded on a device.
///
/// Loading may wait for all the work on the device. Dropping waits for nothing: once the module and its [`Kernel`]s have
/// been dropped, it is unloaded the next time that the device is [trimmed](Device::trim).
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
    identity: Arc<Identity>,
    module: Module,
    function: Function,
}

#[derive(Debug)]
struct Identity {
    name: String,
    /// The hash of the kernel's ABI, once its module has been found to have that stamp.
    abi: OnceLock<Hash>,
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
        let function = self.0.context().with_room(|backend| unsafe { backend.kernel(self.0.handle(), &symbol) })?;
        let function = function.ok_or_else(missing)?;
        let identity = Arc::new(Identity { name: name.into(), abi: OnceLock::new() });
        Ok(Kernel { identity, module: self.clone(), function })
    }
}

impl Kernel {
    pub(crate) fn name(&self) -> &str {
        &self.identity.name
    }

    /// Whether the kernel's module says that it was compiled for the ABI with this hash.
    pub(crate) fn has_abi(&self, hash: Hash) -> Result<bool> {
        if let Some(&known) = self.identity.abi.get() {
            return Ok(known == hash);
        }
        match self.module.kernel(&Stamp { kernel: self.name(), hash }.to_string()) {
            Ok(_) => Ok(*self.identity.abi.get_or_init(|| hash) == hash),
            Err(Error::NoKernel { .. }) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// The kernel's handle, if it was loaded on `device`.
    pub(crate) fn handle_on(&self, device: &Device) -> Result<Handle> {
        self.module.0.context().check_use("kernel", device.context()).map(|()| self.function.handle)
    }

    /// The shared memory that the kernel declares itself.
    pub(crate) fn shared_bytes(&self) -> u32 {
        self.function.shared_bytes
    }
}
