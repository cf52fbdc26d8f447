//! A copy within the device: the bandwidth that other operations are given as a share of.

use anyhow::{Result, ensure};
use wavekit::Stream;
use wavekit_benches::arrays::{draw, unit_float};
use wavekit_benches::{Case, Timer};

pub(crate) fn measure(timer: &mut Timer, stream: &Stream, elements: usize) -> Result<()> {
    let keys = draw(elements, unit_float);
    let (from, mut to) = (stream.upload(&keys)?, stream.zeros(elements)?);
    stream.copy(&from, &mut to)?;
    ensure!(stream.download(&to)? == keys, "the copy differs from its source");

    let bytes_moved = 2 * size_of_val(&*keys);
    let case = Case { operation: "copy".into(), input: None, rows: 1, row_len: elements, bytes_moved };
    timer.measure(stream, &case, || stream.copy(&from, &mut to));
    Ok(())
}
