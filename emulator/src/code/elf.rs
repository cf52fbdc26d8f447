//! Reads and relocates a linked ELF file.

use std::collections::HashMap;
use std::ops::Range;

use object::elf::{EM_AMDGPU, ET_DYN};
use object::read::elf::{ElfFile64, FileHeader, ProgramHeader};
use object::{LittleEndian as Le, Object, ObjectSection, ObjectSegment, ObjectSymbol};
use object::{RelocationFlags, RelocationTarget, SymbolKind};

use super::metadata::Metadata;
use crate::memory::Region;

const NT_AMDGPU_METADATA: u32 = 32;
const R_AMDGPU_ABS64: u32 = 3;
const R_AMDGPU_RELATIVE64: u32 = 13;

/// Far above any real code object, and low enough that a corrupt header cannot exhaust the host.
const MAX_IMAGE_BYTES: u64 = 1 << 30;

type File<'a> = ElfFile64<'a, Le>;
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A code object in memory. Addresses are the file's, which are offsets into `region`.
pub(super) struct Elf<'a> {
    pub(super) region: Region,
    pub(super) metadata: Metadata,
    pub(super) symbols: HashMap<&'a str, u64>,
    /// In order of address.
    pub(super) functions: Vec<Range<u64>>,
}

impl<'a> Elf<'a> {
    pub(super) fn load(bytes: &'a [u8]) -> Result<Self> {
        let file = File::parse(bytes)?;
        if file.elf_header().e_machine(Le) != EM_AMDGPU {
            return Err("the ELF file is not for AMDGPU".into());
        }
        if file.elf_header().e_type(Le) != ET_DYN {
            return Err("the ELF file is not linked as a shared object".into());
        }
        let region = map(&file)?;
        relocate(&file, &region)?;
        let symbols = file.dynamic_symbols().filter_map(|symbol| Some((symbol.name().ok()?, symbol.address())));
        Ok(Self {
            metadata: metadata(&file)?,
            symbols: symbols.collect(),
            functions: functions(&file, &region)?,
            region,
        })
    }
}

fn map(file: &File<'_>) -> Result<Region> {
    let size = file.segments().map(|segment| segment.address().saturating_add(segment.size())).max().unwrap_or(0);
    let region = (size <= MAX_IMAGE_BYTES).then(|| Region::new(size as usize)).flatten();
    let region = region.ok_or("the segments are too large")?;
    for segment in file.segments() {
        let mut contents = segment.data()?.to_vec();
        contents.resize(segment.size() as usize, 0);
        region.write(segment.address() as usize, &contents);
    }
    Ok(region)
}

fn relocate(file: &File<'_>, region: &Region) -> Result<()> {
    for (address, relocation) in file.dynamic_relocations().into_iter().flatten() {
        let target = match (relocation.flags(), relocation.target()) {
            (RelocationFlags::Elf { r_type }, _) if r_type.0 == R_AMDGPU_RELATIVE64 => 0,
            (RelocationFlags::Elf { r_type }, RelocationTarget::Symbol(index)) if r_type.0 == R_AMDGPU_ABS64 => {
                let symbol = file.dynamic_symbols().find(|symbol| symbol.index() == index).ok_or("no such symbol")?;
                if symbol.is_undefined() {
                    return Err(format!("undefined symbol `{}`", symbol.name()?).into());
                }
                symbol.address()
            }
            (flags, _) => return Err(format!("unsupported relocation {flags:?}").into()),
        };
        let offset = region.offset(region.base().wrapping_add(address), 8).ok_or("a relocation is out of bounds")?;
        let value = region.base().wrapping_add(target).wrapping_add_signed(relocation.addend());
        region.write(offset, &value.to_le_bytes());
    }
    Ok(())
}

fn metadata(file: &File<'_>) -> Result<Metadata> {
    for header in file.elf_program_headers() {
        for note in header.notes(Le, file.data())?.into_iter().flatten() {
            let note = note?;
            if note.name() == b"AMDGPU" && note.n_type(Le).0 == NT_AMDGPU_METADATA {
                return rmp_serde::from_slice(note.desc()).map_err(|error| format!("bad metadata: {error}").into());
            }
        }
    }
    Err("there is no metadata note".into())
}

/// The extents of the functions. One without a size, as in handwritten assembly, runs to the end of its section.
fn functions(file: &File<'_>, region: &Region) -> Result<Vec<Range<u64>>> {
    let mut functions = Vec::new();
    for symbol in file.symbols().chain(file.dynamic_symbols()).filter(|symbol| symbol.kind() == SymbolKind::Text) {
        let Some(index) = symbol.section_index() else { continue };
        let section = file.section_by_index(index)?;
        let end = match symbol.size() {
            0 => section.address().saturating_add(section.size()),
            size => symbol.address().saturating_add(size),
        };
        if symbol.address() > end || end > region.len() as u64 {
            return Err("a function is out of bounds".into());
        }
        functions.push(symbol.address()..end);
    }
    functions.sort_by_key(|function| function.start);
    functions.dedup_by_key(|function| function.start);
    Ok(functions)
}
