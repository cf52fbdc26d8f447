//! Registers, constants and their modifiers.

use crate::ops::Type;

/// The numbers of the special scalar registers.
pub(crate) mod sgpr {
    pub(crate) const VCC: u8 = 106;
    pub(crate) const TTMP: u8 = 108;
    pub(crate) const M0: u8 = 124;
    pub(crate) const EXEC: u8 = 126;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Scalar(u8),
    /// The accumulation registers are numbered from 256.
    Vector(u16),
    Constant(u64),
    Scc,
    LaneIndex,
    /// Reads as zero and ignores writes.
    Null,
}

impl Operand {
    /// The floats that are inline constants.
    pub(super) const FLOATS: [f64; 9] = [0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, 0.159_154_943_091_895_32];
}

/// Some bits of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub(crate) start: u8,
    pub(crate) bits: u8,
}

impl Part {
    pub(crate) const WORD: Self = Self { start: 0, bits: 32 };
    pub(crate) const LOW: Self = Self { start: 0, bits: 16 };
    pub(crate) const HIGH: Self = Self { start: 16, bits: 16 };

    pub(super) fn half(high: bool) -> Self {
        if high { Self::HIGH } else { Self::LOW }
    }

    #[inline(always)]
    pub(crate) fn extract(self, word: u32, signed: bool) -> u32 {
        let (top, unused) = (word << (32 - self.start - self.bits), 32 - self.bits);
        if signed { (top as i32 >> unused) as u32 } else { top >> unused }
    }

    #[inline(always)]
    pub(crate) fn insert(self, word: u32, value: u32) -> u32 {
        word ^ (word ^ value << self.start) & u32::MAX >> (32 - self.bits) << self.start
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub(crate) operand: Operand,
    /// A lane mask is as wide as the wave.
    pub(crate) ty: Type,
    pub(crate) view: View,
    pub(crate) abs: bool,
    /// For each element.
    pub(crate) neg: [bool; 2],
}

impl Source {
    pub(super) fn new(operand: Operand, ty: Type) -> Self {
        Self { operand, ty, view: View::Whole, abs: false, neg: [false; 2] }
    }

    #[inline(always)]
    pub(crate) fn is_modified(&self) -> bool {
        !matches!(self.view, View::Whole) | self.abs | self.neg[0] | self.neg[1]
    }
}

/// Which bits of a source an operation sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum View {
    Whole,
    Part {
        part: Part,
        signed: bool,
    },
    /// For each element of a packed source, whether it is the register's high one.
    Elements([bool; 2]),
    /// An f16, converted to f32.
    Widened(Part),
}

#[derive(Clone, Copy)]
pub(crate) struct Destination {
    pub(crate) operand: Operand,
    pub(crate) ty: Type,
    pub(crate) part: Part,
    pub(crate) rest: Rest,
}

impl Destination {
    pub(super) fn new(operand: Operand, ty: Type) -> Self {
        Self { operand, ty, part: Part::WORD, rest: Rest::Zero }
    }
}

/// What happens to the bits of a destination outside the part that is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rest {
    Zero,
    /// Those above take the sign, and those below are zero.
    Sign,
    Keep,
}

/// The operands whose register number has M0 added. Bits 0 to 2 stand for the sources, and bit 3 for the destination.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Indexed(pub(crate) u8);

impl Indexed {
    pub(crate) const NONE: Self = Self(0);

    pub(super) fn by_mnemonic(mnemonic: &str) -> Self {
        Self(match mnemonic.split('_').nth(1) {
            Some("movrels") => 0b0001,
            Some("movreld") => 0b1000,
            Some("movrelsd") => 0b1001,
            _ => 0,
        })
    }

    pub(crate) fn source(self, position: u8) -> bool {
        (self.0 & 7) >> position & 1 == 1
    }

    pub(crate) fn destination(self) -> bool {
        self.0 & 8 != 0
    }
}
