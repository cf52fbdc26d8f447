//! Lanes of a wave that work together.

use super::lanes::{first_of, last_of, lowest, shift};
use super::lowering::{Span, Sweep};
use super::{Lowering, SIZE, ballot, broadcast, butterfly, lane, matching, rank, shuffle};
use crate::{Accumulate, Item, Operator, arch};

/// An aligned power of two of lanes. All the groups of a wave work at once, and none sees another's items.
///
/// ```no_run
/// use wavekit_kernels::wave::Group;
/// use wavekit_kernels::{Arg, Max, Sum};
///
/// # let (score, count, len) = (0.0f32, 0u32, 0);
/// let (offset, total) = Group::WAVE.exclusive_scan(count, 0, Sum);
///
/// let row = Group::new(16).first(len);
/// let (best, column) = row.reduce((score, row.lane()), Arg(Max));
/// ```
///
/// Every result is valid in every lane, and one that is not used costs nothing. Reductions and totals are combined in
/// [tree order](wavekit_shared::reduce), so a float sum has the same bits on every device and under every lowering. The
/// prefixes of a float scan are grouped in a way that is fixed for each [`Lowering`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Group {
    lanes: u32,
    lowering: Lowering,
    /// Whether this lane's item counts.
    counts: bool,
}

impl Group {
    /// The whole wave.
    pub const WAVE: Self = Self::new(SIZE);

    /// Groups of `lanes`, a power of two up to [`SIZE`] that is the same in every lane, and best a constant.
    pub const fn new(lanes: u32) -> Self {
        assert!(lanes.is_power_of_two() && lanes <= SIZE, "a group is a power of two of a wave's lanes");
        Self { lanes, lowering: Lowering::NATIVE, counts: true }
    }

    /// Reduces and scans with these instructions. If the target lacks them, the build fails.
    pub fn lowered(self, lowering: Lowering) -> Self {
        lowering.require();
        Self { lowering, ..self }
    }

    /// Reductions and scans take this lane's item for the identity, unless it `counts`. It still gets their results.
    ///
    /// Every lane must still make the call. Where only some can, use a [`Subset`](super::Subset).
    pub fn only(self, counts: bool) -> Self {
        Self { counts: self.counts & counts, ..self }
    }

    /// [`only`](Self::only) the group's first `count` lanes.
    pub fn first(self, count: u32) -> Self {
        self.only(self.lane() < count)
    }

    /// [`only`](Self::only) the lanes in `mask`, whose lowest bit is the group's first lane.
    pub fn masked(self, mask: u64) -> Self {
        self.only(mask >> self.lane() & 1 != 0)
    }

    /// Cuts each group into segments. One starts at its first lane, and at each lane that is a `head`.
    pub fn segments(self, head: bool) -> Segments {
        let (heads, up_to_here) = (ballot(head | (self.lane() == 0)), lowest(lane() + 1));
        let tails = heads >> 1 | 1 << (SIZE - 1);
        Segments { group: self, first: last_of(heads & up_to_here), last: lane() + first_of(tails >> lane()) }
    }

    /// This lane's number in its group.
    pub fn lane(self) -> u32 {
        lane() & (self.lanes - 1)
    }

    /// The item of the group's lane `source`, modulo its size.
    pub fn shuffle<T: Item>(self, item: T, source: u32) -> T {
        shuffle(item, self.start() | source & (self.lanes - 1))
    }

    /// [`shuffle`](Self::shuffle) from a `source` that is the same in every lane of the wave.
    pub fn broadcast<T: Item>(self, item: T, source: u32) -> T {
        if self.lanes == SIZE { broadcast(item, source) } else { self.shuffle(item, source) }
    }

    /// The item of the lane `distance` lower, if that is in the group.
    pub fn shuffle_up<T: Item>(self, item: T, distance: u32) -> Option<T> {
        let (item, found) = shift(item, |word| arch::shuffle_up(word, distance, self.start()));
        found.then_some(item)
    }

    /// The item of the lane `distance` higher, if that is in the group.
    pub fn shuffle_down<T: Item>(self, item: T, distance: u32) -> Option<T> {
        let (item, found) = shift(item, |word| arch::shuffle_down(word, distance, self.start() + self.lanes - 1));
        found.then_some(item)
    }

    /// The group's votes, that of its first lane in the lowest bit.
    pub fn ballot(self, vote: bool) -> u64 {
        self.own(ballot(vote))
    }

    /// Whether any lane of the group votes true.
    pub fn any(self, vote: bool) -> bool {
        self.ballot(vote) != 0
    }

    /// Whether every lane of the group votes true.
    pub fn all(self, vote: bool) -> bool {
        !self.any(!vote)
    }

    /// How many of the group's `lanes`, as [`ballot`](Self::ballot) gives them, are lower than this one.
    pub fn rank(self, lanes: u64) -> u32 {
        rank(lanes << self.start())
    }

    /// The lanes of the group whose item has the same bits as this one's.
    pub fn matching<T: Item>(self, item: T) -> u64 {
        self.own(matching(item))
    }

    /// Combines the group's items.
    pub fn reduce<T, O: Accumulate<T, Partial: Item>>(self, item: T, operator: O) -> T {
        O::narrow(self.lowering.reduce(self.partial(item, operator), self.lanes, operator))
    }

    /// The items up to this lane's combined, and the group's total.
    pub fn inclusive_scan<T, O: Accumulate<T, Partial: Item>>(self, item: T, operator: O) -> (T, T) {
        self.sweep(item, operator).inclusive::<T, O>()
    }

    /// `initial` combined with the items before this lane's, and the group's total without `initial`.
    pub fn exclusive_scan<T, O: Accumulate<T, Partial: Item>>(self, item: T, initial: T, operator: O) -> (T, T) {
        self.sweep(item, operator).exclusive(initial, operator)
    }

    pub(crate) fn sweep<T, O: Accumulate<T, Partial: Item>>(self, item: T, operator: O) -> Sweep<O::Partial> {
        let span = Span { lanes: self.lanes, first: self.start(), segmented: false };
        self.lowering.scan(self.partial(item, operator), span, operator)
    }

    fn partial<T, O: Accumulate<T>>(self, item: T, operator: O) -> O::Partial {
        if self.counts { O::widen(item) } else { operator.identity() }
    }

    /// The wave's number for the group's first lane.
    fn start(self) -> u32 {
        lane() & (SIZE - self.lanes)
    }

    /// The group's part of a mask of the wave.
    fn own(self, lanes: u64) -> u64 {
        lanes >> self.start() & lowest(self.lanes)
    }
}

/// The runs of lanes that [`Group::segments`] makes. Each is reduced and scanned by itself, as a [`Group`] is.
///
/// ```no_run
/// use wavekit_kernels::Sum;
/// use wavekit_kernels::wave::{self, Group};
///
/// # let (row, product) = (0u32, 0.0f32);
/// let head = wave::shuffle_up(row, 1) != Some(row);
/// let row_sum = Group::WAVE.segments(head).reduce(product, Sum);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Segments {
    group: Group,
    /// The wave's numbers for the ends of this lane's segment.
    first: u32,
    last: u32,
}

impl Segments {
    /// Combines the segment's items, in the group's tree order.
    pub fn reduce<T, O: Accumulate<T, Partial: Item>>(self, item: T, operator: O) -> T {
        O::narrow(self.total(self.group.partial(item, operator), operator))
    }

    /// The segment's items up to this lane's combined, and its total.
    pub fn inclusive_scan<T, O: Accumulate<T, Partial: Item>>(self, item: T, operator: O) -> (T, T) {
        self.sweep(item, operator).inclusive::<T, O>()
    }

    /// `initial` combined with the segment's items before this lane's, and its total without `initial`.
    pub fn exclusive_scan<T, O: Accumulate<T, Partial: Item>>(self, item: T, initial: T, operator: O) -> (T, T) {
        self.sweep(item, operator).exclusive(initial, operator)
    }

    fn sweep<T, O: Accumulate<T, Partial: Item>>(self, item: T, operator: O) -> Sweep<O::Partial> {
        let Self { group, first, .. } = self;
        let item = group.partial(item, operator);
        let sweep = group.lowering.scan(item, Span { lanes: group.lanes, first, segmented: true }, operator);
        Sweep { total: self.total(item, operator), ..sweep }
    }

    /// A segment that reaches into the other half of a subtree includes that half's nearest lane.
    fn total<T: Item>(self, item: T, operator: impl Operator<T>) -> T {
        let nearest = |total, half: u32| {
            let source = if lane() & half == 0 { (lane() | (half - 1)) + 1 } else { (lane() & !(half - 1)) - 1 };
            (shuffle(total, source), (self.first..=self.last).contains(&source))
        };
        butterfly::sweep(item, self.group.lanes, operator, nearest).total
    }
}
