//! Buffers, streams, events and modules, on the device that `Device::auto` picks.

use std::ops::Bound;
use std::thread;
use std::time::Duration;

use proptest::prelude::*;
use wavekit::{Buffer, Device, DeviceSpec, Error, Event, Kernel, Launch, Module, Result, Slice, Stream, Target};
use wavekit_emulator::CodeObject;
use wavekit_tests::any_image;

fn stream() -> Result<Stream> {
    Device::auto()?.stream()
}

fn emulator() -> Result<Device> {
    Device::open(DeviceSpec::Emulator(Target::Gfx942))
}

#[test]
fn copies_between_any_two_slices_match_std() -> Result<()> {
    let stream = stream()?;
    let config = ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) };
    proptest!(config, |(from in 0..5000usize, to in 0..5000usize, len in 0..5000usize)| {
        // Three bytes, so that the slices start at every alignment.
        let source: Vec<_> = (0..from + len).map(|i| [i as u8, (i >> 8) as u8, 1]).collect();
        let mut expected = vec![[0; 3]; to + len + 1];
        expected[to..to + len].copy_from_slice(&source[from..]);

        let (source, mut target) = (stream.upload(&source)?, stream.zeros(expected.len())?);
        stream.copy(source.slice(from..)?, target.slice_mut(to..to + len)?)?;
        prop_assert_eq!(stream.download(&target)?, expected);
    });
    Ok(())
}

#[test]
fn the_halves_of_one_buffer_can_be_input_and_output() -> Result<()> {
    let stream = stream()?;
    let mut buffer = stream.upload(&[1, 2, 3, 4, 5])?;
    let (head, mut tail) = buffer.split_at_mut(2)?;
    stream.copy(&head, tail.slice_mut(1..)?)?;
    assert_eq!(stream.download(&buffer)?, [1, 2, 3, 1, 2]);
    Ok(())
}

#[test]
fn a_range_is_valid_exactly_when_std_says_so() -> Result<()> {
    let (stream, data) = (stream()?, [1u16, 2, 3]);
    let buffer = stream.upload(&data)?;
    let ends = [0, 1, 2, 3, 4, usize::MAX].into_iter().flat_map(|at| [Bound::Included(at), Bound::Excluded(at)]);
    let bounds = ends.chain([Bound::Unbounded]);
    for range in bounds.clone().flat_map(|start| bounds.clone().map(move |end| (start, end))) {
        match data.get(range) {
            Some(expected) => assert_eq!(stream.download(buffer.slice(range)?)?, expected),
            None => assert!(matches!(buffer.slice(range), Err(Error::OutOfRange { .. })), "{range:?}"),
        }
    }
    Ok(())
}

#[test]
fn elements_may_have_no_bytes() -> Result<()> {
    let stream = stream()?;
    assert_eq!(stream.download(&stream.upload(&[(); 3])?)?, [(); 3]);
    assert_eq!(stream.download(&stream.zeros::<f32>(0)?)?, []);
    Ok(())
}

#[test]
fn a_copy_between_different_lengths_changes_nothing() -> Result<()> {
    let stream = stream()?;
    let (short, mut long) = (stream.upload(&[1, 2])?, stream.upload(&[7, 8, 9])?);
    for outcome in [stream.copy(&short, &mut long), stream.write(&[1, 2], &mut long)] {
        assert_eq!(outcome.unwrap_err().to_string(), "the destination should have 2 elements, not 3");
    }
    assert_eq!(stream.download(&long)?, [7, 8, 9]);
    Ok(())
}

#[test]
fn an_allocation_that_is_too_large_is_an_error() -> Result<()> {
    let stream = stream()?;
    for len in [1 << 50, 1 << 61, usize::MAX] {
        let error = stream.zeros::<u64>(len).unwrap_err();
        assert!(matches!(error, Error::OutOfMemory { bytes, .. } if bytes == 8 * len as u128), "{error:?}");
    }
    assert_eq!(stream.download(&stream.zeros::<u64>(1)?)?, [0]);
    Ok(())
}

#[test]
fn a_buffer_outlives_its_stream_and_gives_its_memory_back() -> Result<()> {
    let device = emulator()?;
    let before = device.memory()?.free;
    let buffer = device.stream()?.upload(&[5u32; 100])?;
    assert_eq!(before - device.memory()?.free, 400);
    assert_eq!(device.stream()?.download(&buffer)?, [5; 100]);
    drop(buffer);
    assert_eq!(device.memory()?.free, before);
    Ok(())
}

#[test]
fn events_are_timed_in_the_order_they_were_recorded() -> Result<()> {
    let stream = stream()?;
    let (from, mut to) = (stream.zeros::<u8>(1 << 20)?, stream.zeros(1 << 20)?);
    let start = stream.record()?;
    stream.copy(&from, &mut to)?;
    let end = stream.record()?;
    assert!(end.duration_since(&start)? > Duration::ZERO);
    assert_eq!(start.duration_since(&end)?, Duration::ZERO);
    Ok(())
}

#[test]
fn nothing_can_be_used_on_another_device() -> Result<()> {
    let (theirs, ours) = (emulator()?.stream()?, stream()?);
    let (mut foreign, mut own) = (theirs.upload(&[1u8])?, ours.upload(&[2u8])?);
    let image = any_image(Target::Gfx942);
    let name = CodeObject::load(&image).unwrap().kernels().next().unwrap().name().to_owned();
    let kernel = Module::load(theirs.device(), &image)?.kernel(&name)?;

    let outcomes = [
        ("buffer", ours.download(&foreign).map(drop)),
        ("buffer", ours.write(&[3], &mut foreign)),
        ("buffer", ours.copy(&foreign, &mut own)),
        ("buffer", ours.copy(&own, &mut foreign)),
        ("event", ours.wait(&theirs.record()?)),
        ("event", ours.record()?.duration_since(&theirs.record()?).map(drop)),
        // SAFETY: an empty grid runs nothing.
        ("kernel", unsafe { ours.launch(&kernel, Launch::new(0, 64), ()) }),
        // SAFETY: as above.
        ("buffer", unsafe { theirs.launch(&kernel, Launch::new(0, 64), (&own,)) }),
    ];
    for (expected, outcome) in outcomes {
        assert!(matches!(outcome, Err(Error::WrongDevice { what, .. }) if what == expected), "{outcome:?}");
    }
    assert_eq!((theirs.download(&foreign)?, ours.download(&own)?), (vec![1], vec![2]));
    Ok(())
}

#[test]
fn only_a_module_for_the_device_loads() -> Result<()> {
    let device = Device::auto()?;
    let other = if device.target() == Target::Gfx90a { Target::Gfx942 } else { Target::Gfx90a };
    let image = any_image(device.target());
    for wrong in [&b""[..], b"no code", &image[..image.len() / 2], &any_image(other)] {
        assert!(matches!(Module::load(&device, wrong), Err(Error::InvalidModule { .. })), "{} bytes", wrong.len());
    }
    let module = Module::load(&device, &image)?;
    for name in ["absent", "", "a\0b"] {
        assert!(matches!(module.kernel(name), Err(Error::NoKernel { .. })), "{name:?}");
    }
    Ok(())
}

#[test]
fn threads_share_one_stream() -> Result<()> {
    fn shareable<T: Send + Sync>() {}
    shareable::<(Device, Stream, Event, Buffer<f32>, Slice<f32>, Module, Kernel, Error)>();

    let stream = &stream()?;
    let work = |number: i64| {
        let mut keys = stream.upload(&[number, -1, 100])?;
        stream.sort(&mut keys).run()?;
        stream.download(&keys)
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..8).map(|number| (number, scope.spawn(move || work(number)))).collect();
        for (number, thread) in threads {
            assert_eq!(thread.join().unwrap()?, [-1, number, 100]);
        }
        Ok(())
    })
}
