//! What a launch executed.

use std::ops::Add;

/// The instructions that a launch executed. An instruction counts once for each wave that issues it, however many of
/// its lanes are active.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Waves launched.
    pub waves: u64,
    /// Vector ALU instructions (`v_*`). A dual-issue pair counts as one.
    pub vector: u64,
    /// Scalar instructions other than loads: ALU, branches, barriers, waits and `s_nop`.
    pub scalar: u64,
    /// LDS instructions (`ds_*`), including the swizzles and permutes that only use its crossbar.
    pub lds: u64,
    /// Vector and scalar memory instructions.
    pub memory: u64,
    /// Extra LDS cycles spent because lanes wanted different words of one bank.
    pub bank_conflicts: u64,
    /// Bytes that active lanes load from global memory, whichever cache would hold them. Scalar loads are left out.
    pub bytes_read: u64,
    /// Bytes that active lanes store to global memory. An atomic counts as both a load and a store.
    pub bytes_written: u64,
}

impl Counters {
    /// All executed instructions.
    pub fn instructions(&self) -> u64 {
        self.vector + self.scalar + self.lds + self.memory
    }
}

impl Add for Counters {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            waves: self.waves + other.waves,
            vector: self.vector + other.vector,
            scalar: self.scalar + other.scalar,
            lds: self.lds + other.lds,
            memory: self.memory + other.memory,
            bank_conflicts: self.bank_conflicts + other.bank_conflicts,
            bytes_read: self.bytes_read + other.bytes_read,
            bytes_written: self.bytes_written + other.bytes_written,
        }
    }
}
