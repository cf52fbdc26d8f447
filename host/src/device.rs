//! Finding and opening devices.

use std::fmt;
use std::sync::Arc;

use crate::backend::{Backend, Properties, cuda, emulator, hip};
use crate::context::Context;
use crate::prebuilt::Prebuilt;
use crate::{DeviceSpec, Error, Kernel, Result, Stream, Target};

/// An AMD GPU, an NVIDIA GPU or an emulated AMD GPU.
///
/// Clones are cheap and share their loaded kernels, and any thread may use them. Opening a GPU twice gives the same
/// device twice, whereas each emulator that is opened is a new one.
///
/// ```
/// let device = wavekit::Device::auto()?;
/// println!("{device} has waves of {} lanes", device.wave_size());
/// let stream = device.stream()?;
/// # Ok::<(), wavekit::Error>(())
/// ```
#[derive(Clone)]
pub struct Device {
    context: Arc<Context>,
    prebuilt: Arc<Prebuilt>,
}

/// How much memory a device has, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Memory {
    /// What no process has allocated.
    pub free: usize,
    /// All of it.
    pub total: usize,
}

impl Device {
    /// Opens the first usable AMD GPU, else the first usable NVIDIA GPU, else an emulated gfx942.
    ///
    /// # Errors
    ///
    /// The emulator stands in only where no driver sees a GPU. If there are GPUs and none is usable, the error is the
    /// first one's.
    pub fn auto() -> Result<Self> {
        let mut unusable = None;
        for (_, gpu) in Self::gpus() {
            match gpu {
                Ok(device) => return Ok(device),
                Err(Error::NoDriver { .. } | Error::NoDevice { .. }) => {}
                Err(error) => unusable = unusable.or(Some(error)),
            }
        }
        unusable.map_or_else(|| Self::open(DeviceSpec::DEFAULT_EMULATOR), Err)
    }

    /// Opens the device that `spec` names.
    ///
    /// ```
    /// let device = wavekit::Device::open("emu:gfx942".parse()?)?;
    /// assert_eq!(device.wave_size(), 64);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn open(spec: DeviceSpec) -> Result<Self> {
        Ok(match spec {
            DeviceSpec::Auto => Self::auto()?,
            DeviceSpec::Hip(index) => Self::new(spec, hip::Hip::open(index)?),
            DeviceSpec::Cuda(index) => Self::new(spec, cuda::Cuda::open(index)?),
            DeviceSpec::Emulator(target) => Self::new(spec, emulator::Emulator::open(target, None)?),
        })
    }

    /// Opens an emulator that looks for trouble: it starts blocks in random orders, only one to four at a time, and
    /// interrupts their waves anywhere. A kernel that counts on an order gives a wrong result or an error.
    ///
    /// The same seed and the same calls give the same orders.
    ///
    /// ```
    /// let stream = wavekit::Device::hostile_emulator(wavekit::Target::Gfx942, 7)?.stream()?;
    /// let mut ones = stream.upload(&[1u32; 30_000])?;
    /// stream.scan(&mut ones, wavekit::Op::Sum).run()?;
    /// assert!(stream.download(&ones)?.into_iter().eq(1..=30_000));
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn hostile_emulator(target: Target, seed: u64) -> Result<Self> {
        Ok(Self::new(DeviceSpec::Emulator(target), emulator::Emulator::open(target, Some(seed))?))
    }

    fn new(spec: DeviceSpec, backend: impl Backend + 'static) -> Self {
        let prebuilt = Arc::new(Prebuilt::new(backend.properties().target));
        Self { context: Arc::new(Context { spec, backend: Box::new(backend) }), prebuilt }
    }

    /// Opens every device in turn: AMD GPUs, NVIDIA GPUs, then an emulator for each target.
    ///
    /// A GPU that cannot be used comes with the reason, and so does number 0 of a vendor that has none.
    pub fn all() -> impl Iterator<Item = (DeviceSpec, Result<Self>)> {
        let emulators = Target::AMD.iter().copied().map(DeviceSpec::Emulator);
        Self::gpus().chain(emulators.map(|spec| (spec, Self::open(spec))))
    }

    /// Lazy, so that CUDA is not started when an AMD GPU will do.
    fn gpus() -> impl Iterator<Item = (DeviceSpec, Result<Self>)> {
        type Vendor = (fn() -> Result<u32>, fn(u32) -> DeviceSpec);
        let vendors: [Vendor; 2] = [(hip::count, DeviceSpec::Hip), (cuda::count, DeviceSpec::Cuda)];
        // Where there is nothing to count, opening number 0 finds out why.
        let specs = vendors.into_iter().flat_map(|(count, spec)| (0..count().unwrap_or(0).max(1)).map(spec));
        specs.map(|spec| (spec, Self::open(spec)))
    }

    /// Creates a queue for work. Streams run independently of each other.
    pub fn stream(&self) -> Result<Stream> {
        Stream::new(self)
    }

    /// Which device this is. It is never [`DeviceSpec::Auto`].
    pub fn spec(&self) -> DeviceSpec {
        self.context.spec
    }

    /// The product's name, as the driver gives it.
    pub fn name(&self) -> &str {
        &self.properties().name
    }

    /// The driver and its version, for people to read.
    pub fn driver(&self) -> &str {
        &self.properties().driver
    }

    /// The instruction set that modules for this device are built for.
    pub fn target(&self) -> Target {
        self.properties().target
    }

    /// The number of lanes in a wave: 32 or 64.
    pub fn wave_size(&self) -> u32 {
        self.target().wave_size()
    }

    /// How much memory the device has now.
    pub fn memory(&self) -> Result<Memory> {
        self.context.backend.memory()
    }

    /// A built-in kernel. Its module is loaded on first use; after that this is two hash look-ups.
    pub(crate) fn kernel(&self, module: &str, entry: &str) -> Result<Kernel> {
        self.prebuilt.kernel(self, module, entry)
    }

    pub(crate) fn context(&self) -> &Arc<Context> {
        &self.context
    }

    pub(crate) fn properties(&self) -> &Properties {
        self.context.backend.properties()
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.spec(), self.name())
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.context).field(self.properties()).finish()
    }
}
