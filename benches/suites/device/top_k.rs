//! Top-k along rows: of each kind of data beside the peers, and of hard inputs.

use anyhow::{Context, Result};
use half::bf16;
use rayon::prelude::*;
use wavekit::{Buffer, Key, Stream};
use wavekit_benches::{Case, Input, Settings, Timer, blank, check_top_k, repeat};
use wavekit_check::Element;
use wavekit_check::hard::Hard;

/// Rows, their length, and `k`. peers/cub/top_k_calls.cu compiles in the lengths of the first three.
const LARGE: [[usize; 3]; 5] =
    [[262_144, 256, 8], [65_536, 1024, 32], [16_384, 4096, 64], [256, 50_257, 50], [1, 1 << 26, 1024]];

/// Rows as long as a language model's vocabulary or context, in the batches of decoding.
const DECODING_LEN: usize = 131_072;
const DECODING_ROWS: [usize; 4] = [1, 16, 64, 256];
const DECODING_KS: [usize; 3] = [50, 512, 2048];

/// A longer row takes seconds to draw and fills a large file, so it is tried on the first data only.
const LONGEST_WITH_ALL_DATA: usize = 1 << 20;

pub(crate) fn measure(timer: &mut Timer, stream: &Stream, settings: &Settings) -> Vec<Result<()>> {
    let mut outcomes = Vec::new();
    for shape @ [rows, row_len, k] in shapes(settings.elements) {
        outcomes.extend(measure_data::<f32>(timer, stream, settings, shape));
        outcomes.extend(measure_data::<bf16>(timer, stream, settings, shape));
        for pattern in Hard::ALL {
            let sample = (0..rows * row_len).into_par_iter().map(|at| pattern.key(at, row_len)).collect();
            let input = Input { data: format!("hard-{pattern:?}").to_lowercase(), rows, row_len, sample };
            outcomes.push(measure_one(timer, stream, &input, k));
        }
    }
    outcomes
}

/// A shape that has more than `elements` is cut down.
fn shapes(elements: usize) -> Vec<[usize; 3]> {
    let decoding = DECODING_KS.into_iter().flat_map(|k| DECODING_ROWS.map(|rows| [rows, DECODING_LEN, k]));
    let mut shapes = Vec::new();
    for [rows, row_len, k] in LARGE.into_iter().chain(decoding) {
        let row_len = row_len.min(elements);
        let shape = [rows.min(elements / row_len), row_len, k.min(row_len)];
        shapes.extend((!shapes.contains(&shape)).then_some(shape));
    }
    shapes
}

fn measure_data<K: Key + Element>(
    timer: &mut Timer,
    stream: &Stream,
    settings: &Settings,
    [rows, row_len, k]: [usize; 3],
) -> Vec<Result<()>> {
    let inputs = settings.data.iter().filter_map(|data| data.input::<K>(rows, row_len));
    inputs
        .take(if row_len > LONGEST_WITH_ALL_DATA { 1 } else { usize::MAX })
        .map(|input| settings.peers.top_k(&input, k).and_then(|()| measure_one(timer, stream, &input, k)))
        .collect()
}

fn measure_one<K: Key + Element>(timer: &mut Timer, stream: &Stream, input: &Input<K>, k: usize) -> Result<()> {
    let mut keys = stream.zeros(input.elements())?;
    repeat(stream, &input.sample, &mut keys.as_slice_mut())?;
    let (mut values, mut indices) = (stream.zeros(input.rows * k)?, stream.zeros(input.rows * k)?);

    for (operation, is_ordered) in [(format!("top-{k}"), true), (format!("top-{k} unordered"), false)] {
        let case = Case::on(&operation, input, size_of::<K>());
        let top_k = |values: &mut Buffer<K>, indices: &mut Buffer<u32>| {
            let top_k = stream.top_k(&keys, k).row_len(input.row_len).values(values).indices(indices);
            if is_ordered { top_k.run() } else { top_k.unordered().run() }
        };
        blank(stream, &mut values.as_slice_mut())?;
        blank(stream, &mut indices.as_slice_mut())?;
        top_k(&mut values, &mut indices)?;
        check_top_k(input, is_ordered, &stream.download(&values)?, &stream.download(&indices)?, k)
            .with_context(|| case.to_string())?;
        timer.measure(stream, &case, || top_k(&mut values, &mut indices));
    }
    Ok(())
}
