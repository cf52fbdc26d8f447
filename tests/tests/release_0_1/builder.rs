//! `wavekit-builder`

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::path::PathBuf;
use std::str::FromStr;

use wavekit_builder::{Build, Embed, Error, Instruction, Result, Target, assemble, disassemble, rust_src};

implement!(Build, Embed, Instruction, Target: Clone + Debug + Send + Sync + Unpin + 'static);
implement!(Instruction: Eq);
implement!(Target: Copy + Eq + Hash + Display + FromStr<Err = Error>);
implement!(Error: std::error::Error + Send + Sync + 'static);

has_variants! { Error:
    UnknownTarget { text: String, expected: String },
    NoRustSrc { path: PathBuf },
    Program { program: String, output: String },
    Llvm { message: String },
    NoInstruction { kernel: String, instruction: String, target: Target },
    SharedMemory { kernel: String, bytes: u64, limit: u64 },
    Io { path: PathBuf, source: io::Error },
}
const NO_KERNEL: Error = Error::NoKernel;

fn builds<P: Into<PathBuf>, S: Into<String>>(path: fn() -> P, name: fn() -> S) -> Result<(PathBuf, Vec<u8>), Error> {
    let () = Embed::run(&Embed::new(path()).targets([Target::Gfx942]).targets(std::iter::empty()).feature(name()));
    let build: Build = Build::new(path(), Target::Sm80).feature(name()).cache(path());
    let () = Build::clippy(&build)?;
    Ok((rust_src()?, Build::run(&build)?))
}

#[test]
fn targets() -> Result<()> {
    const SHIPPED: &[Target] = Target::SHIPPED;
    assert_eq!(const { [Target::Sm80.name(), Target::Sm80.extension()] }, ["sm_80", "ptx"]);
    assert_eq!(Target::Gfx942.extension(), "hsaco");
    for (target, name) in [
        (Target::Gfx90a, "gfx90a"),
        (Target::Gfx942, "gfx942"),
        (Target::Gfx950, "gfx950"),
        (Target::Gfx10_3Generic, "gfx10-3-generic"),
        (Target::Gfx11Generic, "gfx11-generic"),
        (Target::Gfx12Generic, "gfx12-generic"),
        (Target::Sm80, "sm_80"),
    ] {
        assert!(SHIPPED.contains(&target) && name.parse::<Target>()? == target && target.to_string() == name);
    }
    for target in [Target::Gfx700, Target::Gfx10_3GenericWave64] {
        assert_eq!(target.name().parse::<Target>()?, target);
    }
    assert!(matches!("gfx1".parse::<Target>(), Err(Error::UnknownTarget { .. })));
    Ok(())
}

#[test]
fn assembly() -> Result<()> {
    assert!(Vec::<u8>::as_slice(&assemble(Target::Gfx942, "s_endpgm")?).starts_with(b"\x7fELF"));
    let listing: Vec<Instruction> = disassemble(Target::Gfx942, &0xbf81_0000u32.to_le_bytes())?;
    let Instruction { offset, size, text, .. } = listing[0].clone();
    assert_eq!((offset, size, text), (0usize, 4usize, String::from("s_endpgm")));
    Ok(())
}
