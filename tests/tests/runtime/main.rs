//! The runtime on the device that it picks for itself, and its bindings of the drivers.

mod bindings;
mod profiles;
mod streams;
