//! Where a run and the search of all paths differ, and how the checks are turned off.

use wavekit_emulator::{FaultKind, Launch, Schedule};
use wavekit_tests::assembly::Gpu;

use super::planted::{Bug, GFX11, Planted};

#[test]
fn a_bug_on_a_path_that_no_wave_takes_is_not_a_fault() {
    let body = "early: ds_swizzle_b32 v1, v0\ns_cmp_eq_u32 s2, 3\ns_cbranch_scc1 late\nDS(0)\nlate: v_mov_b32 v2, v1";
    let planted = Planted::new(Gpu::GFX942, body);
    planted.assert_paths_show(&planted.missing_waits(), Some(Bug::Load));
    for schedule in [Schedule::Parallel, Schedule::Hostile { seed: 1, resident: 1 }] {
        let blocks = |count| Launch::new([count, 1, 1], [64, 1, 1]).schedule(schedule);
        assert!(planted.fault(&blocks(3)).is_none());
        let fault = planted.fault(&blocks(5)).unwrap();
        assert_eq!((fault.address, fault.block), (planted.address("late"), [3, 0, 0]));
    }
}

#[test]
fn a_wave_does_not_inherit_what_another_left_in_flight() {
    let body = "v_mov_b32 v1, 0\nds_swizzle_b32 v1, v0\ns_cmp_eq_u32 s2, 99\ns_cbranch_scc0 1f\nv_mov_b32 v2, v1\n1:";
    assert!(Planted::new(Gpu::GFX942, body).fault(&Launch::new([40, 1, 1], [128, 1, 1])).is_none());
}

#[test]
fn a_run_sees_which_register_an_index_picks() {
    let cases = [
        (Gpu::GFX942, "s_set_gpr_idx_on INDEX, gpr_idx(SRC0)\nlate: v_mov_b32 v2, v4\ns_set_gpr_idx_off"),
        (GFX11, "s_mov_b32 m0, INDEX\nlate: v_movrels_b32 v2, v4"),
    ];
    for (gpu, read) in cases {
        let planted =
            |index| Planted::new(gpu, &format!("early: ds_swizzle_b32 v7, v0\n{}", read.replace("INDEX", index)));
        planted("2").assert_run_shows(true, None);
        planted("3").assert_run_shows(true, Some(Bug::Load));
    }
}

#[test]
fn a_run_follows_a_computed_jump() {
    let body = "s_getpc_b64 s[8:9]\n1: s_add_u32 s10, s8, late - 1b\ns_addc_u32 s11, s9, 0
        early: ds_swizzle_b32 v1, v0\ns_setpc_b64 s[10:11]\nlate: v_mov_b32 v2, v1";
    Planted::new(Gpu::GFX942, body).assert_run_shows(true, Some(Bug::Load));
}

#[test]
fn each_check_can_be_turned_off() {
    let body = "ds_swizzle_b32 v1, v0\nearly: v_mov_b32 v2, v1\nlate: v_mov_b32_dpp v3, v2 row_shr:1";
    let (planted, launch) = (Planted::new(Gpu::GFX942, body), Launch::new([1, 1, 1], [64, 1, 1]));
    assert!(matches!(planted.fault(&launch.check_hazards(false)).unwrap().kind, FaultKind::LoadInFlight { .. }));
    assert_eq!(
        planted.fault(&launch.check_waits(false)).unwrap().to_string(),
        format!(
            "hazard with the instruction at {:#x}, which needs 2 wait states in between: kernel `test0` at {:#x} \
            `v_mov_b32_dpp v3, v2 row_shr:1 row_mask:0xf bank_mask:0xf`, block (0, 0, 0), wave 0",
            planted.address("early"),
            planted.address("late"),
        )
    );
    assert!(planted.fault(&launch.check_waits(false).check_hazards(false)).is_none());
}
