//! The steps that every command on arrays takes: read, compute and deliver.

use std::{panic, thread};

use anyhow::Result;
use wavekit::{DeviceSpec, Stream};

use crate::output::{Delivery, Results};

/// A command that turns arrays into arrays.
pub(super) trait Job {
    /// What it reads.
    type Inputs;

    fn delivery(&self) -> Result<Delivery>;
    fn read(&self) -> Result<Self::Inputs>;
    fn compute(&self, stream: &Stream, inputs: Self::Inputs) -> Result<Results>;

    /// A GPU's driver takes as long to start, and to stop, as a large file takes to read or write. So the device is
    /// opened while the inputs are read, and closed while the results are written.
    fn run(&self, spec: DeviceSpec) -> Result<()> {
        let delivery = self.delivery()?;
        thread::scope(|scope| {
            let opening = scope.spawn(|| -> Result<Stream> { Ok(super::open(spec)?.stream()?) });
            let inputs = self.read()?;
            let stream = opening.join().unwrap_or_else(|payload| panic::resume_unwind(payload))?;
            super::announce(stream.device(), spec);
            let results = self.compute(&stream, inputs)?;
            scope.spawn(|| drop(stream));
            delivery.deliver(results)
        })
    }
}
