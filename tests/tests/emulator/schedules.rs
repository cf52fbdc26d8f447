//! Hostile schedules expose what a kernel assumes about order, and counters tell what it did.

use std::collections::HashSet;

use wavekit_builder::Target;
use wavekit_emulator::{Counters, Error, FaultKind, Launch, Schedule};
use wavekit_tests::assembly::{Gpu, run};

const BLOCKS: u32 = 12;

/// Gives `s2` the number of blocks that took a ticket earlier, from word 0.
const TAKE_TICKET: &str = "
    v_mov_b32 v1, 1
    global_atomic_add v1, v10, v1, s[4:5] sc0
    s_waitcnt 0
    v_readfirstlane_b32 s2, v1";

/// Block `n` waits until word `n + 1` is `n`, which the block before it writes.
const CHAIN: &str = "
    s_nop 1
    v_lshlrev_b32 v11, 2, s2
    1: global_load_dword v1, v11, s[4:5] offset:4 sc1
    s_waitcnt 0
    v_cmp_ne_u32 vcc, s2, v1
    s_cbranch_vccnz 1b
    v_add_u32 v1, 1, v1
    global_store_dword v11, v1, s[4:5] offset:8 sc1";

fn hostile(threads: u32, seed: u64, resident: u32) -> Launch {
    Launch::new([BLOCKS, 1, 1], [threads, 1, 1]).schedule(Schedule::Hostile { seed, resident })
}

#[test]
fn the_seed_decides_the_order_of_blocks() {
    let body = format!("v_lshlrev_b32 v11, 2, s2\n{TAKE_TICKET}\nglobal_store_dword v11, v1, s[4:5] offset:4");
    let kernel = Gpu::GFX942.kernel(&body);
    let order = |seed| run(&kernel, &hostile(1, seed, 3), BLOCKS as usize + 1).unwrap().0.split_off(1);
    let orders: HashSet<Vec<u32>> = (0..10).chain(0..10).map(order).collect();
    assert_eq!(orders.len(), 10);
    for mut order in orders {
        order.sort();
        assert!(order.into_iter().eq(0..BLOCKS));
    }
}

#[test]
fn waiting_for_the_previous_block_hangs_unless_blocks_take_tickets() {
    let (by_index, by_ticket) = (Gpu::GFX942.kernel(CHAIN), Gpu::GFX942.kernel(&format!("{TAKE_TICKET}\n{CHAIN}")));
    let chain = |kernel, launch| run(kernel, &launch, BLOCKS as usize + 2).map(|(words, _)| words[BLOCKS as usize + 1]);
    let in_order = Launch::new([BLOCKS, 1, 1], [1, 1, 1]);
    assert_eq!(chain(&by_index, in_order).unwrap(), BLOCKS);
    assert_eq!(chain(&by_ticket, in_order).unwrap(), BLOCKS);
    for seed in 0..5 {
        assert_eq!(chain(&by_index, hostile(1, seed, BLOCKS)).unwrap(), BLOCKS);
        for resident in 1..=3 {
            assert_eq!(chain(&by_ticket, hostile(1, seed, resident)).unwrap(), BLOCKS);
            let outcome = chain(&by_index, hostile(1, seed, resident));
            assert!(matches!(outcome, Err(Error::Fault(fault)) if fault.kind == FaultKind::NoProgress));
        }
    }
}

#[test]
fn a_long_wait_is_not_a_deadlock() {
    let work = "s_mul_i32 s8, s2, 400000\ns_sub_u32 s8, 400001, s8\n2: s_sub_u32 s8, s8, 1\ns_cmp_gt_i32 s8, 0\ns_cbranch_scc1 2b";
    let kernel = Gpu::GFX942.kernel(&format!("{work}\n{CHAIN}"));
    for schedule in [Schedule::Parallel, Schedule::Hostile { seed: 0, resident: 3 }] {
        assert_eq!(run(&kernel, &Launch::new([3, 1, 1], [1, 1, 1]).schedule(schedule), 5).unwrap().0, [0, 0, 1, 2, 3]);
    }
}

#[test]
fn waves_interleave_between_any_two_instructions() {
    let launch = |seed| hostile(256, seed, 4).check_coherence(false);
    let total = |body: &str, seed| run(&Gpu::GFX942.kernel(body), &launch(seed), 1).unwrap().0[0];
    let load_and_store = "v_mov_b32 v11, 0\nglobal_load_dword v1, v11, s[4:5]\ns_waitcnt 0
        v_add_u32 v1, 64, v1\nglobal_store_dword v11, v1, s[4:5]";
    let atomic = "v_mov_b32 v11, 0\nv_mov_b32 v1, 1\nglobal_atomic_add v11, v1, s[4:5]";
    assert!((0..8).any(|seed| total(load_and_store, seed) < 256 * BLOCKS));
    assert!((0..8).all(|seed| total(atomic, seed) == 256 * BLOCKS));
}

#[test]
fn atomics_are_atomic_across_the_hosts_threads() {
    for gpu in Gpu::all() {
        let body = "
            v_mov_b32 v11, 0
            v_mov_b32 v1, 0
            ds_write_b32 v11, v1 offset:0
            v_mov_b32 v2, -1
            v_mov_b32 v3, 0
            global_atomic_add_x2 v11, v[2:3], s[4:5]
            ds_add_rtn_u32 v1, v11, v0
            s_waitcnt 0
            global_atomic_umax v11, v1, s[4:5] offset:8";
        let (words, _) = run(&gpu.kernel(body), &Launch::new([500, 1, 1], [32, 1, 1]), 3).unwrap();
        assert_eq!(u64::from(words[1]) << 32 | u64::from(words[0]), 500 * 32 * u64::from(u32::MAX));
        assert_eq!(words[2], (0..31).sum());
    }
}

#[test]
fn instructions_count_once_for_each_wave() {
    let body = "
        s_mov_b32 s8, 3
        1: v_mov_b32 v1, v0
        ds_write_b32 v10, v1
        s_sub_u32 s8, s8, 1
        s_cmp_lg_u32 s8, 0
        s_cbranch_scc1 1b
        global_load_dword v1, v10, s[4:5]";
    for gpu in Gpu::all() {
        let kernel = gpu.kernel(body);
        // The harness adds a scalar load, a shift, a wait and the end, and on gfx12 a move.
        let (waves, moves) = (5 * 100u64.div_ceil(gpu.lanes as u64), u64::from(gpu.target == Target::Gfx12Generic));
        for schedule in [Schedule::Parallel, Schedule::Hostile { seed: 0, resident: 2 }] {
            let (_, counters) = run(&kernel, &Launch::new([5, 1, 1], [100, 1, 1]).schedule(schedule), 100).unwrap();
            let Counters { vector, scalar, lds, memory, .. } = counters;
            assert_eq!(
                [counters.waves, vector, scalar, lds, memory],
                [1, 4, 12 + moves, 3, 2].map(|each| each * waves)
            );
        }
    }
}

#[test]
fn bytes_count_once_for_each_active_lane() {
    let body = "
        global_load_ushort v1, v10, s[4:5]
        global_store_byte v10, v0, s[4:5]
        global_atomic_add v10, v0, s[4:5]
        ds_write_b32 v10, v0";
    let (_, counters) = run(&Gpu::GFX942.kernel(body), &Launch::new([1, 1, 1], [100, 1, 1]), 100).unwrap();
    assert_eq!([counters.bytes_read, counters.bytes_written], [100 * (2 + 4), 100 * (1 + 4)]);
}

#[test]
fn bank_conflicts_follow_the_stride() {
    let gfx950 = Gpu { target: Target::Gfx950, lanes: 64 };
    let cases = [
        (Gpu::GFX942, "ds_read_b32 v2, v1", 4, 0),
        (Gpu::GFX942, "ds_read_b32 v2, v1", 0, 0),
        (Gpu::GFX942, "ds_add_u32 v1, v0", 0, 2 * 31),
        (Gpu::GFX942, "ds_read_u8 v2, v1", 1, 0),
        (Gpu::GFX942, "ds_read_b32 v2, v1", 8, 2),
        (Gpu::GFX942, "ds_write_b32 v1, v0", 128, 2 * 31),
        (Gpu::GFX942, "ds_write_b32 v1, v0", 132, 0),
        (Gpu::GFX942, "ds_read2_b32 v[2:3], v1 offset1:1", 8, 4),
        (Gpu::GFX942, "ds_read_b64 v[2:3], v1", 8, 0),
        (Gpu::GFX942, "ds_read_b128 v[4:7], v1", 128, 8 * 7),
        (Gpu::GFX942, "ds_read_b128 v[4:7], v1", 144, 0),
        (gfx950, "ds_read_b32 v2, v1", 128, 31),
        (Gpu { target: Target::Gfx11Generic, lanes: 32 }, "ds_read_b32 v2, v1", 64, 15),
    ];
    for (gpu, access, stride, conflicts) in cases {
        let kernel = gpu.kernel(&format!("v_mul_u32_u24 v1, {stride}, v0\n{access}"));
        let launch = Launch::new([1, 1, 1], [gpu.lanes as u32, 1, 1]).dynamic_lds_bytes(8192).check_lds(false);
        assert_eq!(run(&kernel, &launch, 0).unwrap().1.bank_conflicts, conflicts, "`{access}` at a stride of {stride}");
    }
}
