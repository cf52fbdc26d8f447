//! Each of the emulator's checks catches a planted bug, says where it is, and passes the kernel once that is fixed.

use wavekit_builder::Target;
use wavekit_emulator::{CodeObject, Error, Fault, FaultKind, Kernel, Launch, Machine, Schedule};
use wavekit_tests::assembly::{Gpu, LDS_BYTES, run};

fn blocks(count: u32, threads: usize) -> Launch {
    Launch::new([count, 1, 1], [threads as u32, 1, 1])
}

/// Runs a kernel that must fault, and checks that the fault names one of its instructions.
#[track_caller]
fn fault(kernel: &Kernel, launch: &Launch, words: usize) -> Fault {
    let Err(Error::Fault(fault)) = run(kernel, launch, words) else { panic!("there was no fault") };
    let instruction = kernel.instructions().find(|instruction| instruction.addresses().start == fault.address);
    assert_eq!(instruction.unwrap().to_string(), fault.instruction);
    assert_eq!(fault.kernel, "test");
    *fault
}

/// The block, wave and lane.
fn place(fault: &Fault) -> (u32, u32, Option<u32>) {
    (fault.block[0], fault.wave, fault.lane)
}

#[test]
fn a_global_access_past_the_end_of_a_buffer() {
    let accesses = [
        "global_store_dword v11, v0, s[4:5]",
        "global_load_dword v1, v11, s[4:5]",
        "global_atomic_add v11, v0, s[4:5]",
    ];
    for (gpu, access) in Gpu::all().zip(accesses.into_iter().cycle()) {
        let kernel = gpu.kernel(&format!("v_lshl_add_u32 v11, s2, 9, v10\n{access}"));
        run(&kernel, &blocks(4, 128), 512).unwrap();
        let fault = fault(&kernel, &blocks(4, 128), 2 * 128 + 70);
        assert!(matches!(fault.kind, FaultKind::OutOfBounds { bytes: 4, .. }), "{fault}");
        assert_eq!(place(&fault), (2, 70 / gpu.lanes as u32, Some(6)));
    }
}

#[test]
fn a_fault_says_what_and_where() {
    let kernel = Gpu::GFX942.kernel("ds_write_b64 v10, v[0:1] offset:3800");
    let Fault { address, .. } = fault(&kernel, &blocks(1, 128), 0);
    assert_eq!(
        run(&kernel, &blocks(1, 128).check_lds(false), 0).unwrap_err().to_string(),
        format!(
            "access to 8 bytes at 0xffc in LDS, of which the block has 4096: \
            kernel `test` at {} `ds_write_b64 v10, v[0:1] offset:3800`, block (0, 0, 0), wave 1, lane 9",
            format_args!("{address:#x}"),
        )
    );
}

#[test]
fn a_global_access_before_a_buffer_or_after_its_life() {
    let kernel = Gpu::GFX942.kernel("global_load_ubyte v1, v10, s[4:5] offset:-1");
    assert_eq!(place(&fault(&kernel, &blocks(1, 64), 64)), (0, 0, Some(0)));

    let (machine, kernel) = (Machine::new(), Gpu::GFX942.kernel("s_load_dword s8, s[4:5], 0"));
    let address = machine.allocate(4).unwrap();
    let launch = || machine.launch(&kernel, &blocks(1, 1), &[&address.to_le_bytes()]);
    launch().unwrap();
    machine.free(address).unwrap();
    assert!(matches!(launch(), Err(Error::Fault(fault)) if fault.kind == FaultKind::OutOfBounds { address, bytes: 4 }));
}

#[test]
fn an_lds_access_past_what_the_block_asked_for() {
    for gpu in Gpu::all() {
        let kernel = gpu.kernel(&format!("ds_write_b32 v10, v0 offset:{}", LDS_BYTES - 80));
        run(&kernel, &blocks(1, 32).dynamic_lds_bytes(48), 0).unwrap();
        let fault = fault(&kernel, &blocks(1, 32).dynamic_lds_bytes(47), 0);
        assert_eq!(fault.kind, FaultKind::LdsOutOfBounds { address: LDS_BYTES + 44, bytes: 4, size: LDS_BYTES + 47 });
        assert_eq!(place(&fault), (0, 0, Some(31)));
    }
}

#[test]
fn a_scratch_access_past_what_the_kernel_asked_for() {
    for gpu in Gpu::all() {
        let kernel = gpu.kernel("scratch_store_dword v10, v0, off");
        run(&kernel, &blocks(1, 4), 0).unwrap();
        let fault = fault(&kernel, &blocks(1, 5), 0);
        assert_eq!(
            (fault.kind, fault.lane),
            (FaultKind::ScratchOutOfBounds { address: 16, bytes: 4, size: 16 }, Some(4))
        );
    }
}

#[test]
fn a_read_of_unwritten_lds() {
    for gpu in Gpu::all() {
        let kernel = gpu.kernel("ds_write_b32 v10, v0\nBARRIER\nds_read_b32 v1, v10 offset:2");
        let fault = fault(&kernel, &blocks(1, 20), 0);
        assert_eq!((&fault.kind, place(&fault)), (&FaultKind::LdsUnwritten { address: 80 }, (0, 0, Some(19))));
        run(&kernel, &blocks(1, 20).check_lds(false), 0).unwrap();
    }
    let counts_from_nothing = Gpu::GFX942.kernel("ds_add_u32 v10, v0");
    assert_eq!(fault(&counts_from_nothing, &blocks(1, 1), 0).kind, FaultKind::LdsUnwritten { address: 0 });
}

#[test]
fn a_block_does_not_inherit_anothers_lds() {
    let kernel =
        Gpu::GFX942.kernel("s_cmp_eq_u32 s2, 37\ns_cbranch_scc1 1f\nds_write_b32 v10, v0\n1: ds_read_b32 v1, v10");
    assert_eq!(place(&fault(&kernel, &blocks(64, 64), 0)), (37, 0, Some(0)));
}

/// Each thread uses its own word, and then the one of a thread in another wave.
fn exchange(gpu: Gpu, own: &str, between: &str, others: &str) -> Kernel {
    gpu.kernel(&format!("ds_write_b32 v10, v0\nBARRIER\n{own}\n{between}\nv_xor_b32 v10, 256, v10\n{others}"))
}

#[test]
fn a_race_on_lds_under_any_schedule() {
    let (read, write, atomic) = ("ds_read_b32 v1, v10", "ds_write_b32 v10, v0", "ds_add_u32 v10, v0");
    let schedules = (0..4).map(|seed| Schedule::Hostile { seed, resident: 1 }).chain([Schedule::Parallel]);
    let pairs = [(write, read), (read, write), (write, write), (atomic, read), (write, atomic)];
    for (gpu, (own, others)) in Gpu::all().zip(pairs.into_iter().cycle()) {
        let (racy, fixed) = (exchange(gpu, own, "", others), exchange(gpu, own, "BARRIER", others));
        for launch in schedules.clone().map(|schedule| blocks(1, 128).schedule(schedule)) {
            run(&fixed, &launch, 0).unwrap();
            let fault = fault(&racy, &launch, 0);
            let other_wave = Some(fault.wave ^ (64 / gpu.lanes as u32));
            assert!(matches!(fault.kind, FaultKind::LdsRace { other_wave: wave, .. } if wave == other_wave), "{fault}");
            assert_eq!(fault.lane, Some(0));
        }
    }
}

#[test]
fn sharing_lds_is_not_always_a_race() {
    let gpu = Gpu::GFX942;
    let kernels = [
        exchange(gpu, "ds_read_b32 v1, v10", "", "ds_read_b32 v1, v10"),
        exchange(gpu, "ds_add_u32 v10, v0", "", "ds_max_u32 v10, v0"),
        exchange(gpu, "ds_write_b8 v10, v0", "", "ds_write_b8 v10, v0 offset:1"),
        // The lanes of one wave need no barrier.
        gpu.kernel(
            "ds_write_b32 v10, v0\nv_xor_b32 v11, 252, v10\nds_read_b32 v1, v11
            s_waitcnt 0\nds_write_b32 v10, v1",
        ),
    ];
    for kernel in kernels {
        run(&kernel, &blocks(1, 128), 0).unwrap();
    }
}

#[test]
fn a_write_after_several_waves_have_read() {
    let body = "ds_write_b32 v10, v0\nBARRIER\nv_mov_b32 v11, 0\nds_read_b32 v1, v11
        v_cmpx_eq_u32 vcc, 130, v0\nds_write_b32 v11, v0";
    let fault = fault(&Gpu::GFX942.kernel(body), &blocks(1, 192), 0);
    assert_eq!((&fault.kind, place(&fault)), (&FaultKind::LdsRace { address: 0, other_wave: None }, (0, 2, Some(2))));
}

#[test]
fn a_signal_without_its_wait_orders_nothing() {
    let gpu = Gpu { target: Target::Gfx12Generic, lanes: 64 };
    let kernel = exchange(gpu, "ds_write_b32 v10, v0", "", "ds_read_b32 v1, v10\nBARRIER");
    assert!(matches!(fault(&kernel, &blocks(1, 128), 0).kind, FaultKind::LdsRace { .. }));
    let early = gpu.kernel(
        "ds_write_b32 v10, v0\ns_wait_dscnt 0
        s_barrier_signal -1\nv_xor_b32 v10, 256, v10\nds_read_b32 v1, v10",
    );
    let launches = (0..16).map(|seed| blocks(1, 128).schedule(Schedule::Hostile { seed, resident: 1 }));
    assert!(launches.filter(|launch| run(&early, launch, 0).is_err()).count() > 0);
    assert_eq!(fault(&gpu.kernel("s_barrier_wait -1"), &blocks(1, 128), 0).kind, FaultKind::NoProgress);
}

#[test]
fn a_launch_outside_the_kernels_bounds() {
    let kernel = Gpu::GFX942.kernel("");
    run(&kernel, &Launch::new([1, 1, 1], [16, 8, 2]).dynamic_lds_bytes(65536 - LDS_BYTES), 0).unwrap();
    let launches = [
        (Launch::new([1, 1, 1], [16, 8, 3]), "exceeds its bound of 256"),
        (Launch::new([1, 1, 1], [1 << 16, 1 << 16, 1]), "exceeds its bound of 256"),
        (Launch::new([1, 0, 1], [1, 1, 1]), "is empty"),
        (blocks(1 << 24, 256), "is too large"),
        (blocks(1, 1).dynamic_lds_bytes(65537 - LDS_BYTES), "65537 bytes of LDS"),
        (blocks(1, 1).schedule(Schedule::Hostile { seed: 0, resident: 0 }), "must be resident"),
    ];
    for (launch, cause) in launches {
        let error = run(&kernel, &launch, 0).unwrap_err();
        assert!(
            matches!(&error, Error::InvalidLaunch { kernel, reason } if kernel == "test" && reason.contains(cause)),
            "{error}"
        );
    }
    let error = Machine::new().launch(&kernel, &blocks(1, 1), &[&[0; 4]]).unwrap_err();
    assert_eq!(error.to_string(), "cannot launch `test`: it takes arguments of [8] bytes, not [4]");
}

#[test]
fn a_wait_for_a_flag_that_is_never_set() {
    let polls = [
        "global_load_dword v1, v10, s[4:5]\ns_sleep 1",
        "ds_write_b32 v10, v2\nBARRIER\nds_read_b32 v1, v10\nBARRIER",
        "global_atomic_or v10, v2, s[4:5]\nv_mov_b32 v1, 0\ns_nop 0",
    ];
    for (gpu, poll) in Gpu::all().zip(polls.into_iter().cycle()) {
        let kernel = gpu.kernel(&format!(
            "v_mov_b32 v2, 0\n1: {poll}\ns_waitcnt 0
            v_readfirstlane_b32 s8, v1\ns_cmp_eq_u32 s8, 0\ns_cbranch_scc1 1b"
        ));
        for schedule in [Schedule::Parallel, Schedule::Hostile { seed: 1, resident: 2 }] {
            let fault = fault(&kernel, &blocks(5, 128).schedule(schedule).check_coherence(false), 128);
            assert_eq!((fault.kind, fault.lane), (FaultKind::NoProgress, Some(0)));
        }
    }
}

#[test]
fn a_loop_that_counts_for_ever() {
    let count_to = |end| {
        Gpu::GFX942
            .kernel(&format!("s_mov_b32 s8, 0\n1: s_add_u32 s8, s8, 2\ns_cmp_eq_u32 s8, {end}\ns_cbranch_scc0 1b"))
    };
    let launch = blocks(2, 64).instruction_limit(1_000_000);
    run(&count_to(600_000), &launch, 0).unwrap();
    let fault = fault(&count_to(600_001), &launch, 0);
    assert_eq!((&fault.kind, place(&fault)), (&FaultKind::InstructionLimit(1_000_000), (0, 0, Some(0))));
}

#[test]
fn code_that_cannot_go_on() {
    let cases = [
        ("v_cmpx_lt_u32 vcc, 4, v0\ns_trap 2", "trap"),
        ("v_cubeid_f32 v1, v2, v3, v4", "unsupported instruction"),
        (".long 0xffffffff", "unsupported encoding"),
        ("s_setpc_b64 s[4:5]", "jump to"),
        ("s_branch 1\nv_mov_b32 v1, 0x12345678", "jump to"),
        ("s_set_gpr_idx_on 255, gpr_idx(SRC0)\nv_mov_b32 v2, v1", "register index 255"),
    ];
    for (body, start) in cases {
        let fault = fault(&Gpu::GFX942.kernel(body), &blocks(1, 64), 1);
        assert!(fault.to_string().starts_with(start), "{fault}");
    }
    run(&Gpu::GFX942.kernel("s_endpgm\nv_cubeid_f32 v1, v2, v3, v4"), &blocks(1, 64), 0).unwrap();
}

#[test]
fn a_damaged_code_object_is_an_error_and_never_a_panic() {
    let body = "ds_write_b32 v10, v0\nv_add_f32_dpp v1, v0, v0 row_shr:1\nBARRIER\nglobal_store_dword v10, v1, s[4:5]";
    let mut random = fastrand::Rng::with_seed(3);
    for gpu in Gpu::all() {
        let image = gpu.code_object(body);
        assert!(matches!(CodeObject::load(&image[..image.len() / 2]), Err(Error::InvalidCodeObject(_))));
        let used: Vec<usize> = (0..image.len()).filter(|&index| image[index] != 0).collect();
        let succeeds = |_: &u32| {
            let mut image = image.clone();
            image[used[random.usize(..used.len())]] = random.u8(..);
            let kernel = CodeObject::load(&image).and_then(|code| code.kernel("test"));
            kernel.and_then(|kernel| run(&kernel, &blocks(1, 64).instruction_limit(1000), 64)).is_ok()
        };
        assert!((1..500).contains(&(0..500).filter(succeeds).count()));
    }
}
