//! The shape of the radix sort.

pub const DIGIT_BITS: u32 = 8;
/// A thread looks after each.
pub const DIGITS: u32 = 1 << DIGIT_BITS;
const _: () = assert!(DIGITS == super::THREADS);

/// The shared memory of a block that makes histograms: all that some GPUs have.
pub const HISTOGRAM_SHARED_BYTES: u32 = 64 << 10;

/// That of a block that makes a pass is at most this.
pub const PASS_SHARED_BYTES: u32 = 48 << 10;

/// From this length on, a place in a row and two flags no longer fit 32 bits.
pub const WIDE_STATUS_LEN: u64 = 1 << 30;
