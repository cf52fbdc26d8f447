//! The built-in operations. Each has its public builder in `mod.rs`, and in `request.rs` the request that this fills in.

pub(crate) mod compact;
pub(crate) mod fold;
pub(crate) mod route;
pub(crate) mod sort;
pub(crate) mod top_k;
