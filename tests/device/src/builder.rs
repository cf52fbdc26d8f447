//! Kernels that rustc alone gets wrong.

use wavekit_kernels::{block, kernel};

kernel! {
    /// The leader shares its word with the block. Jump threading would copy the barrier into both arms of the branches.
    #[threads(128)]
    unsafe fn barrier_between_branches(input: *const u32, output: *mut u32, leader: u32) {
        let (thread, slot) = (block::thread(), block::shared_memory().cast::<u32>());
        let leads = thread == leader;
        // SAFETY: the host gives every thread an element of each, and the block a word of shared memory, which is
        // written before the barrier and read after it.
        unsafe {
            if leads {
                *slot = *input.add(thread as usize);
            }
            block::sync();
            if leads {
                *output.add(thread as usize) = 0;
            } else {
                *output.add(thread as usize) = *slot;
            }
        }
    }
}

crate::maps! {
    #[threads(192)]
    fn divide(word: u32, divisor: u32) -> u32 {
        word / divisor
    }

    /// Stores the low bits of floats, which NVIDIA's compiler would take for conversions to integers.
    #[threads(64)]
    fn low_bits(number: f64, _: u32) -> [u16; 2] {
        [(number * 3.0).to_bits() as u16, (number as f32 * 3.0).to_bits() as u16]
    }
}
