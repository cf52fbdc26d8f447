//! The choice of instructions for a reduction or a scan. Nothing above this module depends on it.

mod dpp;
mod shuffle;
mod swizzle;

use super::lane;
use crate::amd::{FAMILY, Family};
use crate::arch::{self, lacks};
use crate::{Accumulate, Item, Operator};

/// A way to reduce and scan across a [`Group`](super::Group).
///
/// ```no_run
/// use wavekit_kernels::Sum;
/// use wavekit_kernels::wave::{Group, Lowering};
///
/// # let item = 0.0f32;
/// let total = Group::new(32).lowered(Lowering::Butterfly).reduce(item, Sum);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lowering {
    /// `ds_swizzle`, and `v_readlane` between the halves of a wave of 64. Any AMD GPU; native to GFX7.
    Swizzle,
    /// DPP within rows, and its row broadcasts between them. Only GFX9, where it is native.
    RowBroadcast,
    /// DPP within rows, and `v_permlanex16` between them. Only RDNA, where it is native.
    Permlane,
    /// Shuffles by index with the lanes 1, 2, 4 and so on away. Any GPU.
    Butterfly,
    /// Shuffles up to scan, and by xor to reduce, or `redux.sync` where that serves. Any GPU; native to NVIDIA.
    ShuffleUp,
}

/// The lanes that a scan covers.
#[derive(Clone, Copy)]
pub(super) struct Span {
    /// The size of the group.
    pub(super) lanes: u32,
    /// The wave's number for the lane where this one's prefix starts.
    pub(super) first: u32,
    /// Whether that can be other than the group's first.
    pub(super) segmented: bool,
}

impl Span {
    /// The part that is in this lane's aligned run of `lanes`.
    fn within(self, lanes: u32) -> Self {
        if self.lanes <= lanes { self } else { Self { lanes, first: self.first.max(lane() & !(lanes - 1)), ..self } }
    }

    /// Whether the lane `distance` lower is part of this one's prefix.
    fn reaches(self, distance: u32) -> bool {
        lane() - self.first >= distance
    }

    /// Whether this lane is in the upper `half` of a subtree, and its prefix includes the lower half's last lane.
    fn crosses(self, half: u32) -> bool {
        (lane() & half != 0) & (!self.segmented | self.reaches(lane() % half + 1))
    }
}

/// One step of a scan, in the lanes where it `applies`. The others get `kept`, which for them equals `own`.
fn extend<T: Item, O: Operator<T>>(left: T, own: T, applies: bool, kept: T, operator: O) -> T {
    let mut combined = operator.combine(left, own);
    if O::ON_WORDS.is_some() || operator.undo(combined, own).is_some() {
        // On integers, the optimiser would choose between `left` and the identity first. That choice cannot be part of
        // the operation's instruction, as NVIDIA's predicate or AMD's DPP move can.
        combined = combined.map_words(arch::hide);
    }
    if applies { combined } else { kept }
}

/// All that a scan can give a lane. The optimiser drops the work for what is not used.
#[derive(Clone, Copy)]
pub(crate) struct Sweep<T> {
    /// The earlier lanes' items combined, or the identity.
    pub(crate) before: T,
    pub(crate) inclusive: T,
    /// Of no use after a lowering's scan of segments.
    pub(crate) total: T,
}

impl<P: Item> Sweep<P> {
    pub(super) fn inclusive<T, O: Accumulate<T, Partial = P>>(self) -> (T, T) {
        (O::narrow(self.inclusive), O::narrow(self.total))
    }

    pub(super) fn exclusive<T, O: Accumulate<T, Partial = P>>(self, initial: T, operator: O) -> (T, T) {
        (O::narrow(operator.combine(O::widen(initial), self.before)), O::narrow(self.total))
    }
}

impl Lowering {
    /// The fastest on the target, and the default.
    pub const NATIVE: Self = match FAMILY {
        Some(Family::Gfx7) => Self::Swizzle,
        Some(Family::Gfx9 | Family::Gfx950) => Self::RowBroadcast,
        Some(Family::Rdna) => Self::Permlane,
        None => Self::ShuffleUp,
    };

    /// Whether the target has its instructions.
    pub const fn is_available(self) -> bool {
        match self {
            Self::Swizzle => FAMILY.is_some(),
            Self::RowBroadcast => matches!(Self::NATIVE, Self::RowBroadcast),
            Self::Permlane => matches!(Self::NATIVE, Self::Permlane),
            Self::Butterfly | Self::ShuffleUp => true,
        }
    }

    pub(super) fn require(self) {
        match self {
            Self::Swizzle if !self.is_available() => lacks!("ds_swizzle"),
            Self::RowBroadcast if !self.is_available() => lacks!("row_bcast15"),
            Self::Permlane if !self.is_available() => lacks!("v_permlanex16"),
            _ => {}
        }
    }

    pub(super) fn reduce<T: Item, O: Operator<T>>(self, item: T, lanes: u32, operator: O) -> T {
        match self {
            Self::Swizzle if const { FAMILY.is_some() } => swizzle::reduce(item, lanes, operator),
            Self::RowBroadcast | Self::Permlane if const { dpp::AVAILABLE } => dpp::reduce(item, lanes, operator),
            Self::Butterfly => shuffle::butterfly(item, Span { lanes, first: 0, segmented: false }, operator).total,
            _ => shuffle::reduce(item, lanes, operator),
        }
    }

    pub(super) fn scan<T: Item>(self, item: T, span: Span, operator: impl Operator<T>) -> Sweep<T> {
        let sweep = match self {
            Self::Swizzle if const { FAMILY.is_some() } => swizzle::scan(item, span, operator),
            Self::RowBroadcast | Self::Permlane if const { dpp::AVAILABLE } => dpp::scan(item, span, operator),
            Self::Butterfly => shuffle::butterfly(item, span, operator),
            _ => shuffle::scan(item, span, operator),
        };
        Sweep { before: operator.undo(sweep.inclusive, item).unwrap_or(sweep.before), ..sweep }
    }
}
