//! The builder on crates that stand outside the workspace, as an author's does.

use std::fs;
use std::path::{Path, PathBuf};

use wavekit_builder::{Error, Target};
use wavekit_tests::{cached_build, flaws, root};

const FEATURES: &str = "abi_unadjusted, core_intrinsics, portable_simd, link_llvm_intrinsics";

const SORT: &str = "
    wavekit_kernels::kernel! {
        #[threads(64)]
        unsafe fn sort(keys: *mut [u32; 4], lanes: u32) {
            let keys = unsafe { &mut *keys.add(wavekit_kernels::block::thread() as usize) };
            wavekit_kernels::wave::sort(keys, lanes, wavekit_kernels::Ascending);
        }
    }";

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("builder").join(name)
}

/// Writes a crate that takes `wavekit-kernels` from the checkout at `wavekit`, and returns its folder.
fn write_crate(name: &str, wavekit: &Path, source: &str) -> PathBuf {
    let (folder, kernels) = (scratch(name), wavekit.join("kernels"));
    let manifest = format!(
        "package = {{ name = 'authored', edition = '2024' }}
        dependencies.wavekit-kernels.path = {kernels:?}
        [workspace]"
    );
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::write(
        folder.join("src/lib.rs"),
        format!("#![no_std]\n#![feature({FEATURES})] extern crate wavekit_kernels;\n{source}"),
    )
    .unwrap();
    folder
}

fn build(name: &str, source: &str) -> Result<Vec<u8>, Error> {
    cached_build(write_crate(name, root(), source), Target::Gfx942).run()
}

/// What the compiler said of a crate that it refused.
fn complaint(name: &str, source: &str) -> String {
    let error = build(name, source).unwrap_err();
    assert!(matches!(error, Error::Program { .. }), "{error}");
    error.to_string()
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        fs::read_dir(from)
            .unwrap()
            .map(Result::unwrap)
            .for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
    } else {
        fs::copy(from, to).unwrap();
    }
}

/// Copies the crates that kernels are built from to a new folder, and returns that.
fn checkout(name: &str) -> PathBuf {
    let folder = scratch(name);
    // An earlier run's copy may have files that have since been moved.
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    for part in ["Cargo.toml", "kernels", "shared"] {
        copy(&root().join(part), &folder.join(part));
    }
    folder
}

/// The copy of the crates has the same version and the same parameters as this one, but half as many items in a tile.
#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn a_fold_that_was_built_for_other_shapes_is_refused() -> wavekit::Result<()> {
    let other = checkout("other shapes");
    let path = other.join("shared/src/tuning/mod.rs");
    let shapes = fs::read_to_string(&path).unwrap();
    assert!(shapes.contains("..=4 => 32"));
    fs::write(path, shapes.replace("..=4 => 32", "..=4 => 16")).unwrap();
    let source = "wavekit_kernels::fold_kernel! { fn sum(u32) = wavekit_kernels::Sum; }";
    let image = cached_build(write_crate("fold", &other, source), Target::Gfx942).run().unwrap();

    let stream = wavekit::Device::open("emu:gfx942".parse()?)?.stream()?;
    let kernel = wavekit::Module::load(stream.device(), &image)?.kernel("sum")?;
    let (input, mut total) = (stream.upload(&[1u32; 10_000])?, stream.upload(&[7])?);
    // SAFETY: `fold_kernel!` declared the kernel, for this type.
    let error = unsafe { stream.reduce_with(&kernel, &input, &mut total) }.run().unwrap_err();
    assert!(matches!(error, wavekit::Error::IncompatibleKernel { .. }), "{error}");
    assert_eq!(stream.download(&total)?, [7]);
    Ok(())
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn builds_in_different_folders_give_the_same_bytes() {
    let elsewhere = checkout("another checkout");
    let folders = [write_crate("here", root(), SORT), write_crate("a good way off", &elsewhere, SORT)];
    for target in [Target::Gfx942, Target::Sm80] {
        let [first, second] = folders.each_ref().map(|folder| cached_build(folder, target).run().unwrap());
        assert!(first == second, "{target}:\n{}\n{}", first.escape_ascii(), second.escape_ascii());
    }
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn a_crate_without_a_kernel_is_refused() {
    let error = build("no kernel", "#[unsafe(no_mangle)] pub extern \"C\" fn helper() {}").unwrap_err();
    assert!(matches!(error, Error::NoKernel) && error.to_string().contains("kernel!"), "{error}");
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn a_compile_error_is_passed_on() {
    let complaint = complaint("wrong type", "pub const LANES: u32 = \"many\";");
    assert!(complaint.contains("mismatched types") && complaint.contains("src/lib.rs:3"), "{complaint}");
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn a_struct_by_value_is_refused() {
    let source = "
        #[repr(C)]
        struct Span(u32, u32);
        wavekit_kernels::kernel! { #[threads(64)] unsafe fn by_value(_span: Span) {} }";
    let complaint = complaint("struct", source);
    assert!(complaint.contains("a kernel cannot take `Span` by value"), "{complaint}");
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn the_check_of_machine_code_finds_each_flaw() {
    let source = "
        use wavekit_kernels::{block::{shared_memory, thread}, kernel};
        kernel! {
            #[threads(64)]
            unsafe fn indexed(rows: *mut [u32; 128]) {
                let mut row = unsafe { *rows };
                row[thread() as usize] = 0;
                unsafe { (*rows)[0] = row[row[1] as usize % 128] }
            }
        }
        kernel! {
            #[threads(64)]
            unsafe fn either(global: *mut u8) {
                unsafe { *(if thread() < 7 { global } else { shared_memory() }) = 1 }
            }
        }
        kernel! { #[threads(64)] unsafe fn called(to: *const fn()) { unsafe { (*to)() } } }";
    let image = build("flaws", source).unwrap();
    let flaws = flaws(&image);
    for (kernel, flaw) in [("indexed", "bytes of scratch"), ("either", "flat_store"), ("called", "a call")] {
        assert!(flaws.iter().any(|text| text.contains(kernel) && text.contains(flaw)), "{kernel}: {flaws:#?}");
    }
}

/// A crate with a harmless kernel, and one called `guilty` that replaces a float by `expression`.
fn crate_that_computes(name: &str, declarations: &str, expression: &str) -> PathBuf {
    let source = format!(
        "{declarations}
        wavekit_kernels::kernel! {{ #[threads(64)] unsafe fn blameless(x: *mut f32) {{ unsafe {{ *x += 1.0 }} }} }}
        wavekit_kernels::kernel! {{ #[threads(64)] unsafe fn guilty(x: *mut f32) {{ unsafe {{ *x = {expression} }} }} }}"
    );
    write_crate(name, root(), &source)
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn an_undefined_symbol_is_refused_for_both_vendors() {
    let declarations = "unsafe extern \"C\" { fn absent(x: f32) -> f32; static ABSENT: f32; }";
    for (expression, symbol) in [("absent(*x)", "absent"), ("ABSENT", "ABSENT")] {
        let folder = crate_that_computes("undefined", declarations, expression);
        for target in [Target::Gfx942, Target::Sm80] {
            let error = cached_build(&folder, target).run().unwrap_err();
            assert_eq!(error.to_string(), format!("`guilty` uses `{symbol}`, which nothing defines"));
        }
    }
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn the_remainder_of_a_vector_is_exact_in_ptx_too() {
    let expression = "(*x.cast::<core::simd::f32x4>() % *x.add(4).cast::<core::simd::f32x4>()).to_array().iter().sum()";
    let ptx = cached_build(crate_that_computes("vector", "", expression), Target::Sm80).run().unwrap();
    let ptx = String::from_utf8(ptx).unwrap();
    assert!(ptx.contains("rem.") && !ptx.contains("div.rn"), "{ptx}");
}

/// LLVM calls the first two errors fatal, and would end the process.
#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn an_operation_that_llvm_cannot_compile_is_named_with_its_kernel() {
    for (target, expression, operation) in [
        (Target::Sm80, "core::intrinsics::expf32(*x)", "fexp"),
        (Target::Gfx942, "core::intrinsics::sinf64((*x).into()) as f32", "f64 = fsin"),
        (Target::Gfx942, "core::intrinsics::logf64((*x).into()) as f32", "flog"),
    ] {
        let error = cached_build(crate_that_computes("unsupported", "", expression), target).run().unwrap_err();
        assert!(matches!(&error, Error::Unsupported { kernel, .. } if kernel == "guilty"), "{error}");
        assert!(error.to_string().contains(operation), "{error}");
    }
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn a_stamp_follows_its_own_kernels_and_nothing_else() {
    let stamps = |folder, declarations, expression| {
        let bitcode =
            cached_build(crate_that_computes(folder, declarations, expression), Target::Gfx942).bitcode().unwrap();
        [("blameless", Target::Gfx942), ("guilty", Target::Gfx942), ("guilty", Target::Gfx90a)]
            .map(|(kernel, target)| bitcode.only(&[kernel]).unwrap().prepare(target).unwrap().stamp().to_owned())
    };
    let original = stamps("stamp", "fn pick(x: f32) -> f32 { [1.0, 2.0][x as usize] }", "pick(*x)");
    let reworded =
        stamps("stamp elsewhere", "// A comment.\nfn choose(y: f32) -> f32 { [1.0, 2.0][y as usize] }", "choose(*x)");
    let changed = stamps("stamp", "fn pick(x: f32) -> f32 { [1.0, 3.0][x as usize] }", "pick(*x)");
    assert_eq!(original, reworded);
    assert_eq!(original[0], changed[0]);
    assert_ne!(original[1], changed[1]);
    assert_ne!(original[1], original[2]);
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn the_check_of_waits_passes_instructions_that_are_not_emulated() {
    let declarations = "unsafe extern \"unadjusted\" {
        #[link_name = \"llvm.amdgcn.s.memtime\"] fn clock() -> u64;
        #[link_name = \"llvm.amdgcn.cubeid\"] fn cube_face(x: f32, y: f32, z: f32) -> f32;
    }";
    let folder = crate_that_computes("not emulated", declarations, "cube_face(*x, clock() as f32, *x.add(1))");
    for target in [Target::Gfx942, Target::Gfx10_3GenericWave64, Target::Gfx700] {
        cached_build(&folder, target).run().unwrap();
    }
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn a_kernel_whose_waits_cannot_be_checked_is_refused() {
    // An export is for graphics, and is counted in a way that the check does not know.
    let declaration = "unsafe extern \"unadjusted\" {
        #[link_name = \"llvm.amdgcn.exp.f32\"]
        fn export(target: u32, channels: u32, r: f32, g: f32, b: f32, a: f32, done: bool, valid: bool);
    }";
    let folder = crate_that_computes("unchecked", declaration, "{ export(0, 15, *x, *x, *x, *x, true, true); 0.0 }");
    let error = cached_build(folder, Target::Gfx11Generic).run().map(drop).unwrap_err();
    assert!(matches!(error, Error::Unchecked { .. }) && error.to_string().contains("`guilty` at 0x"), "{error}");
}
