//! The builder on crates that stand outside the workspace, as an author's does.

use std::fs;
use std::path::{Path, PathBuf};

use wavekit_builder::{Error, Target};
use wavekit_tests::{cached_build, flaws, root};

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
    fs::write(folder.join("src/lib.rs"), format!("#![no_std]\nextern crate wavekit_kernels;\n{source}")).unwrap();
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

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn builds_in_different_folders_give_the_same_bytes() {
    let elsewhere = scratch("another checkout");
    fs::create_dir_all(&elsewhere).unwrap();
    for part in ["Cargo.toml", "kernels", "shared"] {
        copy(&root().join(part), &elsewhere.join(part));
    }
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
