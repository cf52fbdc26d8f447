//! `wavekit`: the operations and their builders.

use std::fmt::Debug;

use bytemuck::Pod;
use half::{bf16, f16};
use wavekit::{
    Buffer, Error, Kernel, Key, Logit, NO_INDEX, Number, Offset, Op, Reduce, Result, Route, Scan, Select, Slice,
    SliceMut, Sort, Stream, TopK, Unique,
};

implement!(Sort, TopK<f32>, Route, Reduce, Scan, Select, Unique: Debug + Send + Sync + Unpin);
implement!(Op: Copy + Debug + Eq + Send + Sync + 'static);
implement!(u8, u16, u32, u64, i8, i16, i32, i64, f16, bf16, f32, f64: Key);
implement!(u32, u64, i32, i64, f16, bf16, f32, f64: Number);
implement!(f16, bf16, f32: Logit);
implement!(u32, u64: Offset);

fn supertraits<K: Key, S: Pod + wavekit_shared::Key, N: Number, L: Logit, O: Offset>() {
    fn key<K: Key>() {}
    fn plain<T: Pod>() {}
    fn shared<K: wavekit_shared::Key + PartialOrd>() {}
    (key::<S>(), key::<N>(), key::<L>(), plain::<K>(), shared::<K>(), plain::<O>());
}

/// Every entry point, with the least that it asks of its types.
fn generic<'a, K: Key, N: Number, L: Logit, T: Pod, O: Offset>(stream: &'a Stream, kernel: &'a Kernel) -> Result<()> {
    fn from<'a, T>() -> Slice<'a, T> {
        unreachable!()
    }
    fn to<'a, T>() -> SliceMut<'a, T> {
        unreachable!()
    }
    let _: Sort<'a> = stream.sort::<K>(to()).values::<T>(to()).segments::<O>(from());
    let _: Sort<'a> = stream.sort_into::<K>(from(), to()).values_into::<T>(from(), to());
    let _: Sort<'a> = stream.argsort::<K>(from(), to());
    let _: TopK<'a, K> = stream.top_k::<K>(from(), 1usize).values(to());
    let _: Route<'a> = stream.route::<L>(from(), 1usize, to(), to());
    let _: Reduce<'a> = stream.reduce::<N>(from(), to(), Op::Sum).segments::<O>(from());
    let _: [Reduce<'a>; 2] = [stream.argmin::<N>(from(), to()), stream.argmax::<N>(from(), to())];
    // SAFETY: this is never called.
    let _: Reduce<'a> = unsafe { stream.reduce_with::<T>(kernel, from(), to()) };
    let _: Scan<'a> = stream.scan::<N>(to(), Op::Sum).segments::<O>(from());
    let _: Scan<'a> = stream.scan_into::<N>(from(), to(), Op::Sum);
    // SAFETY: this is never called.
    let _: Scan<'a> = unsafe { stream.scan_with::<T>(kernel, from(), to()) };
    let _: Select<'a> = stream.select::<T>(from(), from(), to(), to()).segments::<O>(from());
    let _: Select<'a> = stream.partition::<T>(from(), from(), to(), to());
    let _: Unique<'a> = stream.unique::<K>(from(), to(), to()).segments::<O>(from());
    wavekit::sort::<K>(&mut [])
}

type Builders<'a> = (Sort<'a>, TopK<'a, u8>, Route<'a>, Reduce<'a>, Scan<'a>, Select<'a>, Unique<'a>);

fn builders_are_covariant<'a>(builders: Builders<'static>) -> Builders<'a> {
    builders
}

/// A builder's borrows end at its last use, even though it is still in scope.
fn builders_hold_nothing_until_dropped(buffer: Buffer<u8>, make: for<'a> fn(&'a Buffer<u8>) -> Builders<'a>) {
    let builders = make(&buffer);
    drop(buffer);
}

fn stream() -> Result<Stream> {
    crate::runtime::emulator()?.stream()
}

/// Runs a call in scratch of its own, of the size that it asks for.
macro_rules! run_in_scratch {
    ($stream:expr, $call:expr) => {{
        let bytes: usize = $call.scratch_bytes()?;
        let mut scratch = $stream.zeros::<u8>(bytes)?;
        // SAFETY: there is no other stream.
        let () = unsafe { $call.scratch(&mut scratch) }.run()?;
    }};
}

#[test]
fn sort() -> Result<()> {
    let mut host = [2.5f32, -1.0, 0.5];
    wavekit::sort(&mut host)?;
    assert_eq!(host, [-1.0, 0.5, 2.5]);

    let stream = stream()?;
    let (mut keys, mut values) = (stream.upload(&[1u32, 3, 2, 6, 4, 5])?, stream.upload(&[0u64, 1, 2, 3, 4, 5])?);
    stream.sort(&mut keys).row_len(3usize).descending().values(&mut values).run()?;
    assert_eq!((stream.download(&keys)?, stream.download(&values)?), (vec![3, 2, 1, 6, 5, 4], vec![1, 2, 0, 3, 5, 4]));

    let (mut sorted, mut moved, mut indices) = (stream.zeros(8)?, stream.zeros(8)?, stream.zeros(6)?);
    let sort = stream.sort_into(&keys, &mut sorted).row_len(2).stride(3usize).output_stride(4usize);
    sort.values_into(&values, &mut moved).run()?;
    assert_eq!(stream.download(&sorted)?, [2, 3, 0, 0, 5, 6, 0, 0]);
    assert_eq!(stream.download(&moved)?, [2, 1, 0, 0, 5, 3, 0, 0]);

    stream.argsort(&keys, &mut indices).bits(0u32..1).run()?;
    assert_eq!(stream.download(&indices)?, [1, 3, 5, 0, 2, 4]);

    let offsets = stream.upload(&[0u32, 2, 6])?;
    run_in_scratch!(stream, stream.sort(&mut keys).segments(&offsets).indices(&mut indices));
    assert_eq!((stream.download(&keys)?, stream.download(&indices)?), (vec![2, 3, 1, 4, 5, 6], vec![1, 0, 0, 3, 2, 1]));

    assert!(matches!(stream.sort(&mut keys).row_len(4).run(), Err(Error::PartialRow { elements: 6, len: 4, .. })));
    assert!(matches!(stream.sort(&mut keys).row_len(3).stride(2).run(), Err(Error::RowsOverlap { .. })));
    let (mut long, mut scratch) = (stream.zeros::<u32>(50_000)?, stream.zeros(16)?);
    // SAFETY: there is no other stream.
    let cramped = unsafe { stream.sort(&mut long).scratch(&mut scratch) }.run();
    assert!(matches!(cramped, Err(Error::ScratchTooSmall { found: 16, .. })));
    Ok(())
}

#[test]
fn top_k() -> Result<()> {
    let stream = stream()?;
    let (keys, lengths) = (stream.upload(&[5i32, 7, 6, 0, 9, 8, 1, 0])?, stream.upload(&[3u32, 1])?);
    let (mut values, mut indices) = (stream.zeros(2)?, stream.zeros(6)?);
    run_in_scratch!(stream, stream.top_k(&keys, 2).values(&mut values));
    assert_eq!(stream.download(&values)?, [9, 8]);

    let top_k = stream.top_k(&keys, 2).row_len(3usize).stride(4usize).output_stride(3usize);
    top_k.smallest().lengths(&lengths).indices(&mut indices).run()?;
    assert_eq!(stream.download(&indices)?, [0, 2, 0, 0, NO_INDEX, 0]);
    assert_eq!(NO_INDEX, u32::MAX);

    assert!(matches!(stream.top_k(&keys, 2).run(), Err(Error::NoOutput { .. })));
    let too_many = stream.top_k(keys.slice(..1)?, 2).values(&mut values).run();
    assert!(matches!(too_many, Err(Error::KTooLarge { k: 2, len: 1, .. })));
    Ok(())
}

#[test]
fn route() -> Result<()> {
    let stream = stream()?;
    let (logits, bias) = (stream.zeros::<f32>(5)?, stream.upload(&[0.9f32, -0.9, 0.1, 0.2])?);
    let (mut weights, mut ids) = (stream.zeros::<f32>(2)?, stream.zeros::<u32>(2)?);
    let route = stream.route(&logits, 2, &mut weights, &mut ids).experts(4usize).stride(5usize);
    route.softmax().bias(&bias).groups(2usize, 1usize).renormalize().scale(3.0f32).run()?;
    assert_eq!(stream.download(&ids)?, [3, 2]);
    assert!(stream.download(&weights)?.iter().all(|weight| (1.49998..1.50002).contains(weight)));

    let uneven = stream.route(&logits, 2, &mut weights, &mut ids).groups(2, 1).run();
    assert!(matches!(uneven, Err(Error::InvalidGroups { experts: 5, groups: 2, kept: 1, .. })));
    Ok(())
}

#[test]
fn reduce_and_scan() -> Result<()> {
    let stream = stream()?;
    let (mut input, offsets) = (stream.upload(&[6u32, 3, 9, 1, 5, 9])?, stream.upload(&[0u64, 1, 6])?);
    let (mut pair, mut output) = (stream.zeros::<u32>(2)?, stream.zeros(8)?);
    for (op, expected) in [
        (Op::Sum, [9, 6]),
        (Op::Min, [3, 1]),
        (Op::Max, [6, 5]),
        (Op::And, [2, 1]),
        (Op::Or, [7, 5]),
        (Op::Xor, [5, 4]),
    ] {
        stream.reduce(&input, &mut pair, op).row_len(2usize).stride(3usize).run()?;
        assert_eq!(stream.download(&pair)?, expected, "{op:?}");
    }
    stream.argmin(&input, &mut pair).row_len(3).run()?;
    assert_eq!(stream.download(&pair)?, [1, 0]);
    run_in_scratch!(stream, stream.argmax(&input, &mut pair).segments(&offsets));
    assert_eq!(stream.download(&pair)?, [0, 1]);

    stream.scan_into(&input, &mut output, Op::Sum).row_len(2usize).stride(3usize).output_stride(4usize).run()?;
    assert_eq!(stream.download(&output)?, [6, 9, 0, 0, 1, 6, 0, 0]);
    run_in_scratch!(stream, stream.scan(&mut input, Op::Sum).segments(&offsets).exclusive());
    assert_eq!(stream.download(&input)?, [0, 0, 3, 12, 13, 18]);

    let mut floats = stream.zeros::<f32>(1)?;
    assert!(matches!(stream.scan(&mut floats, Op::Xor).run(), Err(Error::InvalidOptions { .. })));
    Ok(())
}

#[test]
fn select_partition_and_unique() -> Result<()> {
    let stream = stream()?;
    let (input, flags) = (stream.upload(&[1u32, 1, 2, 3, 4, 4])?, stream.upload(&[0u8, 1, 1, 0, 1, 0])?);
    let (offsets, mut counts) = (stream.upload(&[0u32, 3, 6])?, stream.zeros::<u32>(2)?);

    let mut output = stream.zeros(6)?;
    let select = stream.select(&input, &flags, &mut output, &mut counts);
    select.row_len(3usize).stride(3usize).output_stride(3usize).run()?;
    assert_eq!((stream.download(&output)?, stream.download(&counts)?), (vec![1, 2, 0, 4, 0, 0], vec![2, 1]));
    run_in_scratch!(stream, stream.partition(&input, &flags, &mut output, &mut counts).segments(&offsets));
    assert_eq!(stream.download(&output)?, [1, 2, 1, 4, 3, 4]);

    let (mut output, mut lengths) = (stream.zeros(6)?, stream.zeros(6)?);
    stream.unique(&input, &mut output, &mut counts).row_len(2usize).stride(3usize).output_stride(3usize).run()?;
    assert_eq!((stream.download(&output)?, stream.download(&counts)?), (vec![1, 0, 0, 3, 4, 0], vec![1, 2]));
    run_in_scratch!(
        stream,
        stream.unique(&input, &mut output, &mut counts).segments(&offsets).run_lengths(&mut lengths)
    );
    assert_eq!(stream.download(&lengths)?, [2, 1, 0, 1, 2, 0]);
    Ok(())
}

/// `wavekit-cli` exported nothing that was not hidden, but its names for the oracles are kept too.
#[test]
fn the_command_lines_library() {
    assert_eq!(wavekit_cli::check::oracle::argsort(&[2, 1], false), [1, 0]);
    assert_eq!(wavekit_cli::with_key_type!(wavekit_cli::check::KeyType::F16, K => size_of::<K>()), 2);
}
