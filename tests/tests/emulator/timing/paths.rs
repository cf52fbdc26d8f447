//! Bugs that are on only some of a kernel's paths.

use wavekit_emulator::FaultKind;
use wavekit_tests::assembly::Gpu;

use super::planted::{Bug, Cases, Checks, GFX12, Planted};

const LOAD: &str = "early: ds_swizzle_b32 v1, v0";
const USE: &str = "late: v_add_f32 v2, v1, v0";

/// Goes back to the label `1` once, in the first block.
const REPEAT: &str = "s_add_u32 s2, s2, 1\ns_cmp_eq_u32 s2, 1\ns_cbranch_scc1 1b";

/// Puts the address of a label in `s[8:9]`, as LLVM does for a long branch or a call.
fn address_of(label: &str) -> String {
    format!("s_getpc_b64 s[8:9]\n9: s_add_u32 s8, s8, ({label}-9b)&0xffffffff\ns_addc_u32 s9, s9, ({label}-9b)>>32")
}

fn use_needs_a_wait(cases: &mut Cases, gpu: Gpu, body: &str) {
    cases.needs(gpu, body, &["", "DS(0)"], Bug::Load);
}

#[test]
fn a_load_that_is_in_flight_only_on_a_back_edge() {
    let body = format!("1: {USE}\n{LOAD}\nWAIT\n{REPEAT}");
    Cases::check(Checks::Waits, |cases| Gpu::all().for_each(|gpu| use_needs_a_wait(cases, gpu, &body)));
}

/// LLVM 22 leaves out this wait.
#[test]
fn lds_that_is_in_flight_at_the_barrier_at_the_head_of_a_loop() {
    Cases::check(Checks::Waits, |cases| {
        for gpu in Gpu::all() {
            let exchange = "ds_write_b32 v10, v0\nBARRIER\nearly: ds_read_b32 v1, v10";
            let body = format!("1: WAIT\nlate: {}\n{exchange}\n{REPEAT}", gpu.bare_barrier());
            cases.needs(gpu, &body, &["", "DS(0)"], Bug::Lds);
        }
    });
}

#[test]
fn the_path_with_the_fewest_later_requests_decides() {
    let next = "ds_swizzle_b32 v3, v0";
    let body = format!("{LOAD}\n{next}\ns_cmp_eq_u32 s2, 0\ns_cbranch_scc1 1f\n{next}\n1: WAIT\n{USE}");
    Cases::check(Checks::Waits, |cases| cases.needs(Gpu::GFX942, &body, &["DS(2)", "DS(1)"], Bug::Load));
}

#[test]
fn a_long_branch_is_followed() {
    let jump = |label| format!("{}\ns_setpc_b64 s[8:9]", address_of(label));
    let forwards = format!("{LOAD}\n{}\nDS(0)\n2: WAIT\n{USE}", jump("2f"));
    let backwards = format!("s_branch 1f\n2: WAIT\n{USE}\ns_endpgm\n1: {LOAD}\n{}", jump("2b"));
    Cases::check(Checks::Waits, |cases| {
        for gpu in [Gpu::GFX942, GFX12] {
            use_needs_a_wait(cases, gpu, &forwards);
            use_needs_a_wait(cases, gpu, &backwards);
        }
    });
}

/// A call to the code at the label `2`, whose address `pointer` finds.
fn call(pointer: &str, [before, inside, after]: [&str; 3]) -> String {
    format!("{before}\n{pointer}\ns_swappc_b64 s[30:31], s[8:9]\n{after}\ns_endpgm\n2: {inside}\ns_setpc_b64 s[30:31]")
}

#[test]
fn a_call_and_its_return_are_followed() {
    let (waits_and_uses, loads_and_waits) = (format!("WAIT\n{USE}"), format!("{LOAD}\nWAIT"));
    Cases::check(Checks::Waits, |cases| {
        for parts in [[LOAD, &waits_and_uses, ""], [LOAD, "WAIT", USE], ["", &loads_and_waits, USE]] {
            use_needs_a_wait(cases, Gpu::GFX942, &call(&address_of("2f"), parts));
        }
    });
}

#[test]
fn a_call_through_a_pointer_may_reach_any_function() {
    // The branch hides where the pointer comes from.
    let pointer = format!("{}\ns_branch 0", address_of("callee"));
    let body = call(&pointer, [LOAD, ".type callee, @function\ncallee: WAIT", USE]);
    for (wait, bug) in [("", Some(Bug::Load)), ("DS(0)", None)] {
        let planted = Planted::new(Gpu::GFX942, &body.replace("WAIT", wait));
        planted.assert_paths_show(&planted.missing_waits(), bug);
        planted.assert_run_shows(true, bug);
    }
}

#[test]
fn a_path_ends_at_a_trap_but_not_at_a_breakpoint() {
    let body = format!("{LOAD}\nWAIT\n{USE}");
    Cases::check(Checks::WaitsOnPaths, |cases| cases.needs(Gpu::GFX942, &body, &["s_trap 3", "s_trap 2"], Bug::Load));
}

#[test]
fn a_jump_that_cannot_be_followed_is_reported() {
    let computed = Bug::Unsupported("jump to a computed address");
    Cases::check(Checks::WaitsOnPaths, |cases| cases.faulty(Gpu::GFX942, "late: s_setpc_b64 s[4:5]", computed));
    let astray = Planted::new(Gpu::GFX942, "s_branch 1\nearly: v_mov_b32 v1, 0x12345678");
    assert_eq!(astray.missing_waits()[0].kind, FaultKind::BadJump { address: astray.address("early") + 4 });
}

#[test]
fn a_violation_says_what_and_where() {
    let planted = Planted::new(Gpu::GFX942, &format!("{LOAD}\n{USE}"));
    let (early, late) = (planted.address("early"), planted.address("late"));
    assert_eq!(
        planted.missing_waits()[0].to_string(),
        format!(
            "use of a register before the wait for the load at {early:#x}: \
            kernel `test0` at {late:#x} `v_add_f32_e32 v2, v1, v0`"
        )
    );
}
