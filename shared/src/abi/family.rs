//! The kernels that share a signature, and choosing among them.

use core::fmt::Debug;

use super::Parameters;

/// Where a kernel is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// The module, whose kernels are loaded together.
    pub module: &'static str,
    pub name: &'static str,
    /// The name of its signature.
    pub family: &'static str,
}

/// One kernel of the family `F`.
pub struct Entry<F: Family> {
    pub symbol: Symbol,
    pub variant: F::Variant,
}

/// A signature for which [`entries!`](crate::entries) has listed kernels.
pub trait Family: Parameters + 'static {
    /// What tells the kernels apart: the values that are compiled into each.
    type Variant: Copy + Debug;

    const ENTRIES: &[Entry<Self>];

    /// The first kernel whose variant is `wanted`.
    fn find(wanted: impl Fn(Self::Variant) -> bool) -> Option<&'static Entry<Self>> {
        Self::ENTRIES.iter().find(|entry| wanted(entry.variant))
    }

    /// The kernel of exactly this variant. It panics if none is declared.
    #[track_caller]
    fn entry(variant: Self::Variant) -> &'static Entry<Self>
    where
        Self::Variant: PartialEq,
    {
        let Some(entry) = Self::find(|declared| declared == variant) else { panic!("no kernel is for {variant:?}") };
        entry
    }
}

/// The variant of the kernel with this name. An entry point evaluates it at compile time, so it must be declared.
pub const fn variant<F: Family>(name: &str) -> F::Variant {
    let mut entries = F::ENTRIES;
    while let [entry, rest @ ..] = entries {
        if is_same(entry.symbol.name.as_bytes(), name.as_bytes()) {
            return entry.variant;
        }
        entries = rest;
    }
    panic!("`entries!` lists no kernel of this name for this signature")
}

const fn is_same(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([a, left @ ..], [b, right @ ..]) => *a == *b && is_same(left, right),
        _ => left.is_empty() && right.is_empty(),
    }
}

/// Lists the kernels of some signatures, module by module. It implements [`Family`] for each signature, and defines
/// `SYMBOLS`, which has all their kernels. The [module](crate::abi) has an example.
#[doc(hidden)]
#[macro_export]
macro_rules! entries {
    (@symbol $family:ident $module:literal $name:ident) => {
        $crate::abi::Symbol { module: $module, name: stringify!($name), family: stringify!($family) }
    };
    ($($family:ident by $variant:ty { $($module:literal: $($name:ident = $value:expr),+;)+ })+) => {
        $(
            impl $crate::abi::Family for $family {
                type Variant = $variant;

                const ENTRIES: &[$crate::abi::Entry<Self>] = &[$($(
                    $crate::abi::Entry { symbol: $crate::entries!(@symbol $family $module $name), variant: $value },
                )+)+];
            }
        )+

        /// Every kernel that this file declares.
        pub const SYMBOLS: &[$crate::abi::Symbol] = &[$($($($crate::entries!(@symbol $family $module $name),)+)+)+];
    };
}
