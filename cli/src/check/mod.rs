//! Checking a device's results: seeded inputs, and oracles written with plain `std`.

pub mod data;
mod element;
pub mod oracle;

pub use element::Element;
