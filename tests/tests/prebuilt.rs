//! The machine code of the built-in kernels.

use std::collections::BTreeSet;
use std::path::PathBuf;

use wavekit::Target;
use wavekit_emulator::{CodeObject, verify};
use wavekit_tests::{flaws, listing, prebuilt_images, root};

#[test]
fn no_kernel_has_scratch_memory_flat_accesses_or_calls() {
    let mut found = Vec::new();
    for &target in Target::AMD {
        let images: Vec<_> = prebuilt_images(target).collect();
        assert!(!images.is_empty(), "{target} has no modules");
        for (module, image) in images {
            found.extend(flaws(&image).iter().map(|flaw| format!("{target}/{module}: {flaw}")));
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

/// The builder has checked their wait counters.
#[test]
fn no_path_has_a_hazard() {
    let mut found = Vec::new();
    for &target in Target::AMD {
        for (module, image) in prebuilt_images(target) {
            let violations = verify::hazards(&image).unwrap();
            found.extend(violations.iter().map(|violation| format!("{target}/{module}: {violation}")));
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn every_target_has_the_same_modules() {
    let names = |folder: &str, kind: &str| {
        let files = root().join("host/prebuilt").join(folder).read_dir().unwrap();
        let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
        names.filter_map(|name| Some(name.strip_suffix(&format!(".{kind}.zst"))?.to_owned())).collect::<BTreeSet<_>>()
    };
    let code_objects = Target::AMD.iter().map(|target| (target.name(), "hsaco"));
    for (folder, kind) in code_objects.chain([("sm_80", "cubin"), ("sm_90", "cubin")]) {
        assert_eq!(names(folder, kind), names("sm_80", "ptx"), "{folder}");
    }
}

#[test]
fn the_sort_uses_dpp_and_workgroup_memory() {
    let (_, image) = prebuilt_images(Target::Gfx942).find(|(module, _)| module == "sort").unwrap();
    let code: Vec<_> = CodeObject::load(&image).unwrap().kernels().flat_map(|kernel| listing(&kernel)).collect();
    for wanted in ["quad_perm:", "row_mirror", "ds_read", "ds_write"] {
        assert!(code.iter().any(|text| text.contains(wanted)), "there is no `{wanted}`");
    }
}

#[test]
fn all_modules_together_are_under_8_mb() {
    let entries = |folder: PathBuf| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let files = entries(root().join("host/prebuilt")).flat_map(entries);
    let bytes: u64 = files.map(|file| file.metadata().unwrap().len()).sum();
    assert!((1..8_000_000).contains(&bytes), "{bytes} bytes");
}
