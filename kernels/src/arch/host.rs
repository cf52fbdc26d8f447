//! What lets device code be type-checked on the host, where it cannot run.

pub(crate) const WAVE_SIZE: u32 = 32;
pub(crate) const HAS_MEDIAN: bool = false;
pub(crate) const HAS_FIXED_SHUFFLES: bool = false;
pub(crate) const HAS_IDLE_MULTIPLIER: bool = false;

macro_rules! device_only {
    ($(fn $name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {$(
        #[allow(dead_code, reason = "some serve only the built-in kernels")]
        pub(crate) fn $name($(_: $parameter),*) $(-> $result)? {
            panic!("device code cannot run on the host: build it with wavekit-builder")
        }
    )*};
}

device_only! {
    fn thread() -> u32;
    fn block_threads() -> u32;
    fn block() -> u32;
    fn grid_blocks() -> u32;
    fn lane() -> u32;
    fn shared_memory() -> *mut u8;
    fn sync_block();
    fn sync_wave();
    fn pin(u32) -> u32;
    fn pin_uniform(u32) -> u32;
    fn hide(u32) -> u32;
    fn exp2(f32) -> f32;
    fn reciprocal(f32) -> f32;
    fn ballot(bool) -> u64;
    fn shuffle(u32, u32) -> u32;
    fn shuffle_xor(u32, u32) -> u32;
    fn has_lane_swap(u32) -> bool;
    fn swap_lanes(u32, u32, u32) -> (u32, u32);
    fn add_aside(u32, u32) -> u32;
    fn subtract_aside(u32, u32) -> u32;
}
