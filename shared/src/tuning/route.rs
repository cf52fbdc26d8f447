//! The shapes of the kernels for routing.

use super::top_k::{TeamSize, VECTOR};

/// Options of the routing kernel, as bits.
pub const SOFTMAX: u32 = 1;
pub const RENORMALIZE: u32 = 2;

/// How a token's experts are shared out among a team, in vectors that each lie within one group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seating {
    pub groups: u32,
    pub group_len: u32,
    /// One over the vectors of a group, in fixed point.
    pub inverse: u32,
}

impl Seating {
    /// Enough to divide the number of any vector exactly.
    const FRACTION_BITS: u32 = 20;

    pub const fn new(groups: u32, group_len: u32) -> Self {
        Self { groups, group_len, inverse: (1u32 << Self::FRACTION_BITS).div_ceil(group_len.div_ceil(VECTOR)) }
    }

    pub const fn group_vectors(self) -> u32 {
        self.group_len.div_ceil(VECTOR)
    }

    /// The group that a vector is in, or a number beyond the last.
    pub const fn group_of(self, vector: u32) -> u32 {
        (vector * self.inverse) >> Self::FRACTION_BITS
    }

    /// The team holds every vector, and has places for every group and for twice `k`.
    pub fn team(self, k: u32) -> TeamSize {
        TeamSize::fitting(self.groups * self.group_vectors() * VECTOR, self.groups.max(2 * k))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_vector_of_every_router_finds_its_group() {
        for (groups, group_len) in (1..=1024).flat_map(|len| (1..=1024 / len).map(move |groups| (groups, len))) {
            let seating = Seating::new(groups, group_len);
            for vector in 0..seating.team(32).keys() / VECTOR {
                assert_eq!(seating.group_of(vector), vector / seating.group_vectors(), "{seating:?}");
            }
        }
    }
}
