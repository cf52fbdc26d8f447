//! Building the groups of kernels in `tests/device`.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::{env, fs};

use wavekit_builder::{Bitcode, Build, Target};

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
    static IMAGES: Memo<(&str, Target), Vec<u8>> = LazyLock::new(Mutex::default);

    let image = once(&IMAGES, (group, target), || obtain(group, target).and_then(|image| check(image, target)));
    image.unwrap_or_else(|error| panic!("`{group}` for {target}: {error}"))
}

fn obtain(group: &'static str, target: Target) -> Result<Vec<u8>, String> {
    static BITCODE: Memo<(&str, &str), Bitcode> = LazyLock::new(Mutex::default);

    if let Some(folder) = env::var_os("WAVEKIT_TEST_IMAGES") {
        return fs::read(Path::new(&folder).join(image_name(group, target))).map_err(|error| error.to_string());
    }
    let build = cached_build(root().join("tests/device"), target).feature(group);
    let bitcode = once(&BITCODE, (group, target.family()), || build.bitcode().map_err(|error| error.to_string()))?;
    bitcode.prepare(target).and_then(|unit| unit.image()).map_err(|error| error.to_string())
}

type Memo<K, V> = LazyLock<Mutex<HashMap<K, Arc<OnceLock<Result<V, String>>>>>>;

/// Makes the value for a key the first time that any thread asks for it, without holding up other keys.
fn once<K: Eq + Hash, V: Clone>(
    memo: &Memo<K, V>,
    key: K,
    make: impl FnOnce() -> Result<V, String>,
) -> Result<V, String> {
    let slot = Arc::clone(memo.lock().unwrap().entry(key).or_default());
    slot.get_or_init(make).clone()
}

fn check(image: Vec<u8>, target: Target) -> Result<Vec<u8>, String> {
    // PTX is not yet machine code, and GFX7 has only `flat_*` for global memory.
    let flaws = if matches!(target, Target::Sm80 | Target::Gfx700) { Vec::new() } else { flaws(&image) };
    if flaws.is_empty() { Ok(image) } else { Err(flaws.join("\n")) }
}
