//! The hash of an ABI, which can be computed at compile time, and the record of it in a module.

use core::fmt;

/// The 32-bit FNV-1a hash of the names and numbers that the host and a kernel must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Hash(pub u32);

impl Hash {
    pub const EMPTY: Self = Self(0x811c_9dc5);
    const PRIME: u32 = 0x0100_0193;

    pub const fn text(self, text: &str) -> Self {
        self.numbers(&[text.len()]).bytes(text.as_bytes())
    }

    pub const fn numbers(mut self, mut numbers: &[usize]) -> Self {
        while let [first, rest @ ..] = numbers {
            (self, numbers) = (self.bytes(&(*first as u64).to_le_bytes()), rest);
        }
        self
    }

    pub const fn then(self, other: Self) -> Self {
        self.bytes(&other.0.to_le_bytes())
    }

    /// The number that ends a [`Stamp`]. It is never zero, which the builder could not read.
    pub const fn suffix(self) -> u32 {
        if self.0 == 0 { 1 } else { self.0 }
    }

    const fn bytes(mut self, mut bytes: &[u8]) -> Self {
        while let [first, rest @ ..] = bytes {
            (self.0, bytes) = ((self.0 ^ *first as u32).wrapping_mul(Self::PRIME), rest);
        }
        self
    }
}

/// The symbol of the empty kernel that a module has if its `kernel` was compiled for the ABI with this `hash`.
pub struct Stamp<'a> {
    pub kernel: &'a str,
    pub hash: Hash,
}

impl fmt::Display for Stamp<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "__wavekit_abi_{}_{}", self.kernel, self.hash.suffix())
    }
}
