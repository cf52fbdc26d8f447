//! The cases of routing.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use half::{bf16, f16};
use wavekit::{Logit, Stream};

use super::data::Kind;
use super::router::Router;
use super::{Case, Element, KeyType, Layout, Operand, Plan};

/// The types that logits can have.
pub const LOGIT_TYPES: [KeyType; 3] = [KeyType::F32, KeyType::F16, KeyType::Bf16];

/// One routing.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct RouteCase {
    pub router: Router,
    /// One of [`LOGIT_TYPES`].
    pub logit_type: KeyType,
    pub tokens: usize,
    pub input: Layout,
    pub kind: Kind,
    pub seed: u64,
}

pub(super) fn plan(plan: &mut Plan) -> Vec<Box<dyn Case>> {
    let models = Router::MODELS.iter().flat_map(|&router| LOGIT_TYPES.map(|logits| (router, logits, Kind::Normal)));
    let mut settings: Vec<_> = models.collect();
    for experts in plan.row_lens(1024).into_iter().chain([160, 510, 1000]) {
        for kind in [Kind::Normal, Kind::SmallSigned, plan.kind()] {
            settings.push((any_router(plan, experts), plan.pick(&LOGIT_TYPES), kind));
        }
    }
    let case = |(router, logit_type, kind): (Router, _, _)| -> Box<dyn Case> {
        let (tokens, [input, _]) = (plan.rows(router.experts.max(64)), plan.layouts());
        Box::new(RouteCase { router, logit_type, tokens, input, kind, seed: plan.rng.u64(..) })
    };
    settings.into_iter().map(case).collect()
}

fn any_router(plan: &mut Plan, experts: usize) -> Router {
    let divisors: Vec<_> = (1..=experts).filter(|&groups| experts.is_multiple_of(groups)).collect();
    let groups = if plan.rng.u8(..3) == 0 { 1 } else { plan.pick(&divisors) };
    let kept = plan.rng.usize(1..=groups);
    let k = plan.rng.usize(1..=40).min(32).min(experts / groups * kept);
    let [softmax, biased, renormalize] = [(); 3].map(|()| plan.rng.bool());
    Router { experts, k, softmax, biased, groups, kept, renormalize, scale: plan.pick(&[1.0, 2.5, -0.5]) }
}

/// A bias of the size that trained routers have.
pub fn bias(experts: usize, seed: u64) -> Vec<f32> {
    Kind::Normal.generate::<f32>(experts, !seed).into_iter().map(|bias| bias / 8.0).collect()
}

impl Case for RouteCase {
    fn operation(&self) -> &'static str {
        "route"
    }

    fn run(&self, stream: &Stream) -> Result<()> {
        match self.logit_type {
            KeyType::F32 => self.run_with::<f32>(stream),
            KeyType::F16 => self.run_with::<f16>(stream),
            KeyType::Bf16 => self.run_with::<bf16>(stream),
            other => bail!("logits cannot be {other}"),
        }
    }
}

impl RouteCase {
    fn run_with<L: Element + Logit + Into<f64>>(&self, stream: &Stream) -> Result<()> {
        let Self { router, tokens, input, kind, seed, .. } = *self;
        let Router { experts, k, .. } = router;
        let (data, bias) = (kind.generate::<L>(tokens * experts, seed), bias(experts, seed));
        let logits = Operand::input(stream, &data, experts, input)?;
        let device_bias = Operand::input(stream, &bias, experts, input)?;
        let mut weights = Operand::output(stream, tokens * k, k, Layout::default())?;
        let mut ids = Operand::output(stream, tokens * k, k, Layout::default())?;

        let route = stream.route(logits.slice()?, k, weights.slice_mut()?, ids.slice_mut()?);
        let route = router.configure(route).stride(experts + input.gap);
        if router.biased { route.bias(device_bias.slice()?) } else { route }.run()?;

        logits.check_untouched(stream)?;
        let (weights, ids) = (weights.read(stream).context("weights")?, ids.read(stream).context("ids")?);
        let mut clear = 0;
        for (token, ((logits, weights), ids)) in
            data.chunks(experts).zip(weights.chunks(k)).zip(ids.chunks(k)).enumerate()
        {
            let logits: Vec<f64> = logits.iter().map(|&logit| logit.into()).collect();
            clear += usize::from(router.check(&logits, &bias, weights, ids).with_context(|| format!("token {token}"))?);
        }
        // Among hundreds of groups, the last that is kept always has a close rival.
        let must_be_clear = kind == Kind::Normal && tokens >= 32 && router.groups <= 64;
        ensure!(clear > 0 || !must_be_clear, "no token's ids were clear enough to check");
        Ok(())
    }
}

impl fmt::Display for RouteCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { router, logit_type, tokens, input, kind, .. } = self;
        write!(
            f,
            "route {logit_type} rows of {}: {tokens} tokens, {router:?}, {kind:?} data, input {input}",
            router.experts
        )
    }
}
