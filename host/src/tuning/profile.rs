//! The thresholds for one model of GPU, and the TOML file that stores them.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use toml::de::{DeTable, DeValue};
use toml_writer::ToTomlValue;

use super::Tuning;
use super::thresholds::{FORMER, Former, THRESHOLDS, Threshold};
use crate::runtime::backend::Properties;
use crate::{Device, Stream};

/// It rises only if the file's layout changes. Thresholds come and go within a version.
const VERSION: u32 = 1;

/// No more of a file is read, as a wrong path may lead to an array or to a device.
const MAX_BYTES: u64 = 64 << 10;

/// What `wavekit tune` searches and writes. It prints as its file. It is not a stable interface.
#[derive(Clone, Debug)]
pub struct Profile {
    /// Both are the driver's words, which no release of wavekit changes. Many GPUs are named "AMD Radeon Graphics".
    gpu: String,
    processor: String,
    /// Each is within its range.
    values: Vec<(&'static Threshold, u32)>,
}

impl Profile {
    /// Every threshold's name, and the values that it can have.
    pub fn ranges() -> impl Iterator<Item = (&'static str, RangeInclusive<u32>)> {
        THRESHOLDS.iter().map(|threshold| (threshold.name, threshold.range.clone()))
    }

    /// Every threshold, as the device has it.
    pub fn of(device: &Device) -> Self {
        let Properties { name, processor, mut tuning, .. } = device.properties().clone();
        let values = THRESHOLDS.iter().map(|threshold| (threshold, *(threshold.field)(&mut tuning))).collect();
        Self { gpu: name, processor, values }
    }

    /// A threshold's value. It panics if there is no such threshold.
    pub fn get(&self, name: &str) -> u32 {
        self.values[self.position(name)].1
    }

    /// The same profile with another value for one threshold. It panics if there is none, or if the value is out of range.
    #[must_use]
    pub fn with(&self, name: &str, value: u32) -> Self {
        let (mut changed, position) = (self.clone(), self.position(name));
        assert!(self.values[position].0.range.contains(&value), "{name} cannot be {value}");
        changed.values[position].1 = value;
        changed
    }

    /// Makes a stream use these thresholds from now on. It keeps its scratch.
    pub fn apply(&self, stream: &mut Stream) {
        stream.set_device(stream.device().tuned(self, None));
    }

    fn position(&self, name: &str) -> usize {
        let position = self.values.iter().position(|(threshold, _)| threshold.name == name);
        position.unwrap_or_else(|| panic!("there is no threshold named {name}"))
    }

    /// The `defaults`, but for the thresholds that this sets.
    pub(crate) fn over(&self, mut defaults: Tuning) -> Tuning {
        self.values.iter().for_each(|&(threshold, value)| *(threshold.field)(&mut defaults) = value);
        defaults
    }

    /// Checks that this was made for the device's model, or says what each of them is.
    pub(crate) fn check_device(&self, device: &Device) -> Result<(), String> {
        let (Self { gpu, processor, .. }, own) = (self, device.properties());
        if (gpu, processor) == (&own.name, &own.processor) {
            return Ok(());
        }
        Err(format!("it is for {gpu:?} ({processor}), but {} is {:?} ({})", device.spec(), own.name, own.processor))
    }

    /// Reads a file, or says what is wrong with it.
    pub(crate) fn read(path: &Path) -> Result<Self, String> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|error| error.to_string())? as u64 > MAX_BYTES {
            return Err(format!("it has over {MAX_BYTES} bytes, which no profile has"));
        }
        Self::parse(str::from_utf8(&bytes).map_err(|_| "it is not text in UTF-8")?, FORMER)
    }

    fn parse(text: &str, former: &[Former]) -> Result<Self, String> {
        let mut file = DeTable::parse(text).map_err(|error| syntax_error(text, &error))?.into_inner();
        let mut take = |key: &str| file.remove(key).map(|value| value.into_inner());

        // A later version may have any layout, so nothing else is looked at before this.
        match number(&take("version").ok_or("it has no `version`")?) {
            Some(VERSION) => {}
            None | Some(0) => return Err("its `version` should be a whole number from 1".into()),
            Some(version) => {
                return Err(format!(
                    "its format is version {version}, but this wavekit reads only up to {VERSION}: update wavekit, or run \
                     `wavekit tune` again"
                ));
            }
        }
        let [gpu, processor] = ["gpu", "processor"].map(|key| match take(key) {
            Some(DeValue::String(text)) => Ok(text.into_owned()),
            Some(_) => Err(format!("its `{key}` should be a string")),
            None => Err(format!("it has no `{key}`")),
        });
        let (gpu, processor) = (gpu?, processor?);
        let values = match take("thresholds") {
            Some(DeValue::Table(table)) => values(&table, former)?,
            Some(_) => return Err("its `thresholds` should be a table".into()),
            None => Vec::new(),
        };
        match file.keys().next() {
            Some(key) => {
                Err(format!("{:?} is not one of `version`, `gpu`, `processor` and `[thresholds]`", key.get_ref()))
            }
            None => Ok(Self { gpu, processor, values }),
        }
    }
}

fn values(table: &DeTable<'_>, former: &[Former]) -> Result<Vec<(&'static Threshold, u32)>, String> {
    let mut values: Vec<(&Threshold, u32)> = Vec::new();
    for (written, value) in table {
        let written: &str = written.get_ref();
        let Some(name) = former.iter().find(|(old, _)| *old == written).map_or(Some(written), |&(_, new)| new) else {
            continue;
        };
        let Some(threshold @ Threshold { range, .. }) = THRESHOLDS.iter().find(|threshold| threshold.name == name)
        else {
            return Err(format!("there is no threshold named {name:?}: it is misspelt, or a later wavekit wrote it"));
        };
        let Some(value) = number(value.get_ref()).filter(|value| range.contains(value)) else {
            return Err(format!("`{written}` should be a whole number from {} to {}", range.start(), range.end()));
        };
        if values.iter().any(|(earlier, _)| earlier.name == name) {
            return Err(format!("it sets `{name}` twice, once by a former name"));
        }
        values.push((threshold, value));
    }
    Ok(values)
}

fn number(value: &DeValue<'_>) -> Option<u32> {
    value.as_integer().and_then(|integer| u32::from_str_radix(integer.as_str(), integer.radix()).ok())
}

/// The parser's own message takes several lines.
fn syntax_error(text: &str, error: &toml::de::Error) -> String {
    let line = error.span().map_or(0, |span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()) + 1;
    format!("line {line} is not valid TOML: {}", error.message())
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# A wavekit profile. It changes only speed, and a threshold that is left out has its default.")?;
        writeln!(f, "version = {VERSION}")?;
        writeln!(f, "gpu = {}\nprocessor = {}", self.gpu.to_toml_value(), self.processor.to_toml_value())?;
        writeln!(f, "\n[thresholds]")?;
        self.values.iter().try_for_each(|(threshold, value)| writeln!(f, "{} = {value}", threshold.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_renamed_threshold_keeps_its_value_and_a_retired_one_is_passed_over() {
        let text = "version = 1\ngpu = 'A'\nprocessor = 'sm_80'\n[thresholds]\nold = 7\ngone = [1, 2]\n";
        let former = [("old", Some("fold_blocks")), ("gone", None)];
        assert_eq!(Profile::parse(text, &former).unwrap().get("fold_blocks"), 7);
        assert!(Profile::parse(text, &former[..1]).unwrap_err().contains("no threshold named \"gone\""));
        assert!(Profile::parse(&format!("{text}fold_blocks = 2"), &former).unwrap_err().contains("twice"));
    }

    #[test]
    fn any_name_of_a_gpu_is_read_as_it_was_written() {
        for gpu in ["", "Radeon™ \"Pro\" 'W'", "a\\b\n\u{1}"] {
            let profile = Profile { gpu: gpu.into(), processor: "gfx942".into(), values: Vec::new() };
            assert_eq!(Profile::parse(&profile.to_string(), &[]).unwrap().gpu, gpu);
        }
    }
}
