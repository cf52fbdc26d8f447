//! Passing structs to kernels as lists of scalars.
//!
//! rustc does not pass a struct to a kernel as AMD's runtime does. So the host flattens a struct into its numbers and
//! pointers, the entry point takes those one by one, and it gathers them into the struct again.

use super::Hash;

/// A value that can be passed to a kernel: a number, a thin pointer, or a struct that [`signature!`](crate::signature)
/// declared.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take `{Self}`",
    note = "a parameter is a number, a pointer, or a struct that `signature!` declared"
)]
pub trait Parameters: Copy {
    /// The list of this type's scalars, followed by `Rest`.
    type Scalars<Rest: List>: List;

    /// A hash of the names, the order and the types of the scalars.
    const HASH: Hash;

    /// Hands each scalar to `visit`, in order.
    fn flatten(self, visit: &mut impl FnMut(Scalar));

    /// Rebuilds a value from the start of a list, and returns it with the rest of the list.
    fn gather<Rest: List>(scalars: Self::Scalars<Rest>) -> (Self, Rest);
}

/// One parameter of an entry point, as the host passes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// A number of so many `bytes`, in the low end of `bits`.
    Number {
        bits: u64,
        bytes: usize,
    },
    Pointer {
        address: u64,
    },
}

/// A list of types, such as `(u32, (f32, ()))`.
///
/// The empty list is its own tail, and its head is `()`, which takes no place among a kernel's parameters. So one entry
/// point with a fixed number of parameters can stand for every shorter signature.
pub trait List {
    type Head;
    type Tail: List;

    fn new(head: Self::Head, tail: Self::Tail) -> Self;
}

impl List for () {
    type Head = ();
    type Tail = ();

    #[inline(always)]
    fn new((): (), (): ()) {}
}

impl<Head, Tail: List> List for (Head, Tail) {
    type Head = Head;
    type Tail = Tail;

    #[inline(always)]
    fn new(head: Head, tail: Tail) -> Self {
        (head, tail)
    }
}

macro_rules! scalars {
    ($($(<$generic:ident>)? for $type:ty),* => $flatten:expr) => {$(
        impl$(<$generic>)? Parameters for $type {
            type Scalars<Rest: List> = (Self, Rest);

            const HASH: Hash = Hash::EMPTY.text(stringify!($type));

            #[inline]
            fn flatten(self, visit: &mut impl FnMut(Scalar)) {
                let scalar: fn(Self) -> Scalar = $flatten;
                visit(scalar(self));
            }

            #[inline(always)]
            fn gather<Rest: List>(scalars: (Self, Rest)) -> (Self, Rest) {
                scalars
            }
        }
    )*};
}
scalars!(
    for u8, for u16, for u32, for u64, for usize, for i8, for i16, for i32, for i64, for isize, for f32, for f64
    => |number| {
        let (mut word, bytes) = ([0; 8], size_of::<Self>());
        word[..bytes].copy_from_slice(&number.to_le_bytes());
        Scalar::Number { bits: u64::from_le_bytes(word), bytes }
    }
);
scalars!(<T> for *const T, <T> for *mut T => |pointer| Scalar::Pointer { address: pointer.addr() as u64 });

/// Declares structs that kernels can take. Their fields are public, and are any [`Parameters`], such as other such structs.
///
/// `signature!(impl Pitch { slots: u32, inverse: u32 })` does the same for a struct that is declared elsewhere.
#[doc(hidden)]
#[macro_export]
macro_rules! signature {
    (@scalars $rest:ty;) => { $rest };
    (@scalars $rest:ty; $first:ty, $($type:ty,)*) => {
        <$first as $crate::abi::Parameters>::Scalars<$crate::signature!(@scalars $rest; $($type,)*)>
    };
    (impl $name:ident { $($field:ident: $type:ty),* $(,)? }) => {
        impl $crate::abi::Parameters for $name {
            type Scalars<Rest: $crate::abi::List> = $crate::signature!(@scalars Rest; $($type,)*);

            const HASH: $crate::abi::Hash =
                $crate::abi::Hash::EMPTY$(.text(stringify!($field)).then(<$type as $crate::abi::Parameters>::HASH))*;

            #[inline]
            fn flatten(self, visit: &mut impl FnMut($crate::abi::Scalar)) {
                $(<$type as $crate::abi::Parameters>::flatten(self.$field, visit);)*
            }

            #[inline(always)]
            fn gather<Rest: $crate::abi::List>(scalars: Self::Scalars<Rest>) -> (Self, Rest) {
                $(let ($field, scalars) = <$type as $crate::abi::Parameters>::gather(scalars);)*
                (Self { $($field),* }, scalars)
            }
        }
    };
    ($(
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident { $($(#[$field_attribute:meta])* $field:ident: $type:ty),* $(,)? }
    )*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug)]
        $visibility struct $name {
            $($(#[$field_attribute])* pub $field: $type),*
        }

        $crate::signature!(impl $name { $($field: $type),* });
    )*};
}

#[cfg(test)]
mod tests {
    use super::*;

    crate::signature! {
        struct Range { start: i16, end: i16 }
        struct Reversed { end: i16, start: i16 }
        struct Longer { start: i16, end: i32 }
        struct Nested { scale: f32, range: Range, output: *mut u32 }
    }

    #[test]
    fn nested_structs_are_flattened_and_gathered_in_the_same_order() {
        let (nested, ()) = Nested::gather((1.0, (-2, (3, (core::ptr::without_provenance_mut(64), ())))));
        assert_eq!((nested.range.start, nested.range.end), (-2, 3));

        let number = |bits, bytes| Scalar::Number { bits, bytes };
        let expected = [number(0x3f80_0000, 4), number(0xfffe, 2), number(3, 2), Scalar::Pointer { address: 64 }];
        let mut expected = expected.into_iter();
        nested.flatten(&mut |scalar| assert_eq!(Some(scalar), expected.next()));
        assert_eq!(expected.next(), None);
    }

    #[test]
    fn the_hash_depends_on_the_order_and_the_types_of_the_fields() {
        assert_ne!(Range::HASH, Reversed::HASH);
        assert_ne!(Range::HASH, Longer::HASH);
        assert_ne!(<*const u32>::HASH, <*mut u32>::HASH);
    }
}
