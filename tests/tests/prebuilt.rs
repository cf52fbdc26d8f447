//! The machine code of the built-in kernels.

use wavekit::Target;
use wavekit_emulator::CodeObject;
use wavekit_tests::{flaws, listing, prebuilt_images};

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

#[test]
fn the_sort_uses_dpp_and_workgroup_memory() {
    let (_, image) = prebuilt_images(Target::Gfx942).find(|(module, _)| module == "sort").unwrap();
    let code: Vec<_> = CodeObject::load(&image).unwrap().kernels().flat_map(|kernel| listing(&kernel)).collect();
    for wanted in ["quad_perm:", "row_mirror", "ds_read", "ds_write"] {
        assert!(code.iter().any(|text| text.contains(wanted)), "there is no `{wanted}`");
    }
}
