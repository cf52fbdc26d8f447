//! Checking a code object before HIP sees it.

use object::LittleEndian as LE;
use object::elf::{EM_AMDGPU, FileHeader64};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader};

use crate::{Error, Result};

/// Checks that `image` is an AMDGPU ELF file with nothing cut off.
///
/// HIP is not told the image's length: it believes the headers, and would read past the end of a short one.
pub(super) fn check(image: &[u8]) -> Result<()> {
    let invalid = |what: &str| Error::invalid_module(format_args!("it is not {what} AMDGPU code object"));
    let header = FileHeader64::<LE>::parse(image).ok().filter(|header| header.e_machine(LE) == EM_AMDGPU);
    let header = header.ok_or_else(|| invalid("an"))?;

    let segments = header.program_headers(LE, image);
    let sections = header.section_headers(LE, image);
    let whole = segments.is_ok_and(|all| all.iter().all(|segment| segment.data(LE, image).is_ok()))
        && sections.is_ok_and(|all| all.iter().all(|section| section.data(LE, image).is_ok()));
    if whole { Ok(()) } else { Err(invalid("a whole")) }
}
