//! The inputs of the `arrays` suite, which peers/cub/arrays.cu draws in the same way, and the checks of its sorts.

use anyhow::{Result, ensure};
use rayon::prelude::*;

/// Output `index` of SplitMix64.
pub fn random_bits(index: u64) -> u64 {
    let mut bits = (index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// `len` elements, each made from its own random bits.
pub fn draw<T: Send>(len: usize, element: impl Fn(u64) -> T + Sync) -> Vec<T> {
    (0..len).into_par_iter().map(|index| element(random_bits(index as u64))).collect()
}

/// A multiple of 2⁻²⁴ in [0, 1).
pub fn unit_float(bits: u64) -> f32 {
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// The offsets of segments that fill `elements`. Their lengths are uniform from 1 to `max_len`, or else follow a power law.
pub fn ragged_offsets(elements: usize, max_len: Option<u64>) -> Vec<u32> {
    let (mut offsets, mut end) = (vec![0], 0);
    while end < elements as u64 {
        let bits = random_bits(offsets.len() as u64) >> 32;
        end += max_len.map_or((1 << 32) / (bits + 1), |max_len| 1 + bits % max_len);
        offsets.push(end.min(elements as u64) as u32);
    }
    offsets
}

/// Checks that each segment of `sorted` ascends, and that a hash of its keys' `bits` is that of the segment of `keys`.
pub fn check_segments<K: Copy + PartialOrd + Sync>(
    keys: &[K],
    sorted: &[K],
    offsets: &[u32],
    bits: fn(K) -> u64,
) -> Result<()> {
    let hash = |keys: &[K]| {
        keys.par_iter()
            .with_min_len(1 << 16)
            .map(|&key| random_bits(bits(key) ^ 1 << 63))
            .reduce(|| 0, u64::wrapping_add)
    };
    let wrong = offsets.par_windows(2).position_any(|ends| {
        let span = ends[0] as usize..ends[1] as usize;
        let ascends = sorted[span.clone()].par_windows(2).with_min_len(1 << 16).all(|pair| pair[0] <= pair[1]);
        !ascends || hash(&sorted[span.clone()]) != hash(&keys[span])
    });
    ensure!(wrong.is_none(), "segment {} is not its keys in order", wrong.unwrap_or_default());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_segment_that_is_out_of_order_or_has_other_keys_is_caught() {
        let check = |sorted: [u32; 4]| check_segments(&[2, 1, 4, 0], &sorted, &[0, 2, 4], u64::from);
        assert!(check([1, 2, 0, 4]).is_ok());
        assert!([[2, 1, 0, 4], [0, 1, 2, 4], [1, 2, 4, 4]].into_iter().all(|wrong| check(wrong).is_err()));
    }
}
