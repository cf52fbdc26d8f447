//! Routing tokens to the experts of a mixture-of-experts layer.

use half::{bf16, f16};
use wavekit_shared::codec::Format;
use wavekit_shared::selection::route::{RENORMALIZE, SOFTMAX};
use wavekit_shared::selection::{Room, Seating};

use crate::layout::{Layout, Operand};
use crate::slot::Slot;
use crate::top_k::{batches, teams};
use crate::{Error, Key, Result, Slice, SliceMut, Stream};

const MAX_EXPERTS: usize = 1024;
const MAX_K: usize = 32;

/// The type of a router's logits: `f32`, [`f16`](struct@f16) or [`bf16`].
pub trait Logit: Key + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! logits {
    ($($type:ty),*) => {$(
        impl sealed::Sealed for $type {}
        impl Logit for $type {}
    )*};
}
logits!(f32, f16, bf16);

impl Stream {
    /// Prepares to choose `k` experts for each token. It writes their `weights` and `ids`, the best first.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let logits = stream.upload(&[0.0f32, 2.0, -1.0, 2.0, 9.0, 0.0, 1.0, 8.0])?;
    /// let (mut weights, mut ids) = (stream.zeros(4)?, stream.zeros(4)?);
    /// stream.route(&logits, 2, &mut weights, &mut ids).experts(4).softmax().renormalize().run()?;
    /// assert_eq!(stream.download(&ids)?, [1, 3, 0, 3]);
    /// assert_eq!(stream.download(&weights)?[..2], [0.5, 0.5]);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn route<'a, L: Logit>(
        &'a self,
        logits: impl Into<Slice<'a, L>>,
        k: usize,
        weights: impl Into<SliceMut<'a, f32>>,
        ids: impl Into<SliceMut<'a, u32>>,
    ) -> Route<'a> {
        Route {
            stream: self,
            logits: Operand::new("the logits", logits.into()),
            format: L::FORMAT,
            k,
            weights: Operand::new("the weights", weights.into().into()),
            ids: Operand::new("the ids", ids.into().into()),
            experts: None,
            stride: None,
            bias: Slot::Empty,
            groups: 1,
            kept: 1,
            options: 0,
            scale: 1.0,
        }
    }
}

/// A routing that is being described. Make one with [`Stream::route`]. It takes one launch, and no other memory.
///
/// 1. An expert's *score* is the sigmoid of its logit, or the [`softmax`](Self::softmax) of the token's.
/// 2. Its *merit* is its score plus any [`bias`](Self::bias). A merit that is NaN counts as -inf.
/// 3. If there are [`groups`](Self::groups), only the experts of the best stay.
/// 4. The ids are those of the `k` greatest merits, in order, the lowest id first on ties. They are always distinct and
///    in range.
/// 5. The weights are those experts' scores, [divided by their sum](Self::renormalize) if asked, times the
///    [`scale`](Self::scale).
///
/// All arithmetic is in `f32`, with the GPU's own exponential. So merits that differ only in their last bits may come
/// out in another order on another kind of GPU. A token's result never depends on the other tokens.
///
/// DeepSeek-V3's router is:
///
/// ```
/// # let stream = wavekit::Device::auto()?.stream()?;
/// # let (logits, bias) = (stream.zeros::<f32>(3 * 256)?, stream.zeros(256)?);
/// # let (mut weights, mut ids) = (stream.zeros(3 * 8)?, stream.zeros(3 * 8)?);
/// let route = stream.route(&logits, 8, &mut weights, &mut ids).experts(256);
/// route.bias(&bias).groups(8, 4).renormalize().scale(2.5).run()?;
/// # assert_eq!(stream.download(&weights)?, [2.5 / 8.0; 24]);
/// # Ok::<(), wavekit::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "nothing is routed until `run` is called"]
pub struct Route<'a> {
    stream: &'a Stream,
    logits: Operand<'a>,
    format: Format,
    k: usize,
    weights: Operand<'a>,
    ids: Operand<'a>,
    experts: Option<usize>,
    stride: Option<usize>,
    bias: Slot<Operand<'a>>,
    groups: usize,
    kept: usize,
    options: u32,
    scale: f32,
}

impl<'a> Route<'a> {
    /// Says that each token has `count` logits, at most 1,024. Without it, all the logits are one token's.
    pub fn experts(self, count: usize) -> Self {
        Self { experts: Some(count), ..self }
    }

    /// Says that tokens' logits start `stride` elements apart. What lies between them is not read.
    pub fn stride(self, stride: usize) -> Self {
        Self { stride: Some(stride), ..self }
    }

    /// Scores by the softmax over all of a token's experts, in place of the sigmoid.
    pub fn softmax(self) -> Self {
        Self { options: self.options | SOFTMAX, ..self }
    }

    /// Adds a number for each expert to its score. That changes which are chosen, and not their weights.
    pub fn bias(mut self, bias: impl Into<Slice<'a, f32>>) -> Self {
        self.bias.give(Operand::new("the bias", bias.into()));
        self
    }

    /// Splits the experts into `count` equal groups of neighbours, and chooses only within the `kept` best.
    ///
    /// A group is worth the sum of its two greatest merits, or its greatest if there is no bias or no second expert. A sum
    /// that is NaN counts as -inf, and the lowest group wins a tie.
    pub fn groups(self, count: usize, kept: usize) -> Self {
        Self { groups: count, kept, ..self }
    }

    /// Divides each token's weights by their sum.
    pub fn renormalize(self) -> Self {
        Self { options: self.options | RENORMALIZE, ..self }
    }

    /// Multiplies the weights by `scale`, last of all.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Queues the routing, without waiting for it.
    ///
    /// # Errors
    ///
    /// Nothing is changed if there are too many experts, if the groups do not fit them, if `k` is above 32 or the experts
    /// that stay, if the operands do not hold the same whole number of tokens, or if one belongs to another device.
    pub fn run(self) -> Result<()> {
        let Self { stream, format, k, options, scale, .. } = self;
        let experts = self.experts.unwrap_or(self.logits.len());
        let [groups, group_len, kept] = self.checked_groups(experts)?;

        let (input, output) = (Layout::new(experts, self.stride)?, Layout::new(k, None)?);
        let tokens = input.rows(self.logits)?;
        let logits = self.logits.place(stream, tokens, input)?;
        let bias = self.bias.get()?.map(|bias| bias.whole(stream, experts)).transpose()?;
        let tokens = if k == 0 { 0 } else { tokens };
        let (weights, ids) = (self.weights.place(stream, tokens, output)?, self.ids.place(stream, tokens, output)?);
        if tokens == 0 {
            return Ok(());
        }

        let seating = Seating::new(groups, group_len);
        let team = seating.team(k as u32);
        let entry = match team.0 {
            4 => "route_4",
            8 => "route_8",
            16 => "route_16",
            32 => "route_32",
            _ => "route",
        };
        batches(tokens as u64, team.0).try_for_each(|tokens| {
            let (first, count) = (tokens.start, (tokens.end - tokens.start) as u32);
            #[rustfmt::skip]
            let arguments = (
                logits.row(first), logits.stride, bias.unwrap_or_default().address, weights.row(first), ids.row(first),
                count, format.0, groups, group_len, seating.inverse, kept, k as u32, options, scale, team.0,
            );
            // SAFETY: these are the kernel's parameters and shape. Each operand holds these tokens, and the outputs were
            // borrowed mutably.
            unsafe {
                stream.launch(&stream.device().kernel("route", entry)?, teams(team, count, Room::ROUTE), arguments)
            }
        })
    }

    /// The number of groups, their length, and how many are kept. Groups that change nothing become one.
    fn checked_groups(&self, experts: usize) -> Result<[u32; 3]> {
        let Self { k, groups, kept, .. } = *self;
        if experts > MAX_EXPERTS {
            return Err(Error::TooManyExperts { experts, max: MAX_EXPERTS });
        }
        if !(1..=groups).contains(&kept) || !experts.is_multiple_of(groups) {
            return Err(Error::InvalidGroups { experts, groups, kept });
        }
        let (group_len, len) = (experts / groups, experts / groups * kept);
        if k > len.min(MAX_K) {
            return Err(Error::KTooLarge { k, len, max: len.min(MAX_K) });
        }
        Ok(if kept == groups || group_len <= 1 { [1, experts, 1] } else { [groups, group_len, kept] }.map(|n| n as u32))
    }
}
