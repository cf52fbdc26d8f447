//! Items as the low bits of a `u128`, so that one host routine checks sorts of every type.

use half::{bf16, f16};
use wavekit_kernels::Item;

/// An item whose fields lie end to end, the first lowest.
pub trait Packed: Item {
    /// The size of all the fields.
    const BITS: u32 = 8 * size_of::<Self>() as u32;
    /// The size of the first field.
    const KEY_BITS: u32 = Self::BITS;

    /// The item in the low [`BITS`](Self::BITS) bits.
    fn unpack(bits: u128) -> Self;

    /// The item, below zeros.
    fn pack(self) -> u128;
}

macro_rules! numbers {
    ($($unsigned:ty: $($type:ty),*;)*) => {$($(
        impl Packed for $type {
            fn unpack(bits: u128) -> Self {
                Self::from_le_bytes((bits as $unsigned).to_le_bytes())
            }

            fn pack(self) -> u128 {
                <$unsigned>::from_le_bytes(self.to_le_bytes()).into()
            }
        }
    )*)*};
}
numbers! {
    u8: u8, i8;
    u16: u16, i16, f16, bf16;
    u32: u32, i32, f32;
    u64: u64, i64, f64;
    u128: u128;
}

impl<K: Packed, V: Packed> Packed for (K, V) {
    const BITS: u32 = K::BITS + V::BITS;
    const KEY_BITS: u32 = K::BITS;

    fn unpack(bits: u128) -> Self {
        (K::unpack(bits), V::unpack(bits >> K::BITS))
    }

    fn pack(self) -> u128 {
        self.0.pack() | self.1.pack() << K::BITS
    }
}

/// Passes items through `operate`, unpacked.
pub fn unpacked<T: Packed, const N: usize>(items: [u128; N], operate: impl FnOnce(&mut [T; N])) -> [u128; N] {
    let mut items = items.map(T::unpack);
    operate(&mut items);
    items.map(T::pack)
}
