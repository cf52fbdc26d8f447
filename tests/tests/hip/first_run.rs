//! What happens once in a process: finding HIP's library, and the choice of a GPU for `wavekit::sort`.

#![cfg(target_os = "linux")]

use std::os::unix::fs::symlink;
use std::{fs, mem};

use half::f16;
use wavekit::{Device, DeviceSpec, Error, Key, Result};
use wavekit_test_hip::{Session, library_path};

use crate::process::in_a_new_process;

fn open() -> Result<Device> {
    Device::open(DeviceSpec::Hip(0))
}

#[test]
fn the_hip_that_the_process_has_loaded_wins() -> anyhow::Result<()> {
    in_a_new_process(|folder| {
        let hip = Session::new(&["gfx1100"]);
        hip.unset_library();
        symlink(library_path(), folder.join("path/libamdhip64.so.6"))?;
        // A copy has a state of its own, with one gfx942.
        fs::copy(library_path(), folder.join("rocm/lib/libamdhip64.so.7"))?;
        assert_eq!(open()?.target(), wavekit::Target::Gfx11Generic);
        Ok(())
    })
}

#[test]
fn rocm_5_is_too_old_rather_than_missing() -> anyhow::Result<()> {
    in_a_new_process(|folder| {
        let hip = Session::new(&["gfx90a"]);
        hip.unset_library();
        hip.set_version([5, 7, 31_921]);
        symlink(library_path(), folder.join("rocm/lib/libamdhip64.so.5"))?;
        assert!(matches!(open(), Err(Error::OldDriver { .. })), "{:?}", open());
        Ok(())
    })
}

#[test]
fn a_hip_that_lacks_a_dependency_is_broken_rather_than_missing() -> anyhow::Result<()> {
    in_a_new_process(|folder| {
        let mut library = fs::read(library_path())?;
        let at = library.windows(9).position(|name| name == b"libc.so.6").unwrap();
        library[at..][..9].copy_from_slice(b"libX.so.6");
        fs::write(folder.join("rocm/lib/libamdhip64.so.7"), library)?;
        let error = Device::auto().unwrap_err();
        assert!(matches!(error, Error::BadDriver { .. }) && error.to_string().contains("libX.so.6"), "{error}");
        Ok(())
    })
}

/// Sorts `len` keys of random bits among the `special` ones, and checks their order and that no bit is lost.
fn sort_and_check<K: Key>(len: usize, special: &[K], value: fn(K) -> f64) -> Result<()> {
    let mut keys = vec![K::zeroed(); len];
    fastrand::Rng::with_seed(len as u64).fill(bytemuck::cast_slice_mut(&mut keys));
    keys.iter_mut().step_by(3).zip(special.iter().cycle()).for_each(|(key, special)| *key = *special);
    let bits = |keys: &[K]| {
        let mut bits: Vec<_> = keys.iter().map(|key| bytemuck::bytes_of(key).to_vec()).collect();
        bits.sort();
        bits
    };
    let before = bits(&keys);
    wavekit::sort(&mut keys)?;
    assert!(keys.iter().map(|&key| value(key)).is_sorted_by(|a, b| a <= b || b.is_nan()), "{len} keys");
    assert!(bits(&keys) == before, "{len} keys");
    Ok(())
}

const SPECIAL: [f32; 6] = [f32::NAN, 0.0, -f32::NAN, f32::INFINITY, -0.0, f32::NEG_INFINITY];

#[test]
fn a_host_slice_goes_to_the_gpu_only_if_it_is_long() -> anyhow::Result<()> {
    in_a_new_process(|_| {
        let hip = Session::new(&["gfx942"]);
        for len in [0, 1, 33, 9_999] {
            sort_and_check(len, &SPECIAL, f64::from)?;
            sort_and_check(len, &SPECIAL.map(f16::from_f32), f64::from)?;
            sort_and_check(len, &[i32::MIN, i32::MAX], f64::from)?;
        }
        assert_eq!(hip.take_calls(), [""; 0]);

        // A GPU that cannot be used is reported, and is tried again.
        hip.set_version([6, 0, 0]);
        assert!(matches!(wavekit::sort(&mut [0; 10_000]), Err(Error::OldDriver { .. })));
        hip.set_version([6, 3, 42_134]);
        sort_and_check(10_000, &SPECIAL, f64::from)?;
        assert!(hip.take_calls().contains(&"hipModuleLaunchKernel"));
        assert_eq!(hip.take_misuses(), [""; 0]);
        // The device stays open, which the session would take for a leak.
        mem::forget(hip);
        Ok(())
    })
}

#[test]
fn without_a_gpu_a_host_slice_is_sorted_by_the_standard_library() -> anyhow::Result<()> {
    in_a_new_process(|_| {
        let hip = Session::new(&[]);
        sort_and_check(10_001, &SPECIAL, f64::from)?;
        // The emulator would have started threads to run its blocks. The harness has one or two.
        assert!(fs::read_dir("/proc/self/task")?.count() <= 2);

        hip.take_calls();
        sort_and_check(10_000, &[u8::MAX], f64::from)?;
        assert_eq!(hip.take_calls(), [""; 0], "it looked for a GPU again");
        Ok(())
    })
}
