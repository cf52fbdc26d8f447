//! What the runtime writes to memory for a kernel to read.

use crate::memory::{LDS_APERTURE, Region, SCRATCH_APERTURE};
use crate::{Kernel, Launch};

/// The explicit arguments, and the hidden ones.
pub(super) fn segment(kernel: &Kernel, launch: &Launch, arguments: &[&[u8]]) -> Result<Vec<u8>, String> {
    let expected: Vec<usize> = kernel.arguments().map(|range| range.len()).collect();
    let given: Vec<usize> = arguments.iter().map(|argument| argument.len()).collect();
    if given != expected {
        return Err(format!("it takes arguments of {expected:?} bytes, not {given:?}"));
    }
    // LLVM widens loads of arguments past their end, which the alignment of the segment makes safe.
    let mut segment = vec![0; usize::from(kernel.metadata().argument_bytes).next_multiple_of(64)];
    for (range, argument) in kernel.arguments().zip(arguments) {
        segment[range].copy_from_slice(argument);
    }
    for argument in &kernel.metadata().arguments {
        if let Some(name) = argument.hidden() {
            let value = hidden_argument(name, launch).to_le_bytes();
            segment[argument.range()].iter_mut().zip(value).for_each(|(to, byte)| *to = byte);
        }
    }
    Ok(segment)
}

/// Those not named here are offsets and remainders, which are zero, and services, whose null pointers fault if used.
fn hidden_argument(name: &str, launch: &Launch) -> u32 {
    match name {
        "block_count_x" => launch.grid[0],
        "block_count_y" => launch.grid[1],
        "block_count_z" => launch.grid[2],
        "group_size_x" => launch.block[0],
        "group_size_y" => launch.block[1],
        "group_size_z" => launch.block[2],
        "grid_dims" => 3,
        "dynamic_lds_size" => launch.dynamic_lds_bytes,
        "shared_base" => (LDS_APERTURE >> 32) as u32,
        "private_base" => (SCRATCH_APERTURE >> 32) as u32,
        _ => 0,
    }
}

/// HSA's kernel dispatch packet.
pub(super) fn packet(launch: &Launch, scratch_bytes: u32, lds_bytes: u32, arguments: u64) -> Vec<u8> {
    const KERNEL_DISPATCH_IN_3D: u32 = 3 << 16 | 2;
    let [x, y, z] = launch.block;
    let [width, height, depth] = [0, 1, 2].map(|axis| launch.grid[axis] * launch.block[axis]);
    let (low, high) = (arguments as u32, (arguments >> 32) as u32);
    let words =
        [KERNEL_DISPATCH_IN_3D, y << 16 | x, z, width, height, depth, scratch_bytes, lds_bytes, 0, 0, low, high];
    words.into_iter().chain([0; 4]).flat_map(u32::to_le_bytes).collect()
}

pub(super) fn region_of(bytes: &[u8]) -> Result<Region, String> {
    let region = Region::new(bytes.len()).ok_or("the host is out of memory")?;
    region.write(0, bytes);
    Ok(region)
}
