//! Entry points for the signatures that `wavekit_shared::abi` declares.

pub use wavekit_shared::abi::*;

/// Defines a kernel whose one parameter is a struct that `signature!` declared. The host passes the struct's scalars, of which
/// there may be 26, and the entry point gathers them again.
#[doc(hidden)]
#[macro_export]
macro_rules! entry_point {
    (
        $(#[doc = $doc:expr])*
        #[threads($($bounds:tt)*)]
        $visibility:vis unsafe fn $name:ident($arguments:ident: $signature:ty) $body:block
    ) => {
        $(#[doc = $doc])*
        #[allow(clippy::missing_safety_doc, dead_code)]
        $visibility unsafe fn $name($arguments: $signature) $body

        $crate::entry_point!(
            @export [$($bounds)*] $name, $signature, <$signature as $crate::abi::Parameters>::Scalars<()>, [],
            a b c d e f g h i j k l m n o p q r s t u v w x y z
        );
    };
    // Each step gives one more parameter its type, which is `()` once the list of scalars has run out.
    (@export $bounds:tt $name:ident, $signature:ty, $list:ty, [$($typed:tt)*], $next:ident $($rest:ident)*) => {
        $crate::entry_point!(
            @export $bounds $name, $signature, <$list as $crate::abi::List>::Tail,
            [$($typed)* $next: <$list as $crate::abi::List>::Head,], $($rest)*
        );
    };
    (@export [$($bounds:tt)*] $name:ident, $signature:ty, $list:ty, [$($parameter:ident: $type:ty,)*],) => {
        const _: fn($list) = |()| ();

        $crate::export_kernel! {
            #[threads($($bounds)*)]
            #[allow(improper_ctypes_definitions, improper_gpu_kernel_arg, reason = "a `()` is not passed at all")]
            fn [stringify!($name)]($($parameter: $type),*) {
                let scalars = $crate::entry_point!(@list $($parameter)*);
                let (arguments, ()) = <$signature as $crate::abi::Parameters>::gather(scalars);
                // SAFETY: whoever launches the kernel meets its conditions.
                unsafe { $name(arguments) }
            }
        }
    };
    (@list) => { () };
    (@list $first:ident $($rest:ident)*) => { $crate::abi::List::new($first, $crate::entry_point!(@list $($rest)*)) };
}

/// Records in the module which ABI a kernel was compiled for, so that the host can refuse to launch it with another.
///
/// The record is an empty kernel, as that is the one thing that every driver can look up. The builder appends the hash to its
/// name, which then is that of `wavekit_shared::abi::Stamp`.
#[doc(hidden)]
#[macro_export]
macro_rules! stamp_abi {
    ($name:ident, $hash:expr) => {
        #[cfg(any(target_arch = "amdgpu", target_arch = "nvptx64"))]
        const _: () = {
            #[unsafe(export_name = concat!("__wavekit_suffix___wavekit_abi_", stringify!($name)))]
            static __SUFFIX: u32 = $hash.suffix();
        };

        $crate::export_kernel! {
            #[threads(1)]
            fn [concat!("__wavekit_abi_", stringify!($name))]() {}
        }
    };
}
