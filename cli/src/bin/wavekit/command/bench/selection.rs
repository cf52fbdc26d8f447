//! Timing top-k and routing, and checking what they wrote.

use std::any::Any;

use anyhow::{Context, Result};
use half::{bf16, f16};
use wavekit::{Key, Logit, Stream};
use wavekit_cli::check::router::Router;
use wavekit_cli::check::{Element, route, top_k};

use super::operation::{Input, checked_rows};
use super::timing::Measurement;

/// The most experts and the greatest `k` that routing takes.
const ROUTING_LIMITS: (usize, usize) = (1024, 32);

impl<K: Element + Key> Input<K> {
    pub(super) fn time_top_k(&self, stream: &Stream, row_len: usize, k: usize) -> Result<Measurement> {
        let rows = self.len() / row_len;
        let keys = self.device.slice(..rows * row_len)?;
        let (mut values, mut indices) = (stream.zeros(rows * k)?, stream.zeros(rows * k)?);
        let bytes = (keys.len() + values.len()) * size_of::<K>() + indices.len() * size_of::<u32>();
        let call = || stream.top_k(keys, k).row_len(row_len).values(&mut values).indices(&mut indices).run();
        let measurement = Measurement::take(stream, bytes, call)?;

        for row in checked_rows(rows) {
            let (keys, span) = (&self.host[row * row_len..][..row_len], row * k..(row + 1) * k);
            let found = (stream.download(values.slice(span.clone())?)?, stream.download(indices.slice(span)?)?);
            top_k::check_row(keys, k, false, Some(&found.0), Some(&found.1)).with_context(|| format!("row {row}"))?;
        }
        Ok(measurement)
    }

    /// `None` if the keys cannot be logits, or the shape is beyond routing.
    pub(super) fn time_route(&self, stream: &Stream, experts: usize, k: usize) -> Option<Result<Measurement>> {
        if experts > ROUTING_LIMITS.0 || k > ROUTING_LIMITS.1 {
            return None;
        }
        let (input, router): (&dyn Any, _) = (self, Router::sigmoid(experts, k));
        (input.downcast_ref().map(|logits| time_route::<f32>(logits, stream, router)))
            .or_else(|| input.downcast_ref().map(|logits| time_route::<f16>(logits, stream, router)))
            .or_else(|| input.downcast_ref().map(|logits| time_route::<bf16>(logits, stream, router)))
    }
}

fn time_route<L: Element + Logit + Into<f64>>(
    input: &Input<L>,
    stream: &Stream,
    router: Router,
) -> Result<Measurement> {
    let Router { experts, k, .. } = router;
    let (tokens, bias) = (input.len() / experts, route::bias(experts, 0));
    let (logits, device_bias) = (input.device.slice(..tokens * experts)?, stream.upload(&bias)?);
    let (mut weights, mut ids) = (stream.zeros(tokens * k)?, stream.zeros(tokens * k)?);
    let bytes = logits.len() * size_of::<L>() + (weights.len() + ids.len()) * size_of::<u32>();
    let call = || router.configure(stream.route(logits, k, &mut weights, &mut ids)).bias(&device_bias).run();
    let measurement = Measurement::take(stream, bytes, call)?;

    for token in checked_rows(tokens) {
        let logits: Vec<f64> = input.host[token * experts..][..experts].iter().map(|&logit| logit.into()).collect();
        let span = token * k..(token + 1) * k;
        let found = (stream.download(weights.slice(span.clone())?)?, stream.download(ids.slice(span)?)?);
        router.check(&logits, &bias, &found.0, &found.1).with_context(|| format!("token {token}"))?;
    }
    Ok(measurement)
}
