//! Finding ROCm on a Linux machine: HIP's library, and the kernel driver's device file.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use libloading::Library;
use libloading::os::unix;

use super::runtime::{bad_driver, unusable};
use crate::{Error, Result};

/// The names of the versions that are known to work, the newest first.
const SUPPORTED: &[&str] = &["libamdhip64.so.7", "libamdhip64.so.6"];
/// The name that any version may have, and that of ROCm 5, which is loaded only to report that it is too old.
const OTHERS: &[&str] = &["libamdhip64.so", "libamdhip64.so.5"];

/// Loads HIP's library. A copy that the process already has comes first, as two copies cannot share memory or streams.
pub(super) fn find_library() -> Result<Library> {
    let names = [SUPPORTED, OTHERS].concat();
    if let Some(library) = names.iter().find_map(|name| already_loaded(name.as_ref()).ok()) {
        return Ok(library);
    }
    let chosen = env::var_os("ROCM_PATH").filter(|root| !root.is_empty()).map(|root| Path::new(&root).join("lib"));
    // A name with no folder makes the loader search the library path.
    let usual = [vec![PathBuf::new()], library_folders("/opt/rocm".as_ref())].concat();
    // Distributions install ROCm 5 with other packages. Loading it takes tens of milliseconds, which only an AMD GPU repays.
    let others = if matches!(has_kernel_driver(), Ok(false)) { &OTHERS[..1] } else { OTHERS };
    [(chosen.as_slice(), &names[..]), (&usual, SUPPORTED), (&usual, others)]
        .into_iter()
        .find_map(|(folders, names)| load_first(folders, names))
        .unwrap_or_else(|| {
            let reason =
                "no libamdhip64 of ROCm 6 or later is in $ROCM_PATH/lib, on the library path or under /opt/rocm".into();
            Err(Error::NoDriver { api: "HIP", reason })
        })
}

/// The folders under `root` that ROCm installs its libraries to: the default version's, then others, the newest first.
fn library_folders(root: &Path) -> Vec<PathBuf> {
    let versioned = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let version: Option<Vec<u32>> = name.strip_prefix("core-")?.split('.').map(|part| part.parse().ok()).collect();
        Some((Reverse(version?), entry.path()))
    };
    let mut versions: Vec<_> = fs::read_dir(root).into_iter().flatten().flatten().filter_map(versioned).collect();
    versions.sort();
    let installs = [root.into(), root.join("core")].into_iter().chain(versions.into_iter().map(|(_, path)| path));
    installs.map(|install: PathBuf| install.join("lib")).collect()
}

/// The first of these libraries that loads, else the error of the first that exists, else `None`.
fn load_first(folders: &[PathBuf], names: &[&str]) -> Option<Result<Library>> {
    let mut broken = None;
    for path in folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))) {
        // SAFETY: by its name the library is HIP's, whose initialisers ask nothing of us.
        match unsafe { Library::new(&path) } {
            Ok(library) => return Some(Ok(library)),
            Err(error) if broken.is_none() && exists(&path) => broken = Some(Err(unusable(error))),
            Err(_) => {}
        }
    }
    broken
}

/// Whether there is a file for `path`, which may be a bare name. The loader's messages cannot tell us, as their wording
/// depends on the C library and on the user's language.
fn exists(path: &Path) -> bool {
    if path.parent() != Some("".as_ref()) {
        return path.exists();
    }
    // glibc searches for the file even when told not to load it, and gives no message at all if it finds one.
    matches!(already_loaded(path), Err(libloading::Error::DlOpenUnknown))
        || env::var_os("LD_LIBRARY_PATH").is_some_and(|list| env::split_paths(&list).any(|at| at.join(path).exists()))
}

fn already_loaded(name: &Path) -> Result<Library, libloading::Error> {
    // SAFETY: this loads nothing, so no initialiser runs.
    unsafe { unix::Library::open(Some(name), libc::RTLD_LAZY | libc::RTLD_NOLOAD) }.map(Library::from)
}

/// Whether AMD's kernel driver is running. HIP sees no GPU if the user may not open it, so that is an error here.
pub(super) fn has_kernel_driver() -> Result<bool> {
    can_open("/dev/kfd".as_ref())
}

fn can_open(device_file: &Path) -> Result<bool> {
    match File::options().read(true).write(true).open(device_file) {
        Ok(_) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(bad_driver(format!(
            "cannot open {}: {error}. Add this user to the `render` group (`video` on some systems), and log in again",
            device_file.display()
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versioned_installs_follow_the_default_one_newest_first() -> io::Result<()> {
        let root = tempfile::tempdir()?;
        for name in ["core-7.9", "core-7.14", "core-10.0", "core-dev", "extras-7.14"] {
            fs::create_dir(root.path().join(name))?;
        }
        let expected = ["lib", "core/lib", "core-10.0/lib", "core-7.14/lib", "core-7.9/lib"];
        assert_eq!(library_folders(root.path()), expected.map(|folder| root.path().join(folder)));
        Ok(())
    }

    #[test]
    fn a_missing_library_is_told_from_a_broken_one() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let load = || load_first(&[PathBuf::new(), folder.path().into()], &["libwavekit-absent.so"]);
        assert!(load().is_none());
        fs::write(folder.path().join("libwavekit-absent.so"), "no code")?;
        assert!(matches!(load(), Some(Err(Error::BadDriver { .. }))));
        Ok(())
    }

    #[test]
    fn a_device_file_that_will_not_open_names_the_group() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("kfd");
        assert!(matches!(can_open(&file), Ok(false)));
        fs::write(&file, "")?;
        assert!(matches!(can_open(&file), Ok(true)));
        // Permissions do not stop root, but nobody can open a folder for writing.
        assert!(can_open(folder.path()).is_err_and(|error| error.to_string().contains("`render` group")));
        Ok(())
    }
}
