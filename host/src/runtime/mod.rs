//! Devices, streams, memory and modules: all that the operations run on.

pub(crate) mod backend;
mod buffer;
mod context;
mod device;
mod event;
mod memory;
mod module;
mod slice;
mod spec;
mod stream;
mod target;

pub use buffer::Buffer;
pub use device::{Device, Memory};
pub use event::Event;
pub use module::{Kernel, Module};
pub use slice::{Slice, SliceMut};
pub use spec::DeviceSpec;
pub use stream::Stream;
pub use target::Target;
