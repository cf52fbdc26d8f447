//! What a sort refuses, and what it accepts at the edge of that.

use wavekit::{Buffer, Device, Error, Result, Stream};

const KEYS: [i32; 6] = [6, 5, 4, 3, 2, 1];

fn emulated() -> Result<Stream> {
    Device::open("emu".parse()?)?.stream()
}

/// The message of the error that `sort` gives, once it is known to have left the keys alone.
fn refusal(sort: impl FnOnce(&Stream, &mut Buffer<i32>) -> Result<()>) -> Result<String> {
    let stream = emulated()?;
    let mut keys = stream.upload(&KEYS)?;
    let error = sort(&stream, &mut keys).expect_err("the sort should be refused");
    assert_eq!(stream.download(&keys)?, KEYS);
    Ok(error.to_string())
}

#[test]
fn rows_must_be_whole_and_apart() -> Result<()> {
    let partial = "6 elements are not a whole number of rows of";
    assert!(refusal(|stream, keys| stream.sort(keys).row_len(4).run())?.starts_with(partial));
    assert!(refusal(|stream, keys| stream.sort(keys).row_len(0).run())?.starts_with(partial));
    assert!(refusal(|stream, keys| stream.sort(keys).row_len(2).stride(5).run())?.starts_with(partial));
    assert!(refusal(|stream, keys| stream.sort(keys).row_len(usize::MAX).run())?.starts_with(partial));
    let overlap = refusal(|stream, keys| stream.sort(keys).row_len(3).stride(2).run())?;
    assert_eq!(overlap, "rows of 3 elements would overlap if they started 2 apart");
    Ok(())
}

#[test]
fn every_operand_must_hold_the_same_rows() -> Result<()> {
    let short = |what| format!("{what} should have 6 elements, not 3");
    let indices = refusal(|stream, keys| stream.sort(keys).row_len(3).indices(&mut stream.zeros(3)?).run())?;
    assert_eq!(indices, short("the indices"));
    let sorted = refusal(|stream, keys| stream.sort_into(&*keys, &mut stream.zeros(3)?).run())?;
    assert_eq!(sorted, short("the sorted keys"));
    let values = refusal(|stream, keys| stream.sort(keys).values(&mut stream.zeros::<f64>(3)?).run())?;
    assert_eq!(values, short("the values"));
    let sorted_values =
        refusal(|stream, keys| stream.sort(keys).values_into(&stream.zeros::<u32>(6)?, &mut stream.zeros(3)?).run())?;
    assert_eq!(sorted_values, short("the sorted values"));
    let strided = refusal(|stream, keys| {
        stream.sort(keys).row_len(3).indices(&mut stream.zeros(6)?).output_stride(usize::MAX).run()
    })?;
    assert!(strided.starts_with("the indices should have"), "{strided}");
    Ok(())
}

#[test]
fn operands_must_be_on_the_streams_device() -> Result<()> {
    let other = emulated()?;
    assert!(refusal(|_, keys| other.sort(keys).run())?.contains("another device"));
    assert!(refusal(|stream, keys| stream.sort(keys).indices(&mut other.zeros(6)?).run())?.contains("another device"));
    Ok(())
}

#[test]
fn a_row_has_fewer_keys_than_an_index_can_count() -> Result<()> {
    let stream = emulated()?;
    let mut keys = stream.zeros::<u8>(1 << 32)?;
    let error = stream.sort(&mut keys).run().unwrap_err();
    assert!(matches!(error, Error::RowTooLong { len: 0x1_0000_0000, max: 0xffff_ffff, .. }), "{error}");
    Ok(())
}

#[test]
fn there_may_be_nothing_to_sort() -> Result<()> {
    let stream = emulated()?;
    let (mut none, mut indices) = (stream.zeros::<f32>(0)?, stream.zeros(0)?);
    for len in [0, 5, 1 << 20] {
        stream.sort(&mut none).row_len(len).indices(&mut indices).run()?;
    }
    let mut keys = stream.upload(&KEYS)?;
    stream.sort(&mut keys).row_len(0).stride(2).run()?;
    assert_eq!(stream.download(&keys)?, KEYS);
    Ok(())
}

#[test]
fn a_value_is_any_plain_type_of_the_right_size() -> Result<()> {
    let stream = emulated()?;
    let (mut keys, mut values) = (stream.upload(&[2u8, 1])?, stream.upload(&[[0u8; 8], [1; 8], [2; 8]])?);
    stream.sort(&mut keys).values(values.slice_mut(1..)?).run()?;
    assert_eq!(stream.download(&values)?, [[0; 8], [2; 8], [1; 8]]);
    Ok(())
}
