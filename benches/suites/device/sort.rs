//! Sort and stable argsort along rows, out of place, so that every call sees the same unsorted keys.

use anyhow::{Context, Result};
use bytemuck::Pod;
use wavekit::{Buffer, SliceMut, Stream};
use wavekit_benches::{Case, Timer, check_argsort, check_sort};

/// The keys on both sides, and the outputs, which serve every row length.
pub(crate) struct Sorts<'a> {
    stream: &'a Stream,
    keys: &'a [f32],
    input: Buffer<f32>,
    sorted: Output<f32>,
    indices: Output<u32>,
}

impl<'a> Sorts<'a> {
    pub(crate) fn new(stream: &'a Stream, keys: &'a [f32]) -> Result<Self> {
        let sorted = Output::new(stream, f32::NAN, keys.len())?;
        let indices = Output::new(stream, u32::MAX, keys.len())?;
        Ok(Self { stream, keys, input: stream.upload(keys)?, sorted, indices })
    }

    pub(crate) fn measure_sort(&mut self, timer: &mut Timer, row_len: usize) -> Result<()> {
        let (stream, case) = (self.stream, self.case("sort", row_len, 2));
        let len = case.rows * row_len;
        let (input, mut sorted) = (self.input.slice(..len)?, self.sorted.blank(stream, len)?);

        let sort = |sorted: &mut SliceMut<'_, f32>| stream.sort_into(input, sorted).row_len(row_len).run();
        sort(&mut sorted)?;
        check_sort(&self.keys[..len], row_len, &stream.download(&sorted)?).context("sort")?;
        timer.measure(stream, case, || sort(&mut sorted));
        Ok(())
    }

    pub(crate) fn measure_argsort(&mut self, timer: &mut Timer, row_len: usize) -> Result<()> {
        let (stream, case) = (self.stream, self.case("argsort", row_len, 3));
        let len = case.rows * row_len;
        let input = self.input.slice(..len)?;
        let (mut sorted, mut indices) = (self.sorted.blank(stream, len)?, self.indices.blank(stream, len)?);

        let argsort = |sorted: &mut SliceMut<'_, f32>, indices: &mut SliceMut<'_, u32>| {
            stream.sort_into(input, sorted).row_len(row_len).indices(indices).run()
        };
        argsort(&mut sorted, &mut indices)?;
        check_argsort(&self.keys[..len], row_len, &stream.download(&sorted)?, &stream.download(&indices)?)
            .context("argsort")?;
        timer.measure(stream, case, || argsort(&mut sorted, &mut indices));
        Ok(())
    }

    /// As many whole rows as there are keys for, moving `arrays` arrays of their size.
    fn case(&self, operation: &'static str, row_len: usize, arrays: usize) -> Case<'static> {
        let rows = self.keys.len() / row_len;
        Case { operation, rows, row_len, bytes_moved: arrays * rows * row_len * size_of::<f32>() }
    }
}

/// An output that starts each case as what no check accepts, so that an element left unwritten is caught.
struct Output<T: Pod> {
    buffer: Buffer<T>,
    impossible: Buffer<T>,
}

impl<T: Pod> Output<T> {
    fn new(stream: &Stream, impossible: T, len: usize) -> Result<Self> {
        Ok(Self { buffer: stream.zeros(len)?, impossible: stream.upload(&vec![impossible; len])? })
    }

    fn blank(&mut self, stream: &Stream, len: usize) -> Result<SliceMut<'_, T>> {
        stream.copy(&self.impossible, &mut self.buffer)?;
        Ok(self.buffer.slice_mut(..len)?)
    }
}
