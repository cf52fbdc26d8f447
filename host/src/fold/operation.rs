//! What can be reduced and scanned, and the kernel for each case.

use half::{bf16, f16};
use wavekit_shared::codec::Format;
use wavekit_shared::tuning::fold::{AND, INDEX, XOR};

use crate::{Device, Error, Kernel, Key, Result};

/// What a reduction or a scan combines elements with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Op {
    /// Integers wrap. `f16` and `bf16` are added as `f32`, and each result is rounded once.
    Sum,
    /// The first NaN, or else the first least number.
    Min,
    /// The first NaN, or else the first greatest number.
    Max,
    /// Of integers only.
    And,
    /// Of integers only.
    Or,
    /// Of integers only.
    Xor,
}

/// What can be reduced and scanned: `u32`, `i32`, `u64`, `i64`, [`f16`](half::f16), [`bf16`], `f32` and `f64`.
pub trait Number: Key {
    #[doc(hidden)]
    const LEAST_AND_GREATEST: [Self; 2];
}

macro_rules! numbers {
    ($least:ident, $greatest:ident: $($type:ty),*) => {$(
        impl Number for $type {
            const LEAST_AND_GREATEST: [Self; 2] = [Self::$least, Self::$greatest];
        }
    )*};
}
numbers!(MIN, MAX: u32, i32, u64, i64);
numbers!(NEG_INFINITY, INFINITY: f16, bf16, f32, f64);

/// A fold's kernel, and what it needs to be told.
#[derive(Clone, Copy, Debug)]
pub(super) enum Operation<'a> {
    BuiltIn { op: Op, format: Format, ends: [u64; 2], wants_index: bool },
    Custom(&'a Kernel),
}

impl Operation<'_> {
    pub(super) fn new<T: Number>(op: Op, wants_index: bool) -> Self {
        let bits = |number: T| bytemuck::bytes_of(&number).iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        Self::BuiltIn { op, format: T::FORMAT, ends: T::LEAST_AND_GREATEST.map(bits), wants_index }
    }

    pub(super) fn check(self, device: &Device) -> Result<()> {
        match self {
            Self::BuiltIn { op: op @ (Op::And | Op::Or | Op::Xor), format, .. } if format.is_float() => {
                Err(Error::InvalidOptions { reason: format!("{op:?} takes integers, not floats") })
            }
            Self::BuiltIn { .. } => Ok(()),
            Self::Custom(kernel) => kernel.handle_on(device).map(drop),
        }
    }

    /// The kernel, its option, and the key that every other beats.
    pub(super) fn load(self, device: &Device) -> Result<(Kernel, u32, u64)> {
        let (op, format, [least, greatest], index) = match self {
            Self::BuiltIn { op, format, ends, wants_index } => (op, format, ends, if wants_index { INDEX } else { 0 }),
            Self::Custom(kernel) => return Ok((kernel.clone(), 0, 0)),
        };
        // Entry points are for 16, 32 and 64 bits.
        const SUM: (&str, [&str; 3]) = ("sum", ["", "sum_32", "sum_64"]);
        const FLOAT_SUM: (&str, [&str; 3]) = ("float-sum", ["float_sum_16", "float_sum_32", "float_sum_64"]);
        const EXTREME: (&str, [&str; 3]) = ("extreme", ["extreme_16", "extreme_32", "extreme_64"]);
        const BITWISE: (&str, [&str; 3]) = ("bitwise", ["", "bitwise_32", "bitwise_64"]);
        let ((module, entries), option, worst) = match op {
            Op::Sum if format.is_float() => (FLOAT_SUM, format.0, 0),
            Op::Sum => (SUM, 0, 0),
            Op::Min => (EXTREME, format.0 | index, greatest),
            Op::Max => (EXTREME, format.descending().0 | index, least),
            Op::And => (BITWISE, AND, 0),
            Op::Or => (BITWISE, AND | XOR, 0),
            Op::Xor => (BITWISE, XOR, 0),
        };
        Ok((device.kernel(module, entries[format.bits() as usize / 32])?, option, worst))
    }
}
