//! DeepSeek-V3's routing, of batches from those of decoding to one for training.

use anyhow::{Context, Result};
use half::bf16;
use rayon::prelude::*;
use wavekit::{Buffer, Logit, Stream};
use wavekit_benches::arrays::{draw, unit_float};
use wavekit_benches::{Case, Timer};
use wavekit_check::route::bias;
use wavekit_check::router::Router;

const ROUTER: Router = Router::DEEPSEEK_V3;
const TOKENS: [usize; 5] = [1, 16, 256, 4096, 131_072];

/// A batch that has more logits than `elements` is left out.
pub(crate) fn measure(timer: &mut Timer, stream: &Stream, elements: usize) -> Vec<Result<()>> {
    let batches = TOKENS.into_iter().filter(|tokens| tokens * ROUTER.experts <= elements);
    let each = batches.flat_map(|tokens| {
        let logits = draw(tokens * ROUTER.experts, unit_float);
        let narrow: Vec<_> = logits.iter().map(|&logit| bf16::from_f32(logit)).collect();
        [measure_one(timer, stream, "route f32", &logits), measure_one(timer, stream, "route bf16", &narrow)]
    });
    each.collect()
}

fn measure_one<L>(timer: &mut Timer, stream: &Stream, operation: &str, logits: &[L]) -> Result<()>
where
    L: Logit + Into<f64> + Sync,
{
    let Router { experts, k, .. } = ROUTER;
    let (tokens, bias) = (logits.len() / experts, bias(experts, 0));
    let (input, device_bias) = (stream.upload(logits)?, stream.upload(&bias)?);
    let (mut weights, mut ids) = (stream.zeros(tokens * k)?, stream.upload(&vec![u32::MAX; tokens * k])?);
    let route = |weights: &mut Buffer<f32>, ids: &mut Buffer<u32>| {
        ROUTER.configure(stream.route(&input, k, weights, ids)).bias(&device_bias).run()
    };
    route(&mut weights, &mut ids)?;

    let found = (stream.download(&weights)?, stream.download(&ids)?);
    let each = (logits.par_chunks(experts), found.0.par_chunks(k), found.1.par_chunks(k));
    each.into_par_iter().enumerate().try_for_each(|(token, (logits, weights, ids))| {
        let logits: Vec<f64> = logits.iter().map(|&logit| logit.into()).collect();
        ROUTER.check(&logits, &bias, weights, ids).map(drop).with_context(|| format!("{operation}, token {token}"))
    })?;

    let case = Case {
        operation: operation.into(),
        input: None,
        rows: tokens,
        row_len: experts,
        bytes_moved: size_of_val(logits),
    };
    timer.measure(stream, &case, || route(&mut weights, &mut ids));
    Ok(())
}
