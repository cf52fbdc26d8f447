//! Climbing the tree of a group's lanes, with every lane holding the total of the subtree that it is in.

use super::lowering::Sweep;
use super::{SIZE, lane};
use crate::{Item, Operator};

/// Calls `step` with 1, 2, 4 and so on, while that is below `lanes`. The loop unrolls even if `lanes` is not a constant.
pub(super) fn for_halves(lanes: u32, mut step: impl FnMut(u32)) {
    for level in 0..SIZE.ilog2() {
        if lanes > 1 << level {
            step(1 << level);
        }
    }
}

/// `sibling(total, half)` fetches the total of the other `half` lanes of a subtree, and says whether they have one.
pub(super) fn sweep<T: Item, O: Operator<T>>(
    item: T,
    lanes: u32,
    operator: O,
    sibling: impl Fn(T, u32) -> (T, bool),
) -> Sweep<T> {
    let mut sweep = Sweep { before: operator.identity(), inclusive: item, total: item };
    for_halves(lanes, |half| {
        let ((other, found), upper) = (sibling(sweep.total, half), lane() & half != 0);
        if found & upper {
            sweep.before = operator.combine(other, sweep.before);
            sweep.inclusive = operator.combine(other, sweep.inclusive);
        }
        if found {
            let (left, right) = if upper | O::COMMUTES { (other, sweep.total) } else { (sweep.total, other) };
            sweep.total = operator.combine(left, right);
        }
    });
    sweep
}
