//! The profiles that the environment names, one for each model of GPU.

use std::env;
use std::path::PathBuf;

use super::Profile;
use crate::{Device, Error, Result};

/// A list of files, separated as in `PATH`.
const VARIABLE: &str = "WAVEKIT_PROFILE";

/// Gives a device the first profile in the list that is for its model. Unless the list is empty, there must be one, and every
/// file in the list must be a valid profile.
pub(crate) fn apply_environment(device: Device) -> Result<Device> {
    let list = env::var_os(VARIABLE).unwrap_or_default();
    let read = |path: PathBuf| match Profile::read(&path) {
        Ok(profile) => Ok((path, profile)),
        Err(reason) => Err(Error::InvalidProfile { path, reason: format!("{reason} ({VARIABLE} names it)") }),
    };
    let paths = env::split_paths(&list).filter(|path| !path.as_os_str().is_empty());

    let mut foreign = None;
    for (path, profile) in paths.map(read).collect::<Result<Vec<_>>>()? {
        match profile.check_device(&device) {
            Ok(()) => return Ok(device.tuned(&profile, Some(&path))),
            Err(reason) => foreign = foreign.or(Some((path, reason))),
        }
    }
    match foreign {
        Some((path, reason)) => {
            let reason = format!("{reason}; unset {VARIABLE}, or add a profile for that device to it");
            Err(Error::InvalidProfile { path, reason })
        }
        None => Ok(device),
    }
}
