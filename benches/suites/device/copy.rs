//! A copy within the device: the bandwidth that other operations are given as a share of.

use anyhow::{Result, ensure};
use wavekit::Stream;
use wavekit_benches::{Case, Timer};

pub(crate) fn measure(timer: &mut Timer, stream: &Stream, keys: &[f32]) -> Result<()> {
    let (from, mut to) = (stream.upload(keys)?, stream.zeros(keys.len())?);
    stream.copy(&from, &mut to)?;
    ensure!(stream.download(&to)? == keys, "the copy differs from its source");

    let case = Case { operation: "copy", rows: 1, row_len: keys.len(), bytes_moved: 2 * size_of_val(keys) };
    timer.measure(stream, case, || stream.copy(&from, &mut to));
    Ok(())
}
