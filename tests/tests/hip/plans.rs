//! A call loads all its kernels and gets its scratch before it queues anything, so a failure changes nothing.

use wavekit::{Buffer, Device, DeviceSpec, ErrorKind, Op, Result, Stream};
use wavekit_test_hip::bindings::hipError_t_hipErrorInvalidImage as INVALID_IMAGE;
use wavekit_test_hip::{Executed, Session};

const LEN: u32 = 20_000;

/// Makes a call that changes `data`, given other `keys` of the same length, and `offsets` of a short segment and a long one.
type Call = fn(&Stream, &mut Buffer<u32>, &Buffer<u32>, &Buffer<u32>) -> Result<()>;

/// Makes each module of the call fail to load in turn, on a device that has loaded none. It returns how many there are.
fn fail_each_module(hip: &Session, call: Call) -> Result<usize> {
    let falling: Vec<_> = (0..LEN).rev().collect();
    for successes in 0.. {
        let stream = Device::open(DeviceSpec::Hip(0))?.stream()?;
        let (mut data, keys, offsets) =
            (stream.upload(&falling)?, stream.upload(&falling)?, stream.upload(&[0, 70, LEN])?);
        hip.take_calls();
        hip.inject("hipModuleLoadData", successes, INVALID_IMAGE);
        let outcome = call(&stream, &mut data, &keys, &offsets);
        let queued = hip.take_calls().contains(&"hipModuleLaunchKernel");
        hip.inject("nothing", 0, INVALID_IMAGE);
        assert_eq!((queued, stream.download(&data)? != falling), (outcome.is_ok(), outcome.is_ok()), "{outcome:?}");
        match outcome {
            Ok(()) => return Ok(successes),
            Err(error) => assert_eq!(error.kind(), ErrorKind::InvalidModule, "{error}"),
        }
    }
    unreachable!("a call has only so many modules")
}

#[test]
fn a_call_with_a_module_that_fails_to_load_changes_nothing() -> Result<()> {
    let hip = Session::new(&["gfx942"]);
    let calls: [(Call, usize); 4] = [
        // The third module is the radix sort's, and the second's kernel would already have moved the short segment.
        (|stream, data, _, offsets| stream.sort(data).segments(offsets).run(), 3),
        (|stream, data, _, _| stream.sort(data).run(), 2),
        (|stream, data, _, offsets| stream.scan(data, Op::Sum).segments(offsets).run(), 2),
        (|stream, data, keys, _| stream.top_k(keys, 9000).smallest().values(data.slice_mut(..9000)?).run(), 3),
    ];
    for (call, modules) in calls {
        assert_eq!(fail_each_module(&hip, call)?, modules);
    }
    Ok(())
}

#[test]
fn a_call_with_too_little_scratch_changes_nothing() -> Result<()> {
    let hip = Session::new(&["gfx942"]);
    let stream = Device::open(DeviceSpec::Hip(0))?.stream()?;
    let (mut keys, offsets) = (stream.upload(&[3u32, 2, 1])?, stream.upload(&[0u32, 3])?);
    let mut scratch = stream.zeros(stream.sort(&mut keys).segments(&offsets).scratch_bytes()? - 1)?;
    hip.take_calls();
    // SAFETY: no other stream has the scratch.
    let error = unsafe { stream.sort(&mut keys).segments(&offsets).scratch(&mut scratch) }.run().unwrap_err();
    assert_eq!((error.kind(), hip.take_calls()), (ErrorKind::InvalidInput, vec![]));
    assert_eq!(stream.download(&keys)?, [3, 2, 1]);
    Ok(())
}

#[test]
fn asking_for_the_scratch_loads_the_kernels_and_queues_nothing() -> Result<()> {
    let hip = Session::new(&["gfx942"]);
    let stream = Device::open(DeviceSpec::Hip(0))?.stream()?;
    let mut keys = stream.zeros::<u32>(LEN as usize)?;
    let sort = stream.sort(&mut keys);
    hip.take_calls();
    sort.scratch_bytes()?;
    assert!(!hip.take_calls().contains(&"hipModuleLaunchKernel"));
    hip.inject("hipModuleLoadData", 0, INVALID_IMAGE);
    sort.run()
}

/// The device chooses a segment's method, so only what each launch writes shows which one it took.
#[test]
fn segments_are_tiny_only_among_enough_others() -> Result<()> {
    let hip = Session::new(&["gfx942"]);
    let stream = Device::open(DeviceSpec::Hip(0))?.stream()?;
    for (lens, tiny) in [(&[16][..], 16), (&[1, 0, 5, 17], 6), (&[3, 17], 0)] {
        let offsets = wavekit_check::cut::offsets(0, &lens.repeat(256));
        let mut keys = stream.zeros::<u8>(256 * lens.iter().sum::<usize>())?;
        stream.sort(&mut keys).segments(&stream.upload(&offsets)?).run()?;
        stream.synchronize()?;
        let written = |name| {
            move |work: &Executed| match work {
                Executed::Launch { kernel, counters, .. } if kernel.name() == name => counters.bytes_written as usize,
                _ => 0,
            }
        };
        let executed = hip.take_executed();
        let totals = ["tiny_sort", "segmented_sort"].map(|name| executed.iter().map(written(name)).sum::<usize>());
        assert_eq!(totals, [256 * tiny, keys.len() - 256 * tiny], "{lens:?}");
    }
    Ok(())
}
