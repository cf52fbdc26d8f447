//! The lowering that needs only `ds_swizzle` and `v_readlane`.

use super::{Span, Sweep};
use crate::amd::{readlane, swizzle};
use crate::wave::SIZE;
use crate::wave::butterfly::{self, for_halves};
use crate::{Item, Operator};

pub(super) fn reduce<T: Item>(item: T, lanes: u32, operator: impl Operator<T>) -> T {
    let sibling = |total, half| match half {
        1 => swizzle::<0x1f, 0, 1, _>(total),
        2 => swizzle::<0x1f, 0, 2, _>(total),
        4 => swizzle::<0x1f, 0, 4, _>(total),
        8 => swizzle::<0x1f, 0, 8, _>(total),
        _ => swizzle::<0x1f, 0, 16, _>(total),
    };
    let total = butterfly::sweep(item, lanes.min(32), operator, |total, half| (sibling(total, half), true)).total;
    if lanes == 64 { operator.combine(readlane(total, 0), readlane(total, 32)) } else { total }
}

/// Sklansky's scan: the upper half of each subtree takes in the total of the lower.
pub(super) fn scan<T: Item>(item: T, span: Span, operator: impl Operator<T>) -> Sweep<T> {
    let (mut before, mut inclusive) = (operator.identity(), item);
    for_halves(span.lanes, |half| {
        let left = match half {
            1 => swizzle::<0x1e, 0, 0, _>(inclusive),
            2 => swizzle::<0x1c, 1, 0, _>(inclusive),
            4 => swizzle::<0x18, 3, 0, _>(inclusive),
            8 => swizzle::<0x10, 7, 0, _>(inclusive),
            16 => swizzle::<0, 15, 0, _>(inclusive),
            _ => readlane(inclusive, 31),
        };
        if span.crosses(half) {
            (before, inclusive) = (operator.combine(left, before), operator.combine(left, inclusive));
        }
    });
    Sweep { before, inclusive, total: last(inclusive, span.lanes) }
}

/// The item of the last lane of each group.
pub(super) fn last<T: Item>(item: T, lanes: u32) -> T {
    match lanes {
        1 => item,
        2 => swizzle::<0x1f, 1, 0, _>(item),
        4 => swizzle::<0x1f, 3, 0, _>(item),
        8 => swizzle::<0x1f, 7, 0, _>(item),
        16 => swizzle::<0x1f, 15, 0, _>(item),
        SIZE => readlane(item, SIZE - 1),
        _ => swizzle::<0x1f, 31, 0, _>(item),
    }
}
