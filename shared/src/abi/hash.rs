//! A hash that can be computed at compile time.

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

    const fn bytes(mut self, mut bytes: &[u8]) -> Self {
        while let [first, rest @ ..] = bytes {
            (self.0, bytes) = ((self.0 ^ *first as u32).wrapping_mul(Self::PRIME), rest);
        }
        self
    }
}
