//! The built-in kernels, each module unpacked and loaded when a device first needs it.

use std::collections::HashMap;
use std::io::Read;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use ruzstd::decoding::StreamingDecoder;
use wavekit_shared::bundle::Bundle;

use crate::runtime::backend::Properties;
use crate::{Device, Error, Kernel, Module, Result};

/// The data crates that the features call for.
static BUNDLES: &[&[Bundle]] = &[
    #[cfg(any(feature = "hip", feature = "emulator"))]
    wavekit_images_amd::BUNDLES,
    #[cfg(feature = "cuda")]
    wavekit_images_nvidia::BUNDLES,
];

/// One image, and where it lies in its bundle.
struct Image {
    bundle: &'static Bundle,
    range: Range<usize>,
}

/// The built-in modules of one device, by name. Each has its own lock, so that loading one holds up no other.
pub(crate) struct Prebuilt(HashMap<&'static str, (Images, Mutex<Option<Loaded>>)>);

/// A module for the device's target, and the same assembled for its processor, which a driver need not compile.
struct Images {
    portable: Image,
    assembled: Option<Image>,
}

struct Loaded {
    module: Module,
    kernels: HashMap<String, Kernel>,
}

impl Prebuilt {
    pub(crate) fn new(device: &Properties) -> Self {
        let module = |portable: Image| {
            let name = portable.bundle.module;
            let processor = device.assembled_for.as_deref();
            let assembled =
                processor.and_then(|processor| Image::all(processor, true).find(|image| image.bundle.module == name));
            (name, (Images { portable, assembled }, Mutex::default()))
        };
        Self(Image::all(device.target.name(), false).map(module).collect())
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
        let kernel = loaded.module.kernel(entry)?;
        loaded.kernels.insert(entry.into(), kernel.clone());
        Ok(kernel)
    }
}

impl Images {
    /// Not every GPU takes the machine code of others of its generation.
    fn load(&self, device: &Device) -> Result<Module> {
        let load = |image: &Image| Module::load(device, &image.unpack()?);
        match self.assembled.as_ref().map(load) {
            None | Some(Err(Error::InvalidModule { .. })) => load(&self.portable),
            Some(result) => result,
        }
    }
}

impl Image {
    /// The images for a target, or else the machine code that was assembled from PTX for a processor.
    fn all(target: &str, is_assembled: bool) -> impl Iterator<Item = Self> {
        BUNDLES.iter().copied().flatten().filter_map(move |bundle| {
            let (_, range) = bundle
                .contents()
                .find(|(image, _)| image.target == target && (image.format == "cubin") == is_assembled)?;
            Some(Self { bundle, range })
        })
    }

    fn unpack(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.range.end];
        let mut decoder = StreamingDecoder::new(self.bundle.frame).map_err(Error::invalid_module)?;
        decoder.read_exact(&mut bytes).map_err(Error::invalid_module)?;
        Ok(bytes.split_off(self.range.start))
    }
}
