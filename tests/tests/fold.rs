//! Reduce and scan, beyond the cases of the selftest.

use std::fmt::Debug;

use bytemuck::Pod;
use wavekit::{Device, DeviceSpec, Module, NO_INDEX, Op, Result, Stream, Target};
use wavekit_cli::check::data::Kind;
use wavekit_tests::{group_image, on_each_spec, stream};

fn reduce(stream: &Stream, data: &[f32], op: Op) -> f32 {
    let mut total = stream.zeros(1).unwrap();
    stream.reduce(&stream.upload(data).unwrap(), &mut total, op).run().unwrap();
    stream.download(&total).unwrap()[0]
}

#[test]
fn infinities_and_nans_follow_ieee() {
    const INF: f32 = f32::INFINITY;
    on_each_spec(|spec| {
        let stream = stream(spec);
        assert_eq!(reduce(&stream, &[INF; 10], Op::Min), INF);
        assert_eq!(reduce(&stream, &[-INF; 10], Op::Max), -INF);
        assert_eq!(reduce(&stream, &[1.0, INF, 2.0], Op::Sum), INF);
        assert_eq!(reduce(&stream, &[f32::from_bits(1); 3], Op::Sum).to_bits(), 3);
        assert!(reduce(&stream, &[INF, 1.0, -INF], Op::Sum).is_nan());
    });
}

#[test]
fn a_partly_filled_tile_is_summed() {
    let data: Vec<_> = (0..1000u16).map(f32::from).collect();
    on_each_spec(|spec| assert_eq!(reduce(&stream(spec), &data, Op::Sum), 499_500.0));
}

#[test]
fn empty_rows_give_identities() -> Result<()> {
    let stream = stream(DeviceSpec::Emulator(Target::Gfx942));
    assert_eq!([Op::Sum, Op::Min].map(|op| reduce(&stream, &[], op)), [0.0, f32::INFINITY]);
    let (none, mut indices) = (stream.zeros::<i64>(0)?, stream.zeros(3)?);
    stream.argmax(&none, &mut indices).row_len(0).run()?;
    assert_eq!(stream.download(&indices)?, [NO_INDEX; 3]);
    Ok(())
}

/// A row's sum must not depend on the schedule, on its address, on its neighbours, or on whether it is a segment.
#[test]
fn float_sums_depend_on_their_row_alone() -> Result<()> {
    for (&target, len) in Target::AMD.iter().zip([5, 100, 1000, 8192, 8193, 70_001]) {
        let data = Kind::Normal.generate::<f32>(2 * len, 0);
        let alone = reduce(&stream(DeviceSpec::Emulator(Target::Gfx942)), &data[len..], Op::Sum);

        let stream = Device::hostile_emulator(target, len as u64)?.stream()?;
        let (mut input, mut totals) = (stream.upload(&data)?, stream.zeros(3)?);
        let offsets = stream.upload(&[len as u32, 2 * len as u32])?;
        stream.reduce(&input, totals.slice_mut(..2)?, Op::Sum).row_len(len).run()?;
        stream.reduce(&input, totals.slice_mut(2..)?, Op::Sum).segments(&offsets).run()?;
        stream.scan(&mut input, Op::Sum).row_len(len).run()?;
        assert_eq!(stream.download(totals.slice(1..)?)?, [alone; 2], "rows of {len}");
        assert_eq!(stream.download(&input)?.last(), Some(&alone), "rows of {len}");
    }
    Ok(())
}

/// More than 32² tiles, so that totals pass through three levels of the tree.
#[test]
fn a_scan_of_a_thousand_tiles_survives_a_hostile_schedule() -> Result<()> {
    const LEN: u64 = (32 * 33 + 2) * 4096 + 1;
    let stream = Device::hostile_emulator(Target::Gfx11Generic, 0)?.stream()?;
    let mut odds = stream.upload(&(0..LEN).map(|at| 2 * at + 1).collect::<Vec<_>>())?;
    stream.scan(&mut odds, Op::Sum).exclusive().run()?;
    assert!(stream.download(&odds)?.into_iter().eq((0..LEN).map(|at| at * at)));
    Ok(())
}

#[test]
fn bad_calls_name_their_cause_and_change_nothing() -> Result<()> {
    let stream = stream(DeviceSpec::Emulator(Target::Gfx942));
    let (input, mut output) = (stream.upload(&[1.0f32; 6])?, stream.upload(&[7.0f32; 2])?);
    let (offsets, foreign) = (stream.upload(&[0u32, 3, 6])?, self::stream("emu:gfx90a".parse()?).zeros(6)?);
    for (result, cause) in [
        (stream.reduce(&input, &mut output, Op::Sum).run(), "the totals"),
        (stream.reduce(&input, &mut output, Op::Sum).row_len(4).run(), "not a whole number of rows"),
        (stream.reduce(&input, &mut output, Op::Xor).row_len(3).run(), "takes integers"),
        (stream.reduce(&input, &mut output, Op::Sum).segments(&offsets).row_len(3).run(), "segments cannot also"),
        (stream.reduce(&input, &mut output, Op::Sum).segments(offsets.slice(..0)?).run(), "offsets, not 0"),
        (stream.reduce(&foreign, &mut output, Op::Sum).row_len(3).run(), "belongs to"),
        (stream.scan_into(&input, &mut output, Op::Sum).run(), "the output"),
    ] {
        let message = result.expect_err(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(stream.download(&output)?, [7.0; 2]);
    Ok(())
}

fn check_own<T: Pod + PartialEq + Debug>(
    spec: DeviceSpec,
    name: &str,
    data: &[T],
    combine: fn(T, T) -> T,
) -> Result<()> {
    let stream = stream(spec);
    let image = group_image("fold", stream.device().target().name().parse().unwrap());
    let (kernel, input) = (Module::load(stream.device(), &image)?.kernel(name)?, stream.upload(data)?);
    for len in [1, 7, 700, data.len()] {
        let (mut prefixes, mut totals) = (stream.zeros(data.len())?, stream.zeros(data.len() / len)?);
        // SAFETY: `fold_kernel!` declared the kernel, for this type.
        unsafe {
            stream.scan_with(&kernel, &input, &mut prefixes).row_len(len).run()?;
            stream.reduce_with(&kernel, &input, &mut totals).row_len(len).run()?;
        }
        let mut expected = data.to_vec();
        for at in (0..data.len()).filter(|at| at % len > 0) {
            expected[at] = combine(expected[at - 1], data[at]);
        }
        assert!(stream.download(&prefixes)? == expected, "{name}, rows of {len}");
        assert!(
            stream.download(&totals)?.iter().eq(expected.iter().skip(len - 1).step_by(len)),
            "{name}, rows of {len}"
        );
    }
    Ok(())
}

#[test]
#[ignore = "needs rust-src: cargo xtask test"]
fn an_authors_operators_see_their_operands_in_order() {
    let bits = Kind::Bits.generate::<u32>(21_000, 0);
    // An odd determinant keeps a long product from reaching zero.
    let matrices: Vec<_> = bits.iter().map(|&x| [x | 1, x << 3, x >> 5, x.swap_bytes() | 1]).collect();
    let bytes: Vec<_> = bits.iter().map(|&x| [x as u8 & 3, (x >> 8) as u8 & 3, (x >> 16) as u8]).collect();
    on_each_spec(|spec| {
        let product = |a: [u32; 4], b: [u32; 4]| {
            std::array::from_fn(|at| a[at & 2].wrapping_mul(b[at & 1]).wrapping_add(a[at | 1].wrapping_mul(b[at | 2])))
        };
        check_own(spec, "product", &matrices, product).unwrap();
        let ends_and_sum = |a: [u8; 3], b: [u8; 3]| {
            [if a[0] > 0 { a[0] } else { b[0] }, if b[1] > 0 { b[1] } else { a[1] }, a[2].wrapping_add(b[2])]
        };
        check_own(spec, "ends_and_sum", &bytes, ends_and_sum).unwrap();
    });
}
