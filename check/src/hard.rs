//! Inputs that are made to slow a top-k down.

/// A pattern for each row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hard {
    /// One value throughout.
    Equal,
    /// The greatest keys are last, side by side.
    Ascending,
    /// The greatest keys are first, side by side.
    Descending,
    /// All but one key in 512 are -inf.
    Masked,
    /// Keys differ only in their last 8 bits.
    Crowded,
    /// Equal keys, but for one that is far greater. Every pass of a radix select is needed, and then ties are left.
    Outlier,
    /// Clusters within clusters, so that each pass of a radix select parts only a few keys from the rest.
    Nested,
    /// Crowded keys with the outlier, so that those that are chosen all fall in one bucket when they are put in order.
    Lopsided,
    /// Nested clusters, and greater keys just where an even sample looks, so that it promises more of them than there are.
    Decoy,
}

impl Hard {
    /// Every pattern.
    pub const ALL: [Self; 9] = [
        Self::Equal,
        Self::Ascending,
        Self::Descending,
        Self::Masked,
        Self::Crowded,
        Self::Outlier,
        Self::Nested,
        Self::Lopsided,
        Self::Decoy,
    ];

    /// The key at place `at` in packed rows of `row_len`.
    pub fn key(self, at: usize, row_len: usize) -> f32 {
        let (index, row_len, noise) =
            ((at % row_len) as u32, row_len as u32, fastrand::Rng::with_seed(at as u64).u32(..));
        let above = |base: f32, steps| f32::from_bits(base.to_bits() + steps);
        let below = |base: f32, steps| f32::from_bits(base.to_bits() - steps);
        // Every seventh of the row has one, so that they stay apart at every level.
        let lone = index.is_multiple_of(row_len / 7 + 1).then_some(index / (row_len / 7 + 1));
        match (self, lone) {
            (Self::Ascending, _) => above(1.0, index),
            (Self::Descending, _) => above(1.0, row_len - index),
            (Self::Masked, _) if noise.is_multiple_of(512) => noise as f32,
            (Self::Masked, _) => f32::NEG_INFINITY,
            (Self::Decoy, _) if index.is_multiple_of(512) => noise as f32,
            (Self::Outlier | Self::Nested | Self::Lopsided, Some(0)) => f32::MAX,
            (Self::Nested | Self::Decoy, Some(depth @ 1..)) => below(-1e30, 1 << (5 * (depth - 1))),
            (Self::Crowded | Self::Lopsided, _) => above(-1e30, noise >> 24),
            (Self::Equal | Self::Outlier | Self::Nested | Self::Decoy, _) => -1e30,
        }
    }
}
