//! HIP's limits on a launch, and its two ways of passing arguments.

use std::ffi::c_void;
use std::slice;

use cubecl_hip_sys::*;
use wavekit_emulator::{Kernel, Launch};

use crate::runtime::{Result, require};

/// `HIP_LAUNCH_PARAM_BUFFER_POINTER`, `_BUFFER_SIZE` and `_END`: macros, which generated bindings leave out.
const MARKERS: [usize; 3] = [1, 2, 3];

/// Checks a launch's shape. `shared` is what it asks for, and `available` is what a block can have.
pub(crate) fn shape(grid: [u32; 3], block: [u32; 3], shared: u32, available: u32) -> Result<Launch> {
    let code = hipError_t_hipErrorInvalidConfiguration;
    require!(!grid.contains(&0) && !block.contains(&0), code, "{grid:?} blocks of {block:?} is empty");
    require!(block.map(u128::from).iter().product::<u128>() <= 1024, code, "{block:?} is over 1,024 threads");
    let fits = (0..3).all(|axis| grid[axis].checked_mul(block[axis]).is_some());
    require!(fits, code, "{grid:?} blocks of {block:?} is 2^32 threads or more along an axis");
    require!(shared <= available, hipError_t_hipErrorInvalidValue, "{shared} bytes of shared memory is too much");
    Ok(Launch::new(grid, block).dynamic_lds_bytes(shared))
}

/// Copies out each of the kernel's arguments, from a pointer to each or from one buffer of all.
///
/// # Safety
///
/// The one of `parameters` and `extra` that is not null must be as `hipModuleLaunchKernel` describes.
pub(crate) unsafe fn arguments(
    kernel: &Kernel,
    parameters: *mut *mut c_void,
    extra: *mut *mut c_void,
) -> Result<Vec<Vec<u8>>> {
    let code = hipError_t_hipErrorInvalidValue;
    require!(parameters.is_null() != extra.is_null(), code, "exactly one of kernelParams and extra must be given");
    // SAFETY: the caller vouches for the pointers.
    unsafe {
        if extra.is_null() {
            let each = kernel.arguments().enumerate();
            return Ok(each
                .map(|(i, range)| slice::from_raw_parts((*parameters.add(i)).cast(), range.len()).to_vec())
                .collect());
        }
        let [first, buffer, second, size, end] = extra.cast::<[*mut c_void; 5]>().read();
        require!([first, second, end].map(<*mut c_void>::addr) == MARKERS, code, "extra has the wrong markers");
        let buffer = slice::from_raw_parts(buffer.cast::<u8>(), size.cast::<usize>().read());
        let needed = kernel.arguments().last().map_or(0, |range| range.end);
        require!(buffer.len() >= needed, code, "the kernel takes {needed} bytes, not {}", buffer.len());
        Ok(kernel.arguments().map(|range| buffer[range].to_vec()).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_limit_is_exact() {
        let allowed = |blocks, threads, shared| shape([1, blocks, 1], [2, threads, 1], shared, 1 << 16).is_ok();
        assert!(allowed(1, 1, 0) && !allowed(0, 1, 0) && !allowed(1, 0, 0));
        assert!(allowed(1, 512, 0) && !allowed(1, 513, 0));
        assert!(allowed((1 << 24) - 1, 256, 0) && !allowed(1 << 24, 256, 0));
        assert!(allowed(1, 1, 1 << 16) && !allowed(1, 1, (1 << 16) + 1));
    }
}
