//! Calling a C library that is loaded at run time.

/// Declares a table of functions that are looked up by name.
macro_rules! functions {
    ($(#[$doc:meta])* $table:ident { $(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)* }) => {
        $(#[$doc])*
        pub(crate) struct $table {
            $(pub(crate) $name: unsafe extern "C" fn($($argument: $type),*) -> $result,)*
        }

        impl $table {
            /// # Safety
            ///
            /// `library` must be the one that they are declared for, and stay loaded for as long as the table is used.
            pub(crate) unsafe fn resolve(library: &libloading::Library) -> Result<Self, libloading::Error> {
                // SAFETY: these are the types that the library's header gives the functions.
                unsafe { Ok(Self { $($name: *library.get(stringify!($name))?,)* }) }
            }
        }
    };
}
