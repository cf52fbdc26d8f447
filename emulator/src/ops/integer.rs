//! The vector unit's integer operations. A `bool` is the lane's bit of a mask.

use super::value::{LaneIndex, Old, TruthTable};
use super::{Table, packed, packed3};

pub(super) fn define(table: &mut Table) {
    sums(table);
    products(table);
    extrema(table);
    logic(table);
    shifts(table);
    bits(table);
}

pub(super) fn add_with_carry(a: u32, b: u32, carry: bool) -> (u32, bool) {
    let sum = a.wrapping_add(b).wrapping_add(carry.into());
    (sum, (sum < a) | (carry & (sum == a)))
}

pub(super) fn subtract_with_borrow(a: u32, b: u32, borrow: bool) -> (u32, bool) {
    (a.wrapping_sub(b).wrapping_sub(borrow.into()), (a < b) | (borrow & (a == b)))
}

/// A search that passed all `bits` bits gives -1.
pub(super) fn position(count: u32, bits: u32) -> u32 {
    if count == bits { u32::MAX } else { count }
}

pub(super) fn leading_signs(a: i32) -> u32 {
    position((a ^ a >> 31).leading_zeros(), 32)
}

/// Extracts `width` bits from bit `start`, extending them as the type does.
macro_rules! bit_field {
    ($type:ty, $value:expr, $start:expr, $width:expr) => {
        match $width {
            0 => 0,
            width => $value.wrapping_shr($start) << (<$type>::BITS - width) >> (<$type>::BITS - width),
        }
    };
}
pub(super) use bit_field;

fn sums(t: &mut Table) {
    for_types!(T in u16, i16, u32, i32 => {
        t.vector("v_add_<t> v_add_nc_<t>", T::wrapping_add);
        t.vector("v_sub_<t> v_sub_nc_<t>", T::wrapping_sub);
        t.vector("v_add_<t>+clamp v_add_nc_<t>+clamp", T::saturating_add);
        t.vector("v_sub_<t>+clamp v_sub_nc_<t>+clamp", T::saturating_sub);
    });
    for_types!(T in u16, u32 => {
        t.vector("v_subrev_<t> v_subrev_nc_<t>", |a: T, b: T| b.wrapping_sub(a));
        t.vector("v_subrev_<t>+clamp v_subrev_nc_<t>+clamp", |a: T, b: T| b.saturating_sub(a));
    });
    for_types!(T in u16, i16 => {
        t.vector("v_pk_add_<t>", packed(T::wrapping_add));
        t.vector("v_pk_sub_<t>", packed(T::wrapping_sub));
        t.vector("v_pk_add_<t>+clamp", packed(T::saturating_add));
        t.vector("v_pk_sub_<t>+clamp", packed(T::saturating_sub));
    });
    t.vector("v_add_co_u32", |a: u32, b: u32| add_with_carry(a, b, false));
    t.vector("v_sub_co_u32", |a: u32, b: u32| subtract_with_borrow(a, b, false));
    t.vector("v_subrev_co_u32", |a: u32, b: u32| subtract_with_borrow(b, a, false));
    t.vector("v_addc_co_u32 v_add_co_ci_u32", add_with_carry);
    t.vector("v_subb_co_u32 v_sub_co_ci_u32", subtract_with_borrow);
    t.vector("v_subbrev_co_u32 v_subrev_co_ci_u32", |a: u32, b: u32, borrow: bool| subtract_with_borrow(b, a, borrow));
    t.vector("v_add3_u32", |a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_add(c));
    t.vector("v_xad_u32", |a: u32, b: u32, c: u32| (a ^ b).wrapping_add(c));
    t.vector("v_sad_u32", |a: u32, b: u32, c: u32| a.abs_diff(b).wrapping_add(c));
    t.vector("v_sad_u16", |a: u32, b: u32, c: u32| {
        let difference = |shift: u32| u32::from(((a >> shift) as u16).abs_diff((b >> shift) as u16));
        c.wrapping_add(difference(0) + difference(16))
    });
    t.vector("v_sad_u8", |a: u32, b: u32, c: u32| {
        let differences = a.to_le_bytes().into_iter().zip(b.to_le_bytes()).map(|(a, b)| u32::from(a.abs_diff(b)));
        c.wrapping_add(differences.sum())
    });
}

fn products(t: &mut Table) {
    let unsigned24 = |a: u32| a & 0xff_ffff;
    let signed24 = |a: i32| a << 8 >> 8;
    let unsigned_high = |a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32;
    let signed_high = |a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as i32;
    t.both("mul_hi_u32", unsigned_high);
    t.both("mul_hi_i32", signed_high);
    t.vector("v_mul_lo_u16", u16::wrapping_mul);
    t.vector("v_pk_mul_lo_u16", packed(u16::wrapping_mul));
    t.vector("v_mul_lo_u32", u32::wrapping_mul);
    t.vector("v_mul_u32_u24", move |a, b| unsigned24(a).wrapping_mul(unsigned24(b)));
    t.vector("v_mul_i32_i24", move |a, b| signed24(a).wrapping_mul(signed24(b)));
    t.vector("v_mul_hi_u32_u24", move |a, b| unsigned_high(unsigned24(a), unsigned24(b)));
    t.vector("v_mul_hi_i32_i24", move |a, b| signed_high(signed24(a), signed24(b)));
    t.vector("v_mad_u32_u24", move |a, b, c: u32| unsigned24(a).wrapping_mul(unsigned24(b)).wrapping_add(c));
    t.vector("v_mad_i32_i24", move |a, b, c: i32| signed24(a).wrapping_mul(signed24(b)).wrapping_add(c));
    t.vector("v_mad_u32_u16", |a: u16, b: u16, c: u32| (u32::from(a) * u32::from(b)).wrapping_add(c));
    t.vector("v_mad_i32_i16", |a: i16, b: i16, c: i32| (i32::from(a) * i32::from(b)).wrapping_add(c));
    t.vector("v_mad_u64_u32 v_mad_co_u64_u32", |a: u32, b: u32, c: u64| c.overflowing_add(u64::from(a) * u64::from(b)));
    t.vector("v_mad_i64_i32 v_mad_co_i64_i32", |a: i32, b: i32, c: i64| {
        let sum = i128::from(i64::from(a) * i64::from(b)) + i128::from(c);
        (sum as i64, sum < 0)
    });
    for_types!(T in u16, i16 => {
        let mad = |a: T, b: T, c: T| a.wrapping_mul(b).wrapping_add(c);
        t.vector("v_mad_<t> v_mad_legacy_<t>", mad);
        t.vector("v_pk_mad_<t>", packed3(mad));
    });
    t.vector("v_dot2_u32_u16", |a: u32, b: u32, c: u32| {
        c.wrapping_add((a & 0xffff) * (b & 0xffff)).wrapping_add((a >> 16) * (b >> 16))
    });
    t.vector("v_dot4_i32_i8", signed_dot);
    t.vector("v_dot4c_i32_i8", |a, b, Old::<i32>(c)| signed_dot(a, b, c));
    t.vector("v_dot4_u32_u8", |a: u32, b: u32, c: u32| {
        let products = a.to_le_bytes().into_iter().zip(b.to_le_bytes()).map(|(a, b)| u32::from(a) * u32::from(b));
        c.wrapping_add(products.sum())
    });
}

fn signed_dot(a: u32, b: u32, c: i32) -> i32 {
    let [a, b] = [a, b].map(|word| word.to_le_bytes().map(|byte| i32::from(byte as i8)));
    c.wrapping_add(a.into_iter().zip(b).map(|(a, b)| a * b).sum())
}

fn extrema(t: &mut Table) {
    for_types!(T in u16, i16, u32, i32 => {
        t.vector("v_min_<t>", T::min);
        t.vector("v_max_<t>", T::max);
        t.vector("v_min3_<t>", |a: T, b: T, c: T| a.min(b).min(c));
        t.vector("v_max3_<t>", |a: T, b: T, c: T| a.max(b).max(c));
        t.vector("v_med3_<t>", |a: T, b: T, c: T| a.min(b).max(a.max(b).min(c)));
    });
    for_types!(T in u32, i32 => {
        t.vector("v_minmax_<t>", |a: T, b: T, c: T| a.min(b).max(c));
        t.vector("v_maxmin_<t>", |a: T, b: T, c: T| a.max(b).min(c));
    });
    for_types!(T in u16, i16 => {
        t.vector("v_pk_min_<t>", packed(T::min));
        t.vector("v_pk_max_<t>", packed(T::max));
    });
}

fn logic(t: &mut Table) {
    for_types!(T in u16, u32 => {
        t.vector("v_mov_b<n>", |a: T| a);
        t.vector("v_cndmask_b<n>", |a: T, b: T, second: bool| if second { b } else { a });
        t.vector("v_not_b<n>", |a: T| !a);
        t.vector("v_and_b<n>", |a: T, b: T| a & b);
        t.vector("v_or_b<n>", |a: T, b: T| a | b);
        t.vector("v_xor_b<n>", |a: T, b: T| a ^ b);
        t.vector("v_bitop3_b<n>", |a: T, b: T, c: T, TruthTable::<T>(table)| {
            let pick = |mask: T, set: T, clear: T| mask & set | !mask & clear;
            let row = |index: u32| (table >> index & 1).wrapping_neg();
            let rows = |first| pick(b, pick(c, row(first + 3), row(first + 2)), pick(c, row(first + 1), row(first)));
            pick(a, rows(4), rows(0))
        });
    });
    t.vector("v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32", |a: u32| a);
    t.vector("v_movrels_b32 v_movreld_b32 v_movrelsd_b32", |a: u32| a);
    t.vector("v_mov_b64", |a: u64| a);
    t.vector("v_pk_mov_b32", |a: [u32; 2], b: [u32; 2]| [a[0], b[0]]);
    t.vector("v_xnor_b32", |a: u32, b: u32| !(a ^ b));
    t.vector("v_or3_b32", |a: u32, b: u32, c: u32| a | b | c);
    t.vector("v_xor3_b32", |a: u32, b: u32, c: u32| a ^ b ^ c);
    t.vector("v_and_or_b32", |a: u32, b: u32, c: u32| a & b | c);
    t.vector("v_bfi_b32", |mask: u32, a: u32, b: u32| mask & a | !mask & b);
}

fn shifts(t: &mut Table) {
    let left = |shift: u16, a: u16| a.wrapping_shl(shift.into());
    let right = |shift: u16, a: u16| a.wrapping_shr(shift.into());
    let signed_right = |shift: i16, a: i16| a.wrapping_shr(shift as u32);
    t.vector("v_lshlrev_b16", left);
    t.vector("v_lshrrev_b16", right);
    t.vector("v_ashrrev_i16", signed_right);
    t.vector("v_pk_lshlrev_b16", packed(left));
    t.vector("v_pk_lshrrev_b16", packed(right));
    t.vector("v_pk_ashrrev_i16", packed(signed_right));
    for_types!(T in u32, u64 => {
        t.vector(&format!("v_lshlrev_b{}", T::BITS), |shift: u32, a: T| a.wrapping_shl(shift));
        t.vector(&format!("v_lshrrev_b{}", T::BITS), |shift: u32, a: T| a.wrapping_shr(shift));
    });
    t.vector("v_ashrrev_i32", |shift: u32, a: i32| a.wrapping_shr(shift));
    t.vector("v_ashrrev_i64", |shift: u32, a: i64| a.wrapping_shr(shift));
    t.vector("v_lshl_or_b32", |a: u32, shift: u32, c: u32| a.wrapping_shl(shift) | c);
    t.vector("v_lshl_add_u32", |a: u32, shift: u32, c: u32| a.wrapping_shl(shift).wrapping_add(c));
    t.vector("v_lshl_add_u64", |a: u64, shift: u32, c: u64| (a << (shift & 7)).wrapping_add(c));
    t.vector("v_add_lshl_u32", |a: u32, b: u32, shift: u32| a.wrapping_add(b).wrapping_shl(shift));
    t.vector("v_alignbit_b32", |high: u32, low: u32, shift: u16| (join(high, low) >> (shift & 31)) as u32);
    t.vector("v_alignbyte_b32", |high: u32, low: u32, shift: u16| (join(high, low) >> (8 * (shift & 3))) as u32);
}

fn bits(t: &mut Table) {
    for_types!(T in u32, i32 => {
        t.vector("v_bfe_<t>", |a: T, start: u32, width: u32| bit_field!(T, a, start, width & 31));
    });
    t.vector("v_bfm_b32", |width: u32, start: u32| (1u32.wrapping_shl(width) - 1).wrapping_shl(start));
    t.vector("v_bfrev_b32", u32::reverse_bits);
    t.vector("v_ffbh_u32 v_clz_i32_u32", |a: u32| position(a.leading_zeros(), 32));
    t.vector("v_ffbl_b32 v_ctz_i32_b32", |a: u32| position(a.trailing_zeros(), 32));
    t.vector("v_ffbh_i32 v_cls_i32", leading_signs);
    t.vector("v_bcnt_u32_b32", |a: u32, b: u32| a.count_ones().wrapping_add(b));
    for (mnemonic, first_lane) in [("v_mbcnt_lo_u32_b32", 0), ("v_mbcnt_hi_u32_b32", 32)] {
        t.vector(mnemonic, move |mask: u32, b: u32, LaneIndex::<u32>(lane)| {
            let below = (1u64 << lane) - 1;
            (mask & (below >> first_lane) as u32).count_ones().wrapping_add(b)
        });
    }
    t.vector("v_perm_b32", |high: u32, low: u32, selectors: u32| {
        let bytes = join(high, low).to_le_bytes();
        u32::from_le_bytes(selectors.to_le_bytes().map(|selector| match usize::from(selector) {
            byte @ 0..8 => bytes[byte],
            sign @ 8..12 => (bytes[2 * (sign - 8) + 1] as i8 >> 7) as u8,
            12 => 0,
            _ => 0xff,
        }))
    });
}

fn join(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
