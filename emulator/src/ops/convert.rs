//! Conversions. Those to integers truncate, saturate and turn NaN into 0, as Rust's `as` does.

use half::{bf16, f16};

use super::{Real, Table};

pub(super) fn define(t: &mut Table) {
    for_types!(T in f32, f64 => {
        t.both("cvt_i32_<t>", |a: T| a as i32);
        t.both("cvt_u32_<t>", |a: T| a as u32);
    });
    for_types!(T in u32, i32 => {
        t.both("cvt_f32_<t>", |a: T| a as f32);
        t.vector("v_cvt_f64_<t>", |a: T| f64::from(a));
    });
    for_types!(T in u16, i16 => {
        t.vector("v_cvt_f16_<t>", |a: T| f16::from_f32(a.into()));
    });
    for byte in 0..4 {
        t.vector(&format!("v_cvt_f32_ubyte{byte}"), move |a: u32| f32::from((a >> (8 * byte)) as u8));
    }
    t.vector("v_cvt_u16_f16", |a: f16| a.widen() as u16);
    t.vector("v_cvt_i16_f16", |a: f16| a.widen() as i16);
    t.vector("v_cvt_flr_i32_f32 v_cvt_floor_i32_f32", |a: f32| a.floor() as i32);
    t.vector("v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32", |a: f32| (a + 0.5).floor() as i32);
    t.vector("v_cvt_u32_u16", |a: u16| u32::from(a));
    t.vector("v_cvt_i32_i16", |a: i16| i32::from(a));

    t.vector("v_cvt_f32_f64", |a: f64| a as f32);
    t.vector("v_cvt_f64_f32", |a: f32| f64::from(a));
    t.both("cvt_f16_f32", f16::from_f32);
    t.both("cvt_f32_f16", f16::to_f32);
    t.scalar("s_cvt_hi_f32_f16", |a: [f16; 2]| a[1].to_f32());
    t.vector("v_cvt_f32_bf16", |a: u16| bf16::from_bits(a).to_f32());

    t.vector("v_pack_b32_f16", |a: f16, b: f16| [a, b]);
    t.vector("v_cvt_pk_f16_f32", |a: f32, b: f32| [a, b].map(f16::from_f32));
    t.vector("v_cvt_pk_bf16_f32", |a: f32, b: f32| [a, b].map(|x| bf16::from_f32(x).to_bits()));
    t.both("cvt_pkrtz_f16_f32 cvt_pk_rtz_f16_f32", |a: f32, b: f32| [a, b].map(toward_zero));
    t.vector("v_sat_pk_u8_i16", |a: [i16; 2]| u16::from_le_bytes(a.map(|x| x.clamp(0, 255) as u8)));
    for (mnemonic, least, most) in [("v_ashr_pk_u8_i32", 0, 255), ("v_ashr_pk_i8_i32", -128, 127)] {
        t.vector(mnemonic, move |a: i32, b: i32, shift: u32| {
            u16::from_le_bytes([a, b].map(|x| x.wrapping_shr(shift).clamp(least, most) as u8))
        });
    }
    t.vector("v_cvt_pk_u16_u32", |a: u32, b: u32| [a, b].map(|x| x.min(u16::MAX.into()) as u16));
    t.vector("v_cvt_pk_i16_i32", |a: i32, b: i32| [a, b].map(|x| x.clamp(i16::MIN.into(), i16::MAX.into()) as i16));
}

fn toward_zero(a: f32) -> f16 {
    let nearest = f16::from_f32(a);
    f16::from_bits(nearest.to_bits() - u16::from(nearest.to_f32().abs() > a.abs()))
}
