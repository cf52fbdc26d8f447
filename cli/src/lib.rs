//! The `wavekit` binary's library only re-exports `wavekit-check`, under the names that it had in release 0.1.

#[doc(hidden)]
pub use wavekit_check::{self as check, with_key_type};
