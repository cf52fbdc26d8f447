//! The wave and block library, compiled to machine code and checked against plain Rust.

mod block_memory;
mod block_scan;
mod lanes;
mod operators;
mod oracle;
mod refusals;
mod wave_scan;

use std::env;

use wavekit_tests::{Rig, on_each_device};

/// Runs `test` on each device, and with RDNA's waves of 64 too unless the devices were chosen.
fn everywhere(group: &'static str, test: impl Fn(&Rig) + Sync) {
    on_each_device(group, &test);
    if env::var_os("WAVEKIT_TEST_DEVICES").is_none() {
        test(&Rig::open_rdna_wave64(group));
    }
}
