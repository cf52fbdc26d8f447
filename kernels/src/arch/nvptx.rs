//! NVIDIA GPUs.

use core::arch::nvptx;

pub(crate) const WAVE_SIZE: u32 = 32;
/// Whether one instruction gives the median of three words.
pub(crate) const HAS_MEDIAN: bool = false;
/// Whether a shuffle by a constant pattern is cheaper than one by a register.
pub(crate) const HAS_FIXED_SHUFFLES: bool = false;
/// Whether [`add_aside`] runs beside comparisons. Integer minima take a half-rate unit, and products another.
pub(crate) const HAS_IDLE_MULTIPLIER: bool = true;

const ALL_LANES: u32 = u32::MAX;
const LAST_LANE: u32 = WAVE_SIZE - 1;

unsafe extern "unadjusted" {
    #[link_name = "llvm.nvvm.read.ptx.sreg.laneid"]
    pub(crate) safe fn lane() -> u32;
    /// Within two units in the last place. Subnormal results are zero.
    #[link_name = "llvm.nvvm.ex2.approx.ftz.f32"]
    pub(crate) safe fn exp2(x: f32) -> f32;
    /// Within one unit in the last place. Subnormal results are zero.
    #[link_name = "llvm.nvvm.rcp.approx.ftz.f"]
    pub(crate) safe fn reciprocal(x: f32) -> f32;
    #[link_name = "llvm.nvvm.bar.warp.sync"]
    safe fn bar_warp_sync(lanes: u32);
    #[link_name = "llvm.nvvm.vote.ballot.sync"]
    safe fn vote_ballot(lanes: u32, vote: bool) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.idx.i32"]
    safe fn shfl_idx(lanes: u32, word: u32, lane: u32, clamp: u32) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.bfly.i32"]
    safe fn shfl_bfly(lanes: u32, word: u32, mask: u32, clamp: u32) -> u32;
}

// The builder supplies these.
unsafe extern "C" {
    #[link_name = "wavekit_shared_memory"]
    pub(crate) safe fn shared_memory() -> *mut u8;
    /// The same word, but the optimiser no longer knows how it was computed.
    #[link_name = "wavekit_hide"]
    pub(crate) safe fn hide(word: u32) -> u32;
    /// The same word, but what is computed from it stays after this call, and is not shared with other calls.
    #[link_name = "wavekit_pin"]
    pub(crate) safe fn pin(word: u32) -> u32;
    /// [`pin`] for a word that is the same in every lane.
    #[link_name = "wavekit_pin"]
    pub(crate) safe fn pin_uniform(word: u32) -> u32;
    safe fn wavekit_hidden_plus_one() -> u32;
    safe fn wavekit_hidden_minus_one() -> u32;
    safe fn wavekit_multiply_add(a: u32, b: u32, c: u32) -> u32;
}

macro_rules! registers {
    ($($name:ident = $intrinsic:ident,)*) => {$(
        pub(crate) fn $name() -> u32 {
            // SAFETY: this only reads a special register.
            unsafe { nvptx::$intrinsic() as u32 }
        }
    )*};
}
registers! {
    thread = _thread_idx_x,
    block_threads = _block_dim_x,
    block = _block_idx_x,
    grid_blocks = _grid_dim_x,
}

pub(crate) fn sync_block() {
    // SAFETY: a barrier touches no memory.
    unsafe { nvptx::_syncthreads() }
}

pub(crate) fn sync_wave() {
    bar_warp_sync(ALL_LANES);
}

pub(crate) fn trap() -> ! {
    // SAFETY: this ends the kernel.
    unsafe { nvptx::trap() }
}

pub(crate) fn ballot(vote: bool) -> u64 {
    vote_ballot(ALL_LANES, vote).into()
}

pub(crate) fn shuffle(word: u32, lane: u32) -> u32 {
    shfl_idx(ALL_LANES, word, lane, LAST_LANE)
}

pub(crate) fn shuffle_xor(word: u32, mask: u32) -> u32 {
    shfl_bfly(ALL_LANES, word, mask, LAST_LANE)
}

pub(crate) fn has_lane_swap(_distance: u32) -> bool {
    false
}

pub(crate) fn swap_lanes(_a: u32, _b: u32, _distance: u32) -> (u32, u32) {
    trap()
}

/// `a + b`, on the multiplier.
pub(crate) fn add_aside(a: u32, b: u32) -> u32 {
    wavekit_multiply_add(b, wavekit_hidden_plus_one(), a)
}

/// `a - b`, on the multiplier.
pub(crate) fn subtract_aside(a: u32, b: u32) -> u32 {
    wavekit_multiply_add(b, wavekit_hidden_minus_one(), a)
}
