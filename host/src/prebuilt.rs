//! The built-in kernels, each module unpacked and loaded when a device first needs it.

use std::collections::HashMap;
use std::io::Read;
use std::sync::{Mutex, PoisonError};

use ruzstd::decoding::StreamingDecoder;

use crate::runtime::backend::Properties;
use crate::{Device, Error, Kernel, Module, Result};

/// One file under `prebuilt/`.
struct Image {
    target: &'static str,
    /// Whether it is machine code that was assembled from another image's PTX.
    is_assembled: bool,
    module: &'static str,
    zstd: &'static [u8],
}

static IMAGES: &[Image] = include!(concat!(env!("OUT_DIR"), "/prebuilt.rs"));

/// The built-in modules of one device, by name. Each has its own lock, so that loading one holds up no other.
pub(crate) struct Prebuilt(HashMap<&'static str, (Images, Mutex<Option<Loaded>>)>);

/// A module for the device's target, and the same assembled for its processor, which a driver need not compile.
struct Images {
    portable: &'static Image,
    assembled: Option<&'static Image>,
}

struct Loaded {
    module: Module,
    kernels: HashMap<String, Kernel>,
}

impl Prebuilt {
    pub(crate) fn new(device: &Properties) -> Self {
        let of = |target, is_assembled| {
            IMAGES.iter().filter(move |image| (Some(image.target), image.is_assembled) == (target, is_assembled))
        };
        let module = |portable: &'static Image| {
            let assembled = of(device.assembled_for.as_deref(), true).find(|image| image.module == portable.module);
            (portable.module, (Images { portable, assembled }, Mutex::default()))
        };
        Self(of(Some(device.target.name()), false).map(module).collect())
    }

    /// Finds a kernel. A failure is not remembered, so the next call tries again.
    pub(crate) fn kernel(&self, device: &Device, module: &str, entry: &str) -> Result<Kernel> {
        let (images, slot) = self.0.get(module).ok_or_else(|| {
            let target = device.target();
            Error::invalid_module(format!("this build has no `{module}` for {target}: run `cargo xtask kernels`"))
        })?;
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        let loaded = match &mut *slot {
            Some(loaded) => loaded,
            None => slot.insert(Loaded { module: images.load(device)?, kernels: HashMap::new() }),
        };
        if let Some(kernel) = loaded.kernels.get(entry) {
            return Ok(kernel.clone());
        }
        // TEMPORARY, until the kernels are rebuilt: some symbols differ between the host and the images.
        let names = [
            format!("{entry}_wide"),
            entry.replace("top_k_", "top_k_long_"),
            entry.replace("_wide", "").replace("_long", ""),
        ];
        let kernel = names.iter().fold(loaded.module.kernel(entry), |found, name| {
            found.or_else(|error| match error {
                Error::NoKernel { .. } => loaded.module.kernel(name).map_err(|_| error),
                _ => Err(error),
            })
        })?;
        loaded.kernels.insert(entry.into(), kernel.clone());
        Ok(kernel)
    }
}

impl Images {
    /// Not every GPU takes the machine code of others of its generation.
    fn load(&self, device: &Device) -> Result<Module> {
        let load = |image: &Image| Module::load(device, &image.unpack()?);
        match self.assembled.map(load) {
            None | Some(Err(Error::InvalidModule { .. })) => load(self.portable),
            Some(result) => result,
        }
    }
}

impl Image {
    fn unpack(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut decoder = StreamingDecoder::new(self.zstd).map_err(Error::invalid_module)?;
        decoder.read_to_end(&mut bytes).map_err(Error::invalid_module)?;
        Ok(bytes)
    }
}
