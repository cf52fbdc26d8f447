//! The types of operands. An operation is a closure over these, and its signature is read off the closure's type.

use half::f16;

/// How an operand's bits are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Unsigned,
    Signed,
    Float,
    /// SCC in a scalar operation, and a bit of a lane mask in a vector one.
    Flag,
}

/// Where a source comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The instruction's next source field.
    Field,
    /// The same, holding an f16 or an f32 as `op_sel_hi` says.
    MixedField,
    Destination,
    /// The constant that is part of the instruction.
    Immediate,
    Vcc,
    Exec,
    LaneIndex,
    /// The modifier bits that `v_bitop3` uses as its truth table.
    TruthTable,
    /// The `op_sel` bits that the lane permutes use for `fi` and `bound_ctrl`.
    LaneControl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Type {
    pub(crate) kind: Kind,
    /// The width of one element.
    pub(crate) bits: u8,
    /// There are two elements.
    pub(crate) packed: bool,
    pub(crate) origin: Origin,
}

impl Type {
    pub(crate) const fn new(kind: Kind, bits: u8) -> Self {
        Self { kind, bits, packed: false, origin: Origin::Field }
    }

    /// Whether it takes two registers.
    pub(crate) const fn is_wide(self) -> bool {
        self.bits << self.packed as u8 == 64
    }

    /// Whether it takes half a register.
    pub(crate) const fn is_half(self) -> bool {
        self.bits == 16 && !self.packed
    }

    pub(crate) const fn words(self) -> usize {
        1 + self.is_wide() as usize
    }
}

/// A source of an operation.
pub(crate) trait Input: Copy + 'static {
    const TYPE: Type;

    /// Ignores the bits beyond the type's width.
    fn unpack(bits: u64) -> Self;
}

/// A source or result of an operation.
pub(crate) trait Value: Input {
    /// Zero-extends.
    fn pack(self) -> u64;
}

macro_rules! values {
    ($($type:ty: $kind:ident, $bits:ty, $unpack:expr, $pack:expr;)*) => {$(
        impl Input for $type {
            const TYPE: Type = Type::new(Kind::$kind, <$bits>::BITS as u8);

            #[inline(always)]
            fn unpack(bits: u64) -> Self {
                $unpack(bits as $bits)
            }
        }

        impl Value for $type {
            #[inline(always)]
            fn pack(self) -> u64 {
                let bits: $bits = $pack(self);
                bits.into()
            }
        }
    )*};
}

values! {
    u16: Unsigned, u16, u16::from, u16::from;
    u32: Unsigned, u32, u32::from, u32::from;
    u64: Unsigned, u64, u64::from, u64::from;
    i16: Signed, u16, u16::cast_signed, i16::cast_unsigned;
    i32: Signed, u32, u32::cast_signed, i32::cast_unsigned;
    i64: Signed, u64, u64::cast_signed, i64::cast_unsigned;
    f16: Float, u16, f16::from_bits, f16::to_bits;
    f32: Float, u32, f32::from_bits, f32::to_bits;
    f64: Float, u64, f64::from_bits, f64::to_bits;
}

impl Input for bool {
    const TYPE: Type = Type::new(Kind::Flag, 32);

    #[inline(always)]
    fn unpack(bits: u64) -> Self {
        bits as u32 != 0
    }
}

impl<T: Value> Input for [T; 2] {
    const TYPE: Type = Type { packed: true, ..T::TYPE };

    #[inline(always)]
    fn unpack(bits: u64) -> Self {
        [T::unpack(bits), T::unpack(bits >> T::TYPE.bits)]
    }
}

impl<T: Value> Value for [T; 2] {
    #[inline(always)]
    fn pack(self) -> u64 {
        self[0].pack() | self[1].pack() << T::TYPE.bits
    }
}

macro_rules! origins {
    ($($(#[$doc:meta])* $name:ident: $origin:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(crate) struct $name<T>(pub(crate) T);

        impl<T: Input> Input for $name<T> {
            const TYPE: Type = Type { origin: Origin::$origin, ..T::TYPE };

            #[inline(always)]
            fn unpack(bits: u64) -> Self {
                Self(T::unpack(bits))
            }
        }
    )*};
}

origins! {
    /// What the destination held.
    Old: Destination;
    /// The constant that is part of the instruction.
    K: Immediate;
    Mixed: MixedField;
    Vcc: Vcc;
    Exec: Exec;
    LaneIndex: LaneIndex;
    TruthTable: TruthTable;
    LaneControl: LaneControl;
}

/// What an operation gives: a value, a flag, or both.
pub(crate) trait Output {
    const VALUE: Option<Type>;
    const FLAG: bool;

    fn split(self) -> (u64, bool);
}

impl<T: Value> Output for T {
    const VALUE: Option<Type> = Some(T::TYPE);
    const FLAG: bool = false;

    #[inline(always)]
    fn split(self) -> (u64, bool) {
        (self.pack(), false)
    }
}

impl Output for bool {
    const VALUE: Option<Type> = None;
    const FLAG: bool = true;

    #[inline(always)]
    fn split(self) -> (u64, bool) {
        (0, self)
    }
}

impl<T: Value> Output for (T, bool) {
    const VALUE: Option<Type> = Some(T::TYPE);
    const FLAG: bool = true;

    #[inline(always)]
    fn split(self) -> (u64, bool) {
        (self.0.pack(), self.1)
    }
}

/// The most sources that an operation has, implicit ones included.
pub(crate) const MAX_SOURCES: usize = 5;

#[derive(Clone, Copy)]
pub(crate) struct Signature {
    pub(crate) sources: &'static [Type],
    pub(crate) value: Option<Type>,
    pub(crate) flag: bool,
}

/// A closure from the [`Input`]s `Sources` to an [`Output`].
pub(crate) trait Formula<Sources>: Copy + Send + Sync + 'static {
    const SIGNATURE: Signature;

    /// `source` gives the bits of each source, by position.
    fn apply(self, source: impl Fn(usize) -> u64) -> (u64, bool);
}

macro_rules! formulas {
    ($(($($source:ident $position:literal),*))*) => {$(
        impl<F, $($source: Input,)* R: Output> Formula<($($source,)*)> for F
        where
            F: Fn($($source),*) -> R + Copy + Send + Sync + 'static,
        {
            const SIGNATURE: Signature = Signature { sources: &[$($source::TYPE),*], value: R::VALUE, flag: R::FLAG };

            #[inline(always)]
            fn apply(self, source: impl Fn(usize) -> u64) -> (u64, bool) {
                self($($source::unpack(source($position))),*).split()
            }
        }
    )*};
}

formulas!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
