//! A build from within a build script. This changes the environment, so it is the only test of its program.

use std::path::Path;
use std::{env, fs};

use wavekit_builder::{Build, Error, Target};

/// What cargo tells a build script about the host. `compiler_builtins` reads such variables to choose its code, and on
/// nightly it chose the host's `f128` functions for the GPU.
const OUTER: [&str; 3] = ["CARGO_CFG_TARGET_HAS_RELIABLE_F128", "CARGO_FEATURE_OF_THE_HOST", "DEP_HOST_INCLUDE"];

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn the_kernels_build_script_does_not_see_the_hosts_variables() {
    for name in OUTER {
        // SAFETY: no other thread reads the environment.
        unsafe { env::set_var(name, "1") };
    }
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let script = format!(
        r#"fn main() {{
            let leaked: Vec<_> = {OUTER:?}.into_iter().filter(|name| std::env::var_os(name).is_some()).collect();
            println!("cargo::error=built for {{}}, leaked {{leaked:?}}", std::env::var("CARGO_CFG_TARGET_ARCH").unwrap());
        }}"#
    );
    let manifest = "package = { name = 'scripted', edition = '2024' }\nlib.path = 'lib.rs'\n[workspace]";
    for (name, text) in [("Cargo.toml", manifest), ("lib.rs", "#![no_std]"), ("build.rs", &script)] {
        fs::write(folder.path().join(name), text).unwrap();
    }

    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("device");
    let error = Build::new(folder.path(), Target::Gfx942).cache(cache).run().unwrap_err();
    assert!(
        matches!(&error, Error::Program { output, .. } if output.contains("built for amdgpu, leaked []")),
        "{error}"
    );
}
