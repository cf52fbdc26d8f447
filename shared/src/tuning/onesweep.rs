//! The shape of the Onesweep radix sort.

use super::Gpu;

pub const DIGIT_BITS: u32 = 8;
/// The values that a digit can have. Each thread of a block looks after one of them.
pub const DIGITS: u32 = 1 << DIGIT_BITS;
const _: () = assert!(DIGITS == super::THREADS);

/// From this length on, a place in a row and two flags no longer fit 32 bits.
pub const WIDE_STATUS_LEN: u64 = 1 << 30;

/// The parts of the shape that differ between GPUs.
#[derive(Clone, Copy, Debug)]
pub struct Radix {
    /// The shared memory of a block that makes histograms. More of it holds more copies of each counter.
    pub histogram_bytes: u32,
    /// The most shared memory of a block that makes a pass.
    pub pass_bytes: u32,
    /// The statuses of earlier tiles that a look-back reads at once: with keys alone, and with pairs.
    pub look_back: [usize; 2],
}

impl Radix {
    pub const fn of(gpu: Gpu) -> Self {
        // MI300 and MI350 have a cache for each die, so each step of a look-back crosses the fabric, and meanwhile
        // hundreds of compute units start further tiles. Elsewhere a payload keeps the cache too busy for wide steps.
        let (histogram_kib, pass_kib, look_back) = match gpu {
            Gpu::Cdna => (16, 16, [16, 16]),
            Gpu::Cdna4 => (32, 48, [16, 16]),
            Gpu::Rdna | Gpu::Nvidia => (64, 48, [3, 1]),
        };
        Self { histogram_bytes: histogram_kib << 10, pass_bytes: pass_kib << 10, look_back }
    }
}
