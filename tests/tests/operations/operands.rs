//! No operation drops an operand in silence.

use wavekit::{Buffer, Device, Error, Op, Result, Stream};

const KEYS: [u32; 4] = [4, 3, 2, 1];

fn emulated() -> Result<Stream> {
    Device::open("emu".parse()?)?.stream()
}

fn buffers<const N: usize>(stream: &Stream) -> [Buffer<u32>; N] {
    [(); N].map(|()| stream.upload(&KEYS).unwrap())
}

#[track_caller]
fn assert_repeated<T: std::fmt::Debug>(result: Result<T>, name: &str) {
    let error = result.expect_err(name);
    assert!(matches!(error, Error::RepeatedOperand { what, .. } if what == name), "{name}: {error}");
    assert!(error.to_string().contains(&format!("{name} twice")), "{error}");
}

#[test]
fn an_operand_that_is_given_twice_is_refused_and_nothing_changes() -> Result<()> {
    let stream = emulated()?;
    let [mut keys, mut a, mut b, mut c] = buffers(&stream);
    let (mut count, logits, mut weights) = (stream.upload(&[9])?, stream.zeros::<f32>(4)?, stream.zeros(4)?);
    let length = stream.upload(&[4])?;

    assert_repeated(stream.sort(&mut keys).values(&mut a).values(&mut b).run(), "the values");
    assert_repeated(stream.sort(&mut keys).values(&mut a).values(&mut b).values(&mut c).run(), "the values");
    assert_repeated(stream.sort(&mut keys).values(&mut a).values_into(&b, &mut c).run(), "the values");
    assert_repeated(stream.sort(&mut keys).values_into(&b, &mut c).values(&mut a).scratch_bytes(), "the values");
    assert_repeated(stream.sort(&mut keys).indices(&mut a).indices(&mut b).run(), "the indices");
    assert_repeated(stream.argsort(&keys, &mut a).indices(&mut b).run(), "the indices");
    assert_repeated(stream.top_k(&keys, 4).values(&mut a).values(&mut b).run(), "the values");
    assert_repeated(stream.top_k(&keys, 4).indices(&mut a).indices(&mut b).run(), "the indices");
    assert_repeated(stream.top_k(&keys, 4).indices(&mut a).lengths(&length).lengths(&length).run(), "the lengths");
    assert_repeated(stream.route(&logits, 4, &mut weights, &mut a).bias(&logits).bias(&logits).run(), "the bias");
    let unique = stream.unique(&keys, &mut a, &mut count);
    assert_repeated(unique.run_lengths(&mut b).run_lengths(&mut c).run(), "the run lengths");

    assert!([keys, a, b, c].iter().all(|buffer| stream.download(buffer).unwrap() == KEYS));
    assert_eq!((stream.download(&count)?, stream.download(&weights)?), (vec![9], vec![0.0; 4]));
    Ok(())
}

#[test]
fn every_operation_checks_its_offsets_and_its_scratch_even_if_it_needs_none() -> Result<()> {
    let (stream, other) = (emulated()?, emulated()?);
    let [mut keys, mut output] = buffers(&stream);
    let (mut count, flags, offsets) = (stream.upload(&[9])?, stream.upload(&[1; 4])?, stream.upload(&[0u32, 4])?);
    let (mut first, mut second, mut foreign) = (stream.zeros(4096)?, stream.zeros(4096)?, other.zeros(4096)?);

    macro_rules! check_scratch {
        ($call:expr) => {
            // SAFETY: no other stream uses any of the scratch.
            unsafe {
                assert_repeated($call.scratch(&mut first).scratch(&mut second).run(), "the scratch");
                assert!(matches!($call.scratch(&mut foreign).run(), Err(Error::WrongDevice { .. })));
            }
        };
    }
    macro_rules! check_both {
        ($($call:expr),*) => {$(
            assert_repeated($call.segments(&offsets).segments(&offsets).run(), "the offsets");
            check_scratch!($call);
        )*};
    }
    check_scratch!(stream.top_k(&keys, 4).indices(&mut output));
    check_both!(
        stream.sort(&mut keys),
        stream.scan(&mut keys, Op::Sum),
        stream.reduce(&keys, &mut count, Op::Sum),
        stream.select(&keys, &flags, &mut output, &mut count),
        stream.unique(&keys, &mut output, &mut count)
    );

    assert!([keys, output].iter().all(|buffer| stream.download(buffer).unwrap() == KEYS));
    assert_eq!(stream.download(&count)?, [9]);
    Ok(())
}

#[test]
fn the_lengths_of_empty_rows_are_checked_too() -> Result<()> {
    let (stream, other) = (emulated()?, emulated()?);
    let (keys, mut none) = (stream.zeros::<f32>(0)?, stream.zeros(0)?);
    let mut top_k = |lengths: &Buffer<u32>| stream.top_k(&keys, 0).lengths(lengths).indices(&mut none).run();
    assert!(matches!(top_k(&other.zeros(3)?), Err(Error::WrongDevice { .. })));
    top_k(&stream.zeros(3)?)
}
