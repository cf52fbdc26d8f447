//! An operator of 16 bytes that does not commute.

use wavekit_kernels::{Combine, Operator};

/// The product of 2 x 2 matrices of wrapping integers, row by row.
pub(crate) fn product() -> impl Operator<[u32; 4]> {
    Combine([1, 0, 0, 1], |[a, b, c, d]: [u32; 4], [e, f, g, h]: [u32; 4]| {
        [(a, e, b, g), (a, f, b, h), (c, e, d, g), (c, f, d, h)]
            .map(|(p, q, r, s)| p.wrapping_mul(q).wrapping_add(r.wrapping_mul(s)))
    })
}
