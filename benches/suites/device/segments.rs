//! Segments that all have one length, beside the same keys as rows.

use anyhow::{Context, Result};
use wavekit::{SliceMut, Stream};
use wavekit_benches::{Case, Data, Sorted, Timer, blank, repeat};
use wavekit_check::Distribution;

/// Powers of two fill their size class, and one key more leaves nearly half of the next empty.
const LENS: [usize; 16] = [1, 2, 4, 8, 16, 17, 64, 256, 257, 1024, 4096, 4097, 8192, 8193, 20_000, 131_072];

pub(crate) fn measure(timer: &mut Timer, stream: &Stream, elements: usize) -> Vec<Result<()>> {
    LENS.into_iter().filter(|&len| len <= elements).map(|len| measure_one(timer, stream, elements / len, len)).collect()
}

fn measure_one(timer: &mut Timer, stream: &Stream, rows: usize, row_len: usize) -> Result<()> {
    let input = Data::Drawn(Distribution::Uniform).input::<f32>(rows, row_len).context("there are no keys")?;
    let (len, right) = (input.elements(), Sorted::new(&input));
    let (mut keys, mut sorted) = (stream.zeros(len)?, stream.zeros(len)?);
    repeat(stream, &input.sample, &mut keys.as_slice_mut())?;
    let offsets = stream.upload(&(0..=u32::try_from(len)?).step_by(row_len).collect::<Vec<_>>())?;

    for (operation, offsets) in [("as rows", None), ("as segments", Some(&offsets))] {
        let (case, mut sorted) = (Case::on(operation, &input, 2 * size_of::<f32>()), sorted.as_slice_mut());
        let sort = |sorted: &mut SliceMut<'_, f32>| match offsets {
            None => stream.sort_into(&keys, sorted).row_len(row_len).run(),
            Some(offsets) => stream.sort_into(&keys, sorted).segments(offsets).run(),
        };
        blank(stream, &mut sorted)?;
        sort(&mut sorted)?;
        right.check_keys(&stream.download(&sorted)?).with_context(|| format!("sort {case}"))?;
        timer.measure(stream, &case, || sort(&mut sorted));
    }
    Ok(())
}
