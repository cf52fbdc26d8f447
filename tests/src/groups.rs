//! Building the groups of kernels in `tests/device`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::{env, fs};

use wavekit_builder::{Build, Target};

use crate::flaws;

/// The root of the workspace.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A build that shares its compiled `core` with every other in the workspace.
pub fn cached_build(folder: impl Into<PathBuf>, target: Target) -> Build {
    Build::new(folder, target).cache(root().join("target/device"))
}

/// The name of a group's module in the folder that `WAVEKIT_TEST_IMAGES` names.
pub fn image_name(group: &str, target: Target) -> String {
    format!("{group}.{target}.{}", target.extension())
}

/// The module of one feature of `tests/device`. A process builds it once, and panics if it has any [`flaws`].
///
/// If `WAVEKIT_TEST_IMAGES` names a folder that the `test-images` program filled, it is read from there.
pub fn group_image(group: &'static str, target: Target) -> Vec<u8> {
    type Slot = Arc<OnceLock<Result<Vec<u8>, String>>>;
    static IMAGES: LazyLock<Mutex<HashMap<(&str, Target), Slot>>> = LazyLock::new(Mutex::default);

    let slot = Arc::clone(IMAGES.lock().unwrap().entry((group, target)).or_default());
    let image = slot.get_or_init(|| obtain(group, target).and_then(|image| check(image, target)));
    image.clone().unwrap_or_else(|error| panic!("`{group}` for {target}: {error}"))
}

fn obtain(group: &str, target: Target) -> Result<Vec<u8>, String> {
    match env::var_os("WAVEKIT_TEST_IMAGES") {
        Some(folder) => fs::read(Path::new(&folder).join(image_name(group, target))).map_err(|error| error.to_string()),
        None => {
            cached_build(root().join("tests/device"), target).feature(group).run().map_err(|error| error.to_string())
        }
    }
}

fn check(image: Vec<u8>, target: Target) -> Result<Vec<u8>, String> {
    // PTX is not yet machine code, and GFX7 has only `flat_*` for global memory.
    let flaws = if matches!(target, Target::Sm80 | Target::Gfx700) { Vec::new() } else { flaws(&image) };
    if flaws.is_empty() { Ok(image) } else { Err(flaws.join("\n")) }
}
