//! What HIP and CUDA have in common.

use std::error::Error as _;
use std::ffi::CStr;
use std::time::Duration;

use object::LittleEndian as LE;
use object::elf::{FileHeader64, Machine};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader};

use crate::{Error, Result};

/// Checks that `image` is an ELF file for `machine`, of the `kind` that messages name, with nothing cut off.
///
/// A driver is not told the image's length: it believes the headers, and would read past the end of a short one.
pub(super) fn check_image(image: &[u8], machine: Machine, kind: &str) -> Result<()> {
    let header = FileHeader64::<LE>::parse(image).ok().filter(|header| header.e_machine(LE) == machine);
    let header = header.ok_or_else(|| Error::invalid_module(format_args!("it is not an {kind}")))?;

    let segments = header.program_headers(LE, image);
    let sections = header.section_headers(LE, image);
    let whole = segments.is_ok_and(|all| all.iter().all(|segment| segment.data(LE, image).is_ok()))
        && sections.is_ok_and(|all| all.iter().all(|section| section.data(LE, image).is_ok()));
    if whole { Ok(()) } else { Err(Error::invalid_module(format_args!("it is not a whole {kind}"))) }
}

/// The dynamic loader's own words, which name the file or symbol.
pub(super) fn cause(error: &libloading::Error) -> String {
    error.source().map_or_else(|| error.to_string(), ToString::to_string)
}

/// Converts a driver's measure of the time between two events.
pub(super) fn duration_from_millis(millis: f32) -> Duration {
    Duration::try_from_secs_f64(f64::from(millis) / 1e3).unwrap_or_default()
}

/// The text in a C character array, up to its first NUL.
pub(super) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(CStr::from_bytes_until_nul(bytes).map_or(bytes, CStr::to_bytes)).into_owned()
}
