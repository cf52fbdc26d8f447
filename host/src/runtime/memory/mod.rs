//! Device memory that can be dropped at any time without waiting for the device.
//!
//! Both drivers wait for every stream when they free memory, and that wait ends a graph capture. So wavekit has a caching
//! allocator, as PyTorch and CUB do: a dropped block goes to the device's [`Pool`], and later allocations reuse it.
//!
//! Queued work may still need the block, so three things decide who may have it next:
//!
//! - Each stream has a [`Timeline`], which counts the commands that it has queued and those known to have finished.
//! - Each allocation has a [`Usage`], which lists the streams that have used it.
//! - When the allocation is dropped, the pool notes how far each of those streams had got: a [`Mark`] for each.
//!
//! For example, stream A has queued 7 commands, and finished 4, when a buffer that only A used is dropped. A may reuse the
//! block at once, as its new work runs after the old. Stream B may reuse it when A is known to have finished 7.

mod allocation;
mod pool;
mod scratch;
mod timeline;
mod transfer;
mod usage;

pub(crate) use allocation::Allocation;
pub(crate) use pool::Pool;
pub(crate) use scratch::Scratch;
pub(crate) use timeline::{Mark, Timeline};
pub(crate) use transfer::{Staging, download_target, read, write};
pub(crate) use usage::Usage;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks state that is whole between any two statements, so that a panic elsewhere cannot have spoilt it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
