//! The built-in kernels, each module unpacked and loaded when a device first needs it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::Read;
use std::sync::{PoisonError, RwLock};

use ruzstd::decoding::StreamingDecoder;

use crate::{Device, Error, Kernel, Module, Result, Target};

/// One file under `prebuilt/`.
struct Image {
    target: &'static str,
    module: &'static str,
    zstd: &'static [u8],
}

static IMAGES: &[Image] = include!(concat!(env!("OUT_DIR"), "/prebuilt.rs"));

/// The built-in modules that one device has loaded, by name.
#[derive(Default)]
pub(crate) struct Prebuilt(RwLock<HashMap<String, Loaded>>);

struct Loaded {
    module: Module,
    kernels: HashMap<String, Kernel>,
}

impl Prebuilt {
    /// Finds a kernel. A failure is not remembered, so the next call tries again.
    pub(crate) fn kernel(&self, device: &Device, module: &str, entry: &str) -> Result<Kernel> {
        let modules = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(kernel) = modules.get(module).and_then(|loaded| loaded.kernels.get(entry)) {
            return Ok(kernel.clone());
        }
        drop(modules);

        let mut modules = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let loaded = match modules.entry(module.into()) {
            Entry::Occupied(slot) => slot.into_mut(),
            Entry::Vacant(slot) => {
                let module = Module::load(device, &unpack(device.target(), module)?)?;
                slot.insert(Loaded { module, kernels: HashMap::new() })
            }
        };
        let kernel = loaded.module.kernel(entry)?;
        loaded.kernels.insert(entry.into(), kernel.clone());
        Ok(kernel)
    }
}

fn unpack(target: Target, module: &str) -> Result<Vec<u8>> {
    let image =
        IMAGES.iter().find(|image| image.target == target.name() && image.module == module).ok_or_else(|| {
            Error::invalid_module(format!("this build has no `{module}` for {target}: run `cargo xtask kernels`"))
        })?;
    let mut bytes = Vec::new();
    let mut decoder = StreamingDecoder::new(image.zstd).map_err(Error::invalid_module)?;
    decoder.read_to_end(&mut bytes).map_err(Error::invalid_module)?;
    Ok(bytes)
}
