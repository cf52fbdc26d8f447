//! Code that the emulator cannot run is still checked.

use wavekit_builder::Target;
use wavekit_emulator::verify;
use wavekit_tests::assembly::Gpu;

use super::planted::{Bug, Cases, Checks, GFX11, GFX12, GFX90A, GFX950, Planted};

const GFX700: Gpu = Gpu { target: Target::Gfx700, lanes: 64 };

fn use_needs(cases: &mut Cases, gpu: Gpu, early: &str, waits: [&str; 2], late: &str) {
    cases.needs(gpu, &format!("early: {early}\nWAIT\nlate: {late}"), &waits, Bug::Load);
}

/// An instruction, and the vector and the scalar registers that it uses.
type Operands<'a> = (&'a str, &'a [u32], &'a [u32]);

/// Tries each instruction after a load of each of the first 32 registers of both kinds.
#[track_caller]
fn assert_operands(gpu: Gpu, instructions: &[Operands<'_>]) {
    let vector_loads = (0..32).map(|n| format!("ds_read_b32 v{n}, v99"));
    let loads: Vec<_> = vector_loads.chain((0..32).map(|n| format!("s_load_dword s{n}, s[40:41], 0"))).collect();
    let trials = |(instruction, ..): &Operands<'_>| {
        loads.iter().zip(0..).map(|(load, n)| format!("{load}\nlate{n}: {instruction}\ns_waitcnt 0\n")).collect()
    };
    let bodies: Vec<String> = instructions.iter().map(trials).collect();
    let kernels = Planted::together(gpu, &Vec::from_iter(bodies.iter().map(String::as_str)));
    let mut found = kernels[0].missing_waits().into_iter().map(|violation| violation.address);
    for (kernel, (instruction, vectors, scalars)) in kernels.iter().zip(instructions) {
        for trial in vectors.iter().copied().chain(scalars.iter().map(|n| 32 + n)) {
            assert_eq!(found.next(), Some(kernel.address(&format!("late{trial}"))), "`{instruction}`, trial {trial}");
        }
    }
    assert_eq!(found.next(), None);
}

#[test]
fn the_operands_of_other_instructions_come_from_the_disassembler() {
    let range = |ranges: &[(u32, u32)]| ranges.iter().flat_map(|&(first, last)| first..=last).collect::<Vec<_>>();
    let mfma = "v_mfma_f32_16x16x16_f16 v[20:23], v[2:3], v[6:7], v[12:15]";
    assert_operands(Gpu::GFX942, &[(mfma, &range(&[(2, 3), (6, 7), (12, 15), (20, 23)]), &[])]);
    let scaled = "v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3], v[4:11], v[14:21], a[0:3], v25, v27 op_sel_hi:[0,0,0]";
    assert_operands(GFX950, &[(scaled, &range(&[(4, 11), (14, 21), (25, 25), (27, 27)]), &[])]);
    let wmma = "v_wmma_f32_16x16x16_f16 v[20:27], v[2:5], v[8:11], v[20:27]";
    assert_operands(GFX12, &[(wmma, &range(&[(2, 5), (8, 11), (20, 27)]), &[])]);
    assert_operands(GFX11, &[("v_cubeid_f32 v1, -|v3|, s7, 0x1234", &[1, 3], &[7])]);
    let image = "image_load v[1:2], [v5, v9], s[8:15] dmask:0x3 dim:SQ_RSRC_IMG_2D";
    assert_operands(GFX12, &[(image, &[1, 2, 5, 9], &range(&[(8, 15)]))]);
}

#[test]
fn other_requests_are_counted() {
    Cases::check(Checks::WaitsOnPaths, |cases| {
        let (vm, ds, km) = (["DS(0)", "VM(0)"], ["VM(0)", "DS(0)"], ["VM(0)", "KM(0)"]);
        let loads = [
            (GFX90A, "buffer_load_dword v3, v10, s[0:3], 0 offen", vm),
            (GFX11, "buffer_load_b64 v[2:3], v10, s[0:3], 0 idxen", vm),
            (GFX12, "buffer_load_b32 v3, v10, s[0:3], null offen", vm),
            (Gpu::GFX942, "buffer_atomic_add v3, v10, s[0:3], 0 offen sc0", vm),
            (GFX12, "buffer_atomic_add_u32 v3, v10, s[0:3], null offen th:TH_ATOMIC_RETURN", vm),
            (GFX12, "image_sample v3, v5, s[8:15], s[0:3] dmask:1 dim:SQ_RSRC_IMG_1D", ["VM(0)", "s_wait_samplecnt 0"]),
            (GFX950, "ds_read_b64_tr_b8 v[2:3], v10", ds),
            (GFX11, "s_buffer_load_b32 s9, s[0:3], 0", km),
            (GFX90A, "s_memtime s[8:9]", km),
            (GFX12, "s_sendmsg_rtn_b64 s[8:9], sendmsg(MSG_RTN_GET_REALTIME)", km),
        ];
        for (gpu, load, waits) in loads {
            use_needs(cases, gpu, load, waits, "v_add_f32 v1, s9, v3");
        }
        cases.safe(Gpu::GFX942, "buffer_atomic_add v3, v10, s[0:3], 0 offen\nv_mov_b32 v3, 0");
        let body = "early: global_load_lds_dword v10, s[4:5]\nv_mov_b32 v10, 0\nWAIT\nlate: s_barrier";
        cases.needs(Gpu::GFX942, body, &vm, Bug::Lds);
    });
}

#[test]
fn an_instruction_that_nothing_can_read_is_reported() {
    let junk = Planted::new(Gpu::GFX942, "late: .long 0xffffffff");
    junk.assert_paths_show(&junk.missing_waits(), Some(Bug::Unsupported("encoding")));
    let matrix = Planted::new(Gpu::GFX942, "late: v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, a[0:3]");
    let without_disassembler = verify::waits(matrix.image(), |_| None).unwrap();
    matrix.assert_paths_show(&without_disassembler, Some(Bug::Unsupported("instruction")));
}

#[test]
fn gfx700_counts_flat_accesses_as_global() {
    Cases::check(Checks::WaitsOnPaths, |cases| {
        let early = "flat_load_dword v1, v[4:5]\nflat_store_dword v[4:5], v0\nbuffer_wbinvl1_vol";
        use_needs(cases, GFX700, early, ["VM(2)\nDS(0)", "VM(1)"], "v_mov_b32 v2, v1");
        use_needs(cases, GFX700, "s_load_dwordx4 s[8:11], s[4:5], 0x12345", ["VM(0)", "KM(0)"], "s_mov_b32 s0, s11");
        let body = "1: WAIT\nlate: s_barrier\nearly: ds_write_b32 v10, v0\ns_cbranch_scc1 1b";
        cases.needs(GFX700, body, &["VM(0)", "DS(0)"], Bug::Lds);
    });
}

#[test]
fn gfx700s_operands_are_those_that_llvm_assembles() {
    let cases: &[Operands<'_>] = &[
        ("v_mov_b32 v1, 0x12345678", &[1], &[]),
        ("v_madak_f32 v1, v3, v5, 0x12345678", &[1, 3, 5], &[]),
        ("v_add_f32_e64 v1, -v3, s5", &[1, 3], &[5]),
        ("v_readlane_b32 s1, v3, s5", &[3], &[1, 5]),
        ("v_writelane_b32 v1, s3, 5", &[1], &[3]),
        ("v_readfirstlane_b32 s1, v3", &[3], &[1]),
        ("v_cndmask_b32 v1, v3, v5, s[6:7]", &[1, 3, 5], &[6, 7]),
        ("v_add_i32 v1, s[2:3], v3, v5", &[1, 3, 5], &[2, 3]),
        ("v_subbrev_u32 v1, s[2:3], v3, v5, s[6:7]", &[1, 3, 5], &[2, 3, 6, 7]),
        ("v_cmp_lt_u64 s[2:3], v[1:2], v[5:6]", &[1, 2, 5, 6], &[2, 3]),
        ("v_cmp_lt_f32 vcc, v1, v5", &[1, 5], &[]),
        ("v_cmp_class_f64 vcc, v[1:2], v5", &[1, 2, 5], &[]),
        ("v_cvt_u32_f64 v1, v[3:4]", &[1, 3, 4], &[]),
        ("v_cvt_f64_u32 v[1:2], v4", &[1, 2, 4], &[]),
        ("v_sqrt_f64 v[1:2], v[4:5]", &[1, 2, 4, 5], &[]),
        ("v_bfe_u32 v1, v3, v5, v7", &[1, 3, 5, 7], &[]),
        ("v_mul_hi_i32 v1, v3, v5", &[1, 3, 5], &[]),
        ("v_ashr_i64 v[1:2], v[4:5], v7", &[1, 2, 4, 5, 7], &[]),
        ("v_max_f64 v[1:2], v[4:5], v[7:8]", &[1, 2, 4, 5, 7, 8], &[]),
        ("v_fma_f64 v[1:2], v[4:5], v[7:8], s[2:3]", &[1, 2, 4, 5, 7, 8], &[2, 3]),
        ("v_div_scale_f32 v1, vcc, v3, v5, v7", &[1, 3, 5, 7], &[]),
        ("v_mad_u64_u32 v[1:2], s[2:3], v4, v6, v[8:9]", &[1, 2, 4, 6, 8, 9], &[2, 3]),
        ("s_buffer_load_dwordx2 s[2:3], s[8:11], s13", &[], &[2, 3, 8, 9, 10, 11, 13]),
        ("s_and_saveexec_b64 s[2:3], s[6:7]", &[], &[2, 3, 6, 7]),
        ("flat_store_dwordx3 v[1:2], v[4:6]", &[1, 2, 4, 5, 6], &[]),
        ("buffer_store_dword v1, v3, s[8:11], s13 offen", &[1, 3], &[8, 9, 10, 11, 13]),
    ];
    assert_operands(GFX700, cases);
}
