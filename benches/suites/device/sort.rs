//! Sort and stable argsort along rows, out of place, so that every call sees the same unsorted keys.

use anyhow::{Context, Result};
use wavekit::{Buffer, Key, SliceMut, Stream};
use wavekit_benches::{Case, Input, Settings, Sorted, Timer, blank, repeat};
use wavekit_check::{Element, with_key_type};

/// The rows of a small batch, and the least length that is tried in one.
const SMALL_BATCHES: [usize; 3] = [1, 16, 256];
const SMALL_FROM_LEN: usize = 1024;

/// As many whole rows of each length as there are elements for.
pub(crate) fn measure_large(timer: &mut Timer, stream: &Stream, settings: &Settings) -> Result<Vec<Result<()>>> {
    let shapes: Vec<_> = settings.row_lens.iter().map(|&len| (settings.elements / len, len)).collect();
    measure(timer, stream, settings, &shapes)
}

pub(crate) fn measure_small(timer: &mut Timer, stream: &Stream, settings: &Settings) -> Result<Vec<Result<()>>> {
    let lens = settings.row_lens.iter().filter(|&&len| len >= SMALL_FROM_LEN && len.is_power_of_two());
    let shapes = lens.flat_map(|&len| SMALL_BATCHES.map(|rows| (rows, len)));
    measure(timer, stream, settings, &shapes.filter(|(rows, len)| rows * len < settings.elements).collect::<Vec<_>>())
}

fn measure(
    timer: &mut Timer,
    stream: &Stream,
    settings: &Settings,
    shapes: &[(usize, usize)],
) -> Result<Vec<Result<()>>> {
    let mut outcomes = Vec::new();
    for key_type in &settings.key_types {
        outcomes.extend(with_key_type!(key_type, K => measure_type::<K>(timer, stream, settings, shapes))?);
    }
    Ok(outcomes)
}

fn measure_type<K: Key + Element>(
    timer: &mut Timer,
    stream: &Stream,
    settings: &Settings,
    shapes: &[(usize, usize)],
) -> Result<Vec<Result<()>>> {
    let (mut sorts, mut outcomes) = (Sorts::<K>::new(stream, settings.elements)?, Vec::new());
    for &(rows, row_len) in shapes {
        for input in settings.data.iter().filter_map(|data| data.input(rows, row_len)) {
            // The strongest peers are kernels for one length, and there are none for the other lengths.
            if row_len.is_power_of_two() {
                settings.peers.sort(&input)?;
            }
            outcomes.push(sorts.measure(timer, &input));
        }
    }
    Ok(outcomes)
}

/// The memory on both sides, which serves every input.
struct Sorts<'a, K: Key> {
    stream: &'a Stream,
    keys: Buffer<K>,
    sorted: Buffer<K>,
    indices: Buffer<u32>,
    found_keys: Vec<K>,
    found_indices: Vec<u32>,
}

impl<'a, K: Key + Element> Sorts<'a, K> {
    fn new(stream: &'a Stream, len: usize) -> Result<Self> {
        let (keys, sorted, indices) = (stream.zeros(len)?, stream.zeros(len)?, stream.zeros(len)?);
        Ok(Self { stream, keys, sorted, indices, found_keys: vec![K::zeroed(); len], found_indices: vec![0; len] })
    }

    fn measure(&mut self, timer: &mut Timer, input: &Input<K>) -> Result<()> {
        let (stream, len, right) = (self.stream, input.elements(), Sorted::new(input));
        let (found_keys, found_indices) = (&mut self.found_keys[..len], &mut self.found_indices[..len]);
        let (mut sorted, mut indices) = (self.sorted.slice_mut(..len)?, self.indices.slice_mut(..len)?);
        repeat(stream, &input.sample, &mut self.keys.slice_mut(..len)?)?;
        let keys = self.keys.slice(..len)?;

        let case = Case::on("sort", input, 2 * size_of::<K>());
        let sort = |sorted: &mut SliceMut<'_, K>| stream.sort_into(keys, sorted).row_len(input.row_len).run();
        blank(stream, &mut sorted)?;
        sort(&mut sorted)?;
        stream.read(&sorted, found_keys)?;
        right.check_keys(found_keys).with_context(|| case.to_string())?;
        timer.measure(stream, &case, || sort(&mut sorted));

        let case = Case::on("argsort", input, 2 * size_of::<K>() + size_of::<u32>());
        let argsort = |sorted: &mut SliceMut<'_, K>, indices: &mut SliceMut<'_, u32>| {
            stream.sort_into(keys, sorted).row_len(input.row_len).indices(indices).run()
        };
        blank(stream, &mut sorted)?;
        blank(stream, &mut indices)?;
        argsort(&mut sorted, &mut indices)?;
        stream.read(&sorted, found_keys)?;
        stream.read(&indices, found_indices)?;
        right.check_keys(found_keys).and(right.check_indices(found_indices)).with_context(|| case.to_string())?;
        timer.measure(stream, &case, || argsort(&mut sorted, &mut indices));
        Ok(())
    }
}
