//! Top-k along rows: of random keys, of a language model's logits, and of hard inputs.

use anyhow::{Context, Result};
use half::bf16;
use rayon::prelude::*;
use wavekit::{Buffer, Key, Stream};
use wavekit_benches::{Case, Timer, check_top_k};
use wavekit_check::hard::Hard;

/// Rows, their length, and `k`. comparison/selection.py has the same.
const SHAPES: [[usize; 3]; 8] = [
    [262_144, 256, 8],
    [65_536, 1024, 32],
    [16_384, 4096, 64],
    [256, 131_072, 50],
    [1, 1 << 26, 1024],
    [256, 131_072, 2048],
    [64, 131_072, 2048],
    [1, 131_072, 50],
];

const LOGITS: &[u8] = include_bytes!("../../../examples/data/logits.npy");
const LOGITS_SHAPE: [usize; 3] = [256, 50_257, 50];

/// A shape that has more elements than `keys` is cut down.
pub(crate) fn measure(timer: &mut Timer, stream: &Stream, keys: &[f32]) -> Vec<Result<()>> {
    let mut shapes = Vec::new();
    for [rows, row_len, k] in SHAPES {
        let row_len = row_len.min(keys.len());
        let shape = [rows.min(keys.len() / row_len), row_len, k.min(row_len)];
        shapes.extend((!shapes.contains(&shape)).then_some(shape));
    }
    let narrow: Vec<_> = keys.iter().map(|&key| bf16::from_f32(key)).collect();
    let mut hard = keys.to_vec();

    let mut outcomes = vec![measure_logits(timer, stream, keys.len())];
    for [rows, row_len, k] in shapes {
        let len = rows * row_len;
        outcomes.push(measure_one(timer, stream, "f32", &keys[..len], row_len, k));
        outcomes.push(measure_one(timer, stream, "bf16", &narrow[..len], row_len, k));
        for pattern in Hard::ALL {
            hard[..len].par_iter_mut().enumerate().for_each(|(at, key)| *key = pattern.key(at, row_len));
            outcomes.push(measure_one(timer, stream, &format!("{pattern:?}").to_lowercase(), &hard[..len], row_len, k));
        }
    }
    outcomes
}

fn measure_logits(timer: &mut Timer, stream: &Stream, elements: usize) -> Result<()> {
    let [rows, row_len, k] = LOGITS_SHAPE;
    let logits = npyz::NpyFile::new(LOGITS)?.into_vec::<f32>()?;
    let tiled: Vec<_> = logits.into_iter().cycle().take((elements / row_len).clamp(1, rows) * row_len).collect();
    measure_one(timer, stream, "logits", &tiled, row_len, k)
}

fn measure_one<K: Key + PartialOrd + Sync>(
    timer: &mut Timer,
    stream: &Stream,
    name: &str,
    keys: &[K],
    row_len: usize,
    k: usize,
) -> Result<()> {
    let (operation, rows) = (&format!("top-{k} {name}"), keys.len() / row_len);
    let input = stream.upload(keys)?;
    let (mut values, mut indices) = (stream.zeros(rows * k)?, stream.upload(&vec![u32::MAX; rows * k])?);
    let top_k = |values: &mut Buffer<K>, indices: &mut Buffer<u32>| {
        stream.top_k(&input, k).row_len(row_len).values(values).indices(indices).run()
    };
    top_k(&mut values, &mut indices)?;
    check_top_k(keys, row_len, k, &stream.download(&values)?, &stream.download(&indices)?)
        .with_context(|| operation.clone())?;

    let case = Case { operation, rows, row_len, bytes_moved: size_of_val(keys) };
    timer.measure(stream, case, || top_k(&mut values, &mut indices));
    Ok(())
}
