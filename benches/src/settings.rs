//! What to measure and where, from the environment: criterion owns the command line.

use std::env::{self, VarError};
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use wavekit::{Device, DeviceSpec};

use crate::Distribution;

const SUITES: &str = "sort,top-k,arrays";
const ROW_LENS: &str = "8,16,32,64,100,128,256,257,512,1023,1024,2048,3000,4096,8192";

/// Beyond this, a run on the emulator takes hours.
const MOST_EMULATED_ELEMENTS: usize = 1 << 22;

/// The `WAVEKIT_BENCH_*` variables that README.md lists.
#[derive(Debug)]
pub struct Settings {
    /// Where to run.
    pub device: Device,
    /// The names of the groups of operations to measure.
    pub suites: Vec<String>,
    /// How the keys are drawn.
    pub distribution: Distribution,
    /// How many keys there are, before they are cut to whole rows.
    pub elements: usize,
    /// The row lengths to measure.
    pub row_lens: Vec<usize>,
}

impl Settings {
    /// Reads the variables and opens the device.
    pub fn from_env() -> Result<Self> {
        let device = Device::open(variable("WAVEKIT_BENCH_DEVICE", "auto", str::parse)?)?;
        let suites = variable("WAVEKIT_BENCH_SUITES", SUITES, |list| list.split(',').map(str::parse).collect())?;
        let distribution = variable("WAVEKIT_BENCH_DISTRIBUTION", "uniform", Distribution::from_str)?;

        let emulated = matches!(device.spec(), DeviceSpec::Emulator(_));
        let elements = variable("WAVEKIT_BENCH_ELEMENTS", if emulated { "16384" } else { "67108864" }, str::parse)?;
        ensure!(!emulated || elements <= MOST_EMULATED_ELEMENTS, "{elements} elements are too many for {device}");

        let row_lens: Vec<_> =
            variable("WAVEKIT_BENCH_ROW_LENS", ROW_LENS, |list| list.split(',').map(usize::from_str).collect())?;
        ensure!(row_lens.iter().all(|len| (1..=elements).contains(len)), "row lengths must be from 1 to {elements}");

        Ok(Self { device, suites, distribution, elements, row_lens })
    }
}

fn variable<T, E: Into<Error>>(name: &str, default: &str, parse: impl Fn(&str) -> Result<T, E>) -> Result<T> {
    let text = match env::var(name) {
        Err(VarError::NotPresent) => default.into(),
        value => value.with_context(|| format!("cannot read {name}"))?,
    };
    parse(&text).map_err(Into::into).with_context(|| format!("cannot use {name}={text}"))
}
