//! The subcommands, one a file.

mod bench;
mod devices;
mod selftest;
mod sort;

use anyhow::Result;
use wavekit::{Device, DeviceSpec, Stream};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Sort along the last axis. Ties keep their order, and NaN is greatest
    Sort(sort::Sort),
    /// List the devices, and say why any cannot be used
    Devices,
    /// Check every operation on the device, and print a summary for a bug report
    Selftest(selftest::Selftest),
    /// Time every operation against a copy on the device
    Bench(bench::Bench),
}

impl Command {
    pub(crate) fn run(self, device: DeviceSpec) -> Result<()> {
        match self {
            Self::Sort(sort) => sort.run(device),
            Self::Devices => devices::run(device),
            Self::Selftest(selftest) => selftest.run(&open(device)?),
            Self::Bench(bench) => bench.run(&open(device)?),
        }
    }
}

/// Opens a stream on the device, and names the device on standard error.
fn open(spec: DeviceSpec) -> Result<Stream> {
    let device = Device::open(spec)?;
    let fell_back = spec == DeviceSpec::Auto && is_emulated(&device);
    eprintln!("device: {device}{}", if fell_back { "; no GPU was found, and `wavekit devices` says why" } else { "" });
    Ok(device.stream()?)
}

fn is_emulated(device: &Device) -> bool {
    matches!(device.spec(), DeviceSpec::Emulator(_))
}
