//! A toolchain without `rust-src`. This changes the environment, so it is the only test of its program.

#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use wavekit_builder::{Build, Error, Target};

#[test]
fn the_error_says_how_to_install_it() {
    let sysroot = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let rustc = sysroot.path().join("rustc");
    fs::write(&rustc, "#!/bin/sh\ndirname \"$0\"\n").unwrap();
    fs::set_permissions(&rustc, Permissions::from_mode(0o755)).unwrap();
    // SAFETY: no other thread reads the environment.
    unsafe { std::env::set_var("RUSTC", rustc) };

    let error = Build::new(sysroot.path(), Target::Gfx942).cache(sysroot.path()).run().unwrap_err();
    assert!(matches!(&error, Error::NoRustSrc { path, .. } if path.starts_with(&sysroot)), "{error}");
    assert!(error.to_string().contains("rustup component add rust-src"), "{error}");
}
