//! Comparisons. `v_cmpx_*` is `v_cmp_*` with another destination.

use std::num::FpCategory;

use half::f16;

use super::value::{K, Old};
use super::{Real, Table};

pub(super) fn define(t: &mut Table) {
    for_types!(T in u16, i16, u32, i32, u64, i64, f16, f32, f64 => {
        t.both("cmp_lt_<t>", |a: T, b: T| a < b);
        t.both("cmp_le_<t>", |a: T, b: T| a <= b);
        t.both("cmp_eq_<t>", |a: T, b: T| a == b);
        t.both("cmp_ge_<t>", |a: T, b: T| a >= b);
        t.both("cmp_gt_<t>", |a: T, b: T| a > b);
        t.both("cmp_lg_<t> cmp_ne_<t>", |a: T, b: T| a.lt(&b) | a.gt(&b));
    });
    for_types!(T in f16, f32, f64 => {
        t.both("cmp_nlt_<t>", |a: T, b: T| !a.lt(&b));
        t.both("cmp_nle_<t>", |a: T, b: T| !a.le(&b));
        t.both("cmp_neq_<t>", |a: T, b: T| a != b);
        t.both("cmp_nge_<t>", |a: T, b: T| !a.ge(&b));
        t.both("cmp_ngt_<t>", |a: T, b: T| !a.gt(&b));
        t.both("cmp_nlg_<t>", |a: T, b: T| !(a.lt(&b) | a.gt(&b)));
        t.both("cmp_o_<t>", |a: T, b: T| !(a.is_nan() | b.is_nan()));
        t.both("cmp_u_<t>", |a: T, b: T| a.is_nan() | b.is_nan());
    });
    t.vector("v_cmp_class_f16", |a: f16, classes: u16| classes >> class(a, a.classify()) & 1 == 1);
    for_types!(T in f32, f64 => {
        t.vector("v_cmp_class_<t>", |a: T, classes: u32| classes >> class(a, a.classify()) & 1 == 1);
    });
    for_types!(T in u32, i32 => {
        t.scalar("s_cmpk_lt_<t>", |Old::<T>(a), K::<T>(k)| a < k);
        t.scalar("s_cmpk_le_<t>", |Old::<T>(a), K::<T>(k)| a <= k);
        t.scalar("s_cmpk_eq_<t>", |Old::<T>(a), K::<T>(k)| a == k);
        t.scalar("s_cmpk_ge_<t>", |Old::<T>(a), K::<T>(k)| a >= k);
        t.scalar("s_cmpk_gt_<t>", |Old::<T>(a), K::<T>(k)| a > k);
        t.scalar("s_cmpk_lg_<t>", |Old::<T>(a), K::<T>(k)| a != k);
    });
}

/// Signalling NaN, quiet NaN, then the eight classes from -∞ to +∞.
fn class<T: Real>(a: T, category: FpCategory) -> u32 {
    let from_zero = match category {
        FpCategory::Nan => return u32::from(!a.is_signalling()),
        FpCategory::Zero => 0,
        FpCategory::Subnormal => 1,
        FpCategory::Normal => 2,
        FpCategory::Infinite => 3,
    };
    if a.widen().is_sign_negative() { 5 - from_zero } else { 6 + from_zero }
}
