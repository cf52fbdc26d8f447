//! Atomic access to device memory, between the blocks of one GPU. It orders nothing else.
//!
//! Those of `core` are system-wide, which on AMD takes them past the GPU's caches.

/// A word that can be accessed atomically.
pub(crate) trait Atomic: Copy {
    const LOAD: unsafe extern "C" fn(*mut Self) -> Self;
    const STORE: unsafe extern "C" fn(*mut Self, Self);
    const FETCH_ADD: unsafe extern "C" fn(*mut Self, Self) -> Self;
}

macro_rules! atomics {
    ($($word:ty: $load:ident, $store:ident, $fetch_add:ident;)*) => {$(
        // The builder supplies these.
        unsafe extern "C" {
            fn $load(address: *mut $word) -> $word;
            fn $store(address: *mut $word, word: $word);
            fn $fetch_add(address: *mut $word, word: $word) -> $word;
        }

        impl Atomic for $word {
            const LOAD: unsafe extern "C" fn(*mut Self) -> Self = $load;
            const STORE: unsafe extern "C" fn(*mut Self, Self) = $store;
            const FETCH_ADD: unsafe extern "C" fn(*mut Self, Self) -> Self = $fetch_add;
        }
    )*};
}
atomics! {
    u32: wavekit_load_32, wavekit_store_32, wavekit_fetch_add_32;
    u64: wavekit_load_64, wavekit_store_64, wavekit_fetch_add_64;
}

/// # Safety
///
/// The address must be aligned, in device memory, and accessed only atomically while other blocks may use it.
pub(crate) unsafe fn load<A: Atomic>(address: *mut A) -> A {
    // SAFETY: the caller vouches for the address.
    unsafe { A::LOAD(address) }
}

/// # Safety
///
/// As [`load`].
pub(crate) unsafe fn store<A: Atomic>(address: *mut A, word: A) {
    // SAFETY: the caller vouches for the address.
    unsafe { A::STORE(address, word) }
}

/// # Safety
///
/// As [`load`].
pub(crate) unsafe fn fetch_add<A: Atomic>(address: *mut A, word: A) -> A {
    // SAFETY: the caller vouches for the address.
    unsafe { A::FETCH_ADD(address, word) }
}
