//! Naming a device.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Target};

/// Which device to open. It prints and parses as `auto`, `hip[:N]`, `cuda[:N]` or `emu[:TARGET]`.
///
/// ```
/// use wavekit::{DeviceSpec, Target};
///
/// assert_eq!("hip:1".parse::<DeviceSpec>()?, DeviceSpec::Hip(1));
/// assert_eq!("emu".parse::<DeviceSpec>()?, DeviceSpec::Emulator(Target::Gfx942));
/// # Ok::<(), wavekit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceSpec {
    /// Whatever [`Device::auto`](crate::Device::auto) picks.
    #[default]
    Auto,
    /// An AMD GPU, by HIP's number for it.
    Hip(u32),
    /// An NVIDIA GPU, by CUDA's number for it.
    Cuda(u32),
    /// An AMD GPU emulated on the CPU.
    Emulator(Target),
}

impl DeviceSpec {
    /// What `emu` means.
    pub(crate) const DEFAULT_EMULATOR: Self = Self::Emulator(Target::Gfx942);

    /// The feature of this crate that the device needs.
    pub(crate) fn feature(self) -> &'static str {
        match self {
            Self::Hip(_) => "hip",
            Self::Cuda(_) => "cuda",
            Self::Auto | Self::Emulator(_) => "emulator",
        }
    }
}

impl fmt::Display for DeviceSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Auto => "auto".into(),
            Self::Hip(index) => format!("hip:{index}"),
            Self::Cuda(index) => format!("cuda:{index}"),
            Self::Emulator(target) => format!("emu:{target}"),
        })
    }
}

impl FromStr for DeviceSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unknown = || Error::UnknownDevice { text: text.into() };
        match (text, text.split_once(':')) {
            ("auto", _) => Ok(Self::Auto),
            ("hip", _) => Ok(Self::Hip(0)),
            ("cuda", _) => Ok(Self::Cuda(0)),
            ("emu", _) => Ok(Self::DEFAULT_EMULATOR),
            (_, Some(("hip", index))) => index.parse().map(Self::Hip).map_err(|_| unknown()),
            (_, Some(("cuda", index))) => index.parse().map(Self::Cuda).map_err(|_| unknown()),
            (_, Some(("emu", target))) => target.parse().map(Self::Emulator),
            _ => Err(unknown()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_printed_parses_back() {
        let emulators = Target::AMD.iter().copied().map(DeviceSpec::Emulator);
        for spec in emulators.chain([DeviceSpec::Auto, DeviceSpec::Hip(3), DeviceSpec::Cuda(0)]) {
            assert_eq!(spec.to_string().parse::<DeviceSpec>().unwrap(), spec);
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "gpu", "hip:", "hip:-1", "cuda:one", "cuda:0:0", "auto:0", "hip:4294967296"] {
            assert!(matches!(text.parse::<DeviceSpec>(), Err(Error::UnknownDevice { .. })), "{text}");
        }
        let message = "emu:gfx803".parse::<DeviceSpec>().unwrap_err().to_string();
        assert!(message.contains("gfx803") && message.contains("gfx12-generic"), "{message}");
    }
}
