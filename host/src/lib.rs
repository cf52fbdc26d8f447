//! Fast, exact GPU sort, top-k, scan and reduce on HIP and CUDA, with no toolkit to install.
//!
//! A [`Device`] is an AMD GPU, an NVIDIA GPU, or an emulated AMD GPU. Its memory is held in [`Buffer`]s, and work is
//! queued on a [`Stream`]. Drivers are loaded at run time and the kernels are built in. Your own kernels run through
//! [`Module`].

mod argument;
mod backend;
mod buffer;
mod compact;
mod context;
mod device;
mod error;
mod event;
mod fold;
mod key;
mod launch;
mod layout;
mod module;
mod prebuilt;
mod route;
mod scratch;
mod segments;
mod slice;
mod sort;
mod spec;
mod stream;
mod target;
mod top_k;

pub use argument::{Argument, Arguments};
pub use buffer::Buffer;
pub use compact::{Select, Unique};
pub use device::{Device, Memory};
pub use error::{Error, Result};
pub use event::Event;
pub use fold::{Number, Op, Reduce, Scan};
pub use key::Key;
pub use launch::Launch;
pub use module::{Kernel, Module};
pub use route::{Logit, Route};
pub use segments::Offset;
pub use slice::{Slice, SliceMut};
pub use sort::Sort;
pub use spec::DeviceSpec;
pub use stream::Stream;
pub use target::Target;
pub use top_k::{NO_INDEX, TopK};
