//! Running one test in a process of its own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

/// Runs `test` in a process of its own. It is given a folder in which `rocm/lib` is `$ROCM_PATH/lib` and `path` is on the
/// library path, both empty.
pub(crate) fn in_a_new_process(test: impl FnOnce(&Path) -> anyhow::Result<()>) -> anyhow::Result<()> {
    const FOLDER: &str = "WAVEKIT_TEST_FOLDER";

    if let Some(folder) = env::var_os(FOLDER) {
        return test(&PathBuf::from(folder));
    }
    let folder = tempfile::tempdir()?;
    let [rocm, path] = ["rocm", "path"].map(|name| folder.path().join(name));
    fs::create_dir_all(rocm.join("lib"))?;
    fs::create_dir(&path)?;
    let mut child = Command::new(env::current_exe()?);
    child.args(["--exact", thread::current().name().unwrap()]).env(FOLDER, folder.path());
    child.env("ROCM_PATH", rocm).env("LD_LIBRARY_PATH", path).env("CUDA_VISIBLE_DEVICES", "");
    let output = child.env_remove("WAVEKIT_HIP_LIBRARY").output()?;
    let printed = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && printed.contains("1 passed"), "{printed}");
    Ok(())
}
