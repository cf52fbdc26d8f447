//! Dropping, reusing and moving memory, on the HIP library of these tests.
//!
//! That library runs work only when something waits for it, so a stream stays busy for as long as a test likes. It reports
//! work that touches freed memory or an unloaded module, and work that touches reused memory shows as a wrong result.

use std::thread;

use wavekit::{Buffer, Device, DeviceSpec, Error, Module, Op, Result, Slice, Stream, Target};
use wavekit_test_hip::Session;
use wavekit_test_hip::bindings::{
    hipError_t_hipErrorLaunchFailure as LAUNCH_FAILURE, hipError_t_hipErrorOutOfMemory as OUT_OF_MEMORY,
};
use wavekit_tests::any_image;

const NONE: [&str; 0] = [];
const MIB: usize = 1 << 20;

fn open() -> Result<Device> {
    Device::open(DeviceSpec::Hip(0))
}

/// A session, and two streams of one device. Bind it in this order, so that the session is dropped last.
fn two_streams() -> Result<(Session, Stream, Stream)> {
    let hip = Session::new(&["gfx942"]);
    let device = open()?;
    Ok((hip, device.stream()?, device.stream()?))
}

fn allocations(hip: &Session) -> usize {
    hip.take_calls().iter().filter(|&&call| call == "hipMalloc").count()
}

/// Uploads more buffers of this size than the pool has blocks, which overwrites every block that `stream` may reuse.
fn scribble(stream: &Stream, len: usize) -> Result<Vec<Buffer<u32>>> {
    (0..4).map(|_| stream.upload(&vec![0xbad; len])).collect()
}

#[test]
fn dropping_a_buffer_or_a_module_calls_nothing() -> Result<()> {
    let (hip, stream, _) = two_streams()?;
    let (buffer, module) = (stream.zeros::<u32>(1000)?, Module::load(stream.device(), &any_image(Target::Gfx942))?);
    hip.take_calls();
    drop((buffer, module));
    assert_eq!(hip.take_calls(), NONE);

    assert_eq!(stream.device().memory()?.pooled, 4096);
    stream.device().trim()?;
    assert_eq!((hip.live(), stream.device().memory()?.pooled), (vec!["stream"], 0));
    Ok(())
}

#[test]
fn a_warm_loop_of_allocations_only_fills() -> Result<()> {
    let (hip, stream, _) = two_streams()?;
    drop(stream.upload(&[7u8; 10_000])?);
    hip.take_calls();
    (9_900..10_000).try_for_each(|len| stream.zeros::<u8>(len).map(drop))?;
    assert_eq!(hip.take_calls(), ["hipGetDevice", "hipMemsetD8Async"].repeat(100));
    assert_eq!(stream.download(&stream.zeros::<u8>(10_000)?)?, [0; 10_000]);
    Ok(())
}

#[test]
fn memory_is_reused_only_after_every_stream_that_used_it() -> Result<()> {
    let (hip, first, second) = two_streams()?;
    // This one is of another opening of the GPU, and is used by neither the first nor the last command.
    let third = open()?.stream()?;
    let keys = first.upload(&[3u32, 1, 2])?;
    let (mut sorted, mut copied) = (first.upload(&[0; 3])?, first.upload(&[0; 3])?);
    third.sort_into(&keys, &mut sorted).run()?;
    second.copy(keys.slice(1..)?, copied.slice_mut(1..)?)?;
    drop(keys);

    let _before = scribble(&first, 3)?;
    assert_eq!(second.download(&copied)?, [0, 1, 2]);
    let _between = (scribble(&first, 3)?, scribble(&second, 3)?);
    assert_eq!(third.download(&sorted)?, [1, 2, 3]);
    hip.take_calls();
    first.zeros::<u32>(3)?;
    assert_eq!(allocations(&hip), 0);
    Ok(())
}

#[test]
fn an_event_frees_only_what_came_before_it() -> Result<()> {
    let (hip, stream, other) = two_streams()?;
    let (early, late, mut copied) = (stream.zeros::<u8>(5000)?, stream.upload(&[5u32; 3])?, stream.zeros(3)?);
    drop(early);
    let event = stream.record()?;
    stream.copy(&late, &mut copied)?;
    drop(late);
    event.synchronize()?;

    hip.take_calls();
    let _reused = other.zeros::<u8>(5000)?;
    assert_eq!(allocations(&hip), 0);
    let _new = scribble(&other, 3)?;
    assert_eq!(stream.download(&copied)?, [5; 3]);
    Ok(())
}

#[test]
fn a_stream_that_nobody_waits_for_still_gives_memory_back() -> Result<()> {
    let (hip, producer, consumer) = two_streams()?;
    let mut sums = consumer.zeros::<u32>(100)?;
    for round in 0..100 {
        let input = producer.upload(&[round; 300])?;
        consumer.copy(input.slice(..1)?, sums.slice_mut(round as usize..=round as usize)?)?;
        if round % 4 == 0 {
            hip.let_time_pass();
        }
    }
    assert!(hip.allocated() < 10 * 1536, "{} bytes", hip.allocated());
    assert_eq!(hip.take_device_waits(), NONE);
    assert!(consumer.download(&sums)?.into_iter().eq(0..100));
    Ok(())
}

#[test]
fn a_borrowed_stream_may_go_before_its_work_is_done() -> Result<()> {
    let (hip, theirs, other) = two_streams()?;
    let (keys, mut copied) = (other.upload(&[4u32; 3])?, other.upload(&[0; 3])?);
    // SAFETY: the stream is this device's, and outlives the statement.
    unsafe { other.device().stream_from_raw(theirs.as_raw()) }.copy(&keys, &mut copied)?;
    drop(keys);
    let _new = scribble(&other, 3)?;
    assert_eq!(theirs.download(&copied)?, [4; 3]);
    hip.take_calls();
    other.zeros::<u32>(3)?;
    assert_eq!(allocations(&hip), 0);
    Ok(())
}

#[test]
fn memory_whose_address_was_handed_out_is_not_reused() -> Result<()> {
    let (hip, stream, foreign) = two_streams()?;
    let (keys, mut copied) = (stream.upload(&[6u32; 3])?, stream.upload(&[0; 3])?);
    // SAFETY: the elements stay allocated until the copy is done, as `as_ptr` promises.
    foreign.copy(unsafe { Slice::from_raw_parts(stream.device(), keys.as_slice().as_ptr(), 3) }, &mut copied)?;
    drop(keys);
    let _new = scribble(&stream, 3)?;
    assert_eq!(hip.take_device_waits(), NONE);
    stream.device().trim()?;
    assert_eq!(foreign.download(&copied)?, [6; 3]);
    Ok(())
}

#[test]
fn what_cannot_be_reused_does_not_pile_up() -> Result<()> {
    let (hip, stream, _) = two_streams()?;
    for _ in 0..600 {
        stream.zeros::<u8>(1)?.as_slice().as_ptr();
    }
    assert!(hip.live().len() < 300);
    stream.device().trim()?;

    let image = any_image(Target::Gfx942);
    (0..300).try_for_each(|_| Module::load(stream.device(), &image).map(drop))?;
    assert!(hip.live().len() < 100);
    Ok(())
}

#[test]
fn a_capture_survives_drops_and_growing_scratch() -> Result<()> {
    let (hip, captured, other) = two_streams()?;
    let (keys, mut sorted) = (other.upload(&[3u32, 1, 2])?, other.upload(&[0; 3])?);
    let module = Module::load(other.device(), &any_image(Target::Gfx942))?;
    let (graph, outcome) = hip.capture(captured.as_raw(), || {
        captured.sort_into(&keys, &mut sorted).run()?;
        drop((other.zeros::<u32>(1000)?, module));
        [100, 10_000, MIB].into_iter().try_for_each(|bytes| other.reserve_scratch(bytes))?;
        other.synchronize()
    });
    outcome?;
    hip.launch(&graph.expect("the capture was ended"), captured.as_raw());
    assert_eq!(captured.download(&sorted)?, [1, 2, 3]);
    assert_eq!(hip.take_device_waits(), NONE);

    // A call that does end a capture shows that the library is watching. It loses nothing that was in the pool.
    let pooled = other.device().memory()?.pooled;
    let (graph, outcome) = hip.capture(captured.as_raw(), || other.device().trim());
    assert!(graph.is_none() && outcome.is_err() && pooled > 0 && other.device().memory()?.pooled == pooled);
    Ok(())
}

#[test]
fn memory_that_a_graph_uses_is_not_reused() -> Result<()> {
    let (hip, captured, launcher) = two_streams()?;
    let joined = captured.device().stream()?;
    let (first, second) = (captured.upload(&[1u32; 3])?, captured.upload(&[2; 3])?);
    let mut copied = captured.upload(&[0; 6])?;
    let (graph, outcome) = hip.capture(captured.as_raw(), || {
        captured.copy(&first, copied.slice_mut(..3)?)?;
        joined.wait(&captured.record()?)?;
        joined.copy(&second, copied.slice_mut(3..)?)
    });
    outcome?;
    hip.launch(&graph.unwrap(), launcher.as_raw());
    drop((first, second));
    let _new = (scribble(&captured, 3)?, scribble(&joined, 3)?);
    assert_eq!(launcher.download(&copied)?, [1, 1, 1, 2, 2, 2]);
    Ok(())
}

#[test]
fn outgrown_scratch_outlasts_its_work_and_is_no_new_buffer_until_then() -> Result<()> {
    let (hip, stream, _) = two_streams()?;
    let mut ones = stream.upload(&[1u32; 70_000])?;
    let scan = stream.scan(&mut ones, Op::Sum);
    let bytes = scan.scratch_bytes()?;
    scan.run()?;
    stream.reserve_scratch(10 * bytes + MIB)?;
    assert_eq!(hip.take_device_waits(), NONE);

    let _new = stream.zeros::<u8>(bytes)?;
    assert_eq!(allocations(&hip), 1);
    assert!(stream.download(&ones)?.into_iter().eq(1..=70_000));
    let _reused = stream.zeros::<u8>(bytes)?;
    assert_eq!(allocations(&hip), 0);
    Ok(())
}

#[test]
fn scratch_stays_in_proportion_to_the_greatest_need() -> Result<()> {
    let creeping = (0..2000).map(|call| 16 * MIB + 4096 * call).collect::<Vec<_>>();
    let climbing = (0..110).map(|call| (1000.0 * 1.1f64.powi(call)) as usize).collect();
    for (needs, with_the_pool) in [(creeping, 3), (climbing, 4)] {
        let (hip, stream, _) = two_streams()?;
        for need in needs {
            stream.reserve_scratch(need)?;
            let (allocated, pooled) = (hip.allocated(), stream.device().memory()?.pooled);
            assert!(allocated - pooled <= 3 * need && allocated <= with_the_pool * need, "{allocated} for {need}");
        }
        assert_eq!(hip.take_device_waits(), NONE);
    }
    Ok(())
}

#[test]
fn running_out_of_memory_first_reclaims_what_is_pending() -> Result<()> {
    let (hip, stream, busy) = two_streams()?;
    let (total, again) = (stream.device().memory()?.total, open()?.stream()?);
    // Scratch is never written here, so it takes none of the host's memory.
    let drop_scratch = |device: &Device, bytes| device.stream()?.reserve_scratch(bytes);
    let _kept = busy.zeros::<u8>(512)?;
    drop(busy.zeros::<u8>(1)?);
    drop_scratch(again.device(), total / 8)?;
    stream.reserve_scratch(total / 2)?;
    // There is room only if the old scratch goes, and both pools are emptied, and the size is not rounded up.
    stream.reserve_scratch(total - 513)?;
    assert_eq!(hip.allocated(), total - 1);

    let last = busy.zeros::<u8>(1)?;
    assert_eq!(stream.device().stream().unwrap_err().to_string(), "out of device memory");
    assert!(matches!(busy.zeros::<u8>(3), Err(Error::OutOfMemory { bytes: 3, .. })));
    drop(last);
    stream.device().stream().map(drop)
}

#[test]
fn scratch_that_cannot_double_still_gets_room_to_grow() -> Result<()> {
    let (hip, stream, _) = two_streams()?;
    let total = stream.device().memory()?.total;
    (0..10).try_for_each(|call| stream.reserve_scratch(total / 2 + call * MIB))?;
    let waits = hip.take_device_waits().into_iter().filter(|&call| call == "hipDeviceSynchronize");
    assert_eq!(waits.count(), 1);
    Ok(())
}

#[test]
fn short_lived_streams_do_not_fill_the_device_with_scratch() -> Result<()> {
    let (hip, theirs, _) = two_streams()?;
    let (total, mut ones) = (theirs.device().memory()?.total, theirs.upload(&[1u32; 70_000])?);
    for _ in 0..20 {
        // SAFETY: the stream is this device's, and outlives the loop.
        let stream = unsafe { theirs.device().stream_from_raw(theirs.as_raw()) };
        stream.reserve_scratch(total / 16)?;
        stream.scan(&mut ones, Op::Max).run()?;
        assert!(hip.allocated() < total / 2, "{} of {total}", hip.allocated());
    }
    Ok(())
}

#[test]
fn a_callers_scratch_is_no_new_buffer_until_its_work_is_done() -> Result<()> {
    let (hip, stream, _) = two_streams()?;
    let mut ones = stream.upload(&[1u32; 70_000])?;
    let bytes = stream.scan(&mut ones, Op::Sum).scratch_bytes()?;
    let mut scratch = stream.zeros::<u8>(bytes)?;
    // SAFETY: no other stream has the scratch.
    unsafe { stream.scan(&mut ones, Op::Sum).scratch(&mut scratch) }.run()?;
    drop(scratch);

    hip.take_calls();
    let _new = stream.zeros::<u8>(bytes)?;
    assert_eq!(allocations(&hip), 1);
    Ok(())
}

#[test]
fn a_pool_with_over_a_quarter_of_the_memory_is_trimmed_by_a_new_buffer() -> Result<()> {
    let (hip, stream, _) = two_streams()?;
    let total = stream.device().memory()?.total;
    stream.device().stream()?.reserve_scratch(total / 4)?;
    drop(stream.zeros::<u8>(1)?);
    assert_eq!(hip.take_device_waits(), NONE);
    let _buffer = stream.zeros::<u8>(4096)?;
    assert_eq!(hip.allocated(), 4096);
    Ok(())
}

#[test]
fn threads_that_share_streams_and_a_pool_keep_their_own_data() -> Result<()> {
    let (_hip, first, second) = two_streams()?;
    let streams = [first, second];
    let work = |number: u32| {
        let mut rng = fastrand::Rng::with_seed(number.into());
        (0..100).try_for_each(|round| {
            let (data, [maker, user]) = ([1000 * number + round; 3], [(); 2].map(|()| &streams[rng.usize(..2)]));
            let (from, mut to) = (maker.upload(&data)?, user.zeros(3)?);
            user.copy(&from, &mut to)?;
            drop(from);
            maker.upload(&[0u32; 3])?;
            user.download(&to).map(|found| assert_eq!(found, data))
        })
    };
    thread::scope(|scope| {
        [0, 1, 2, 3].map(|number| scope.spawn(move || work(number))).into_iter().try_for_each(|it| it.join().unwrap())
    })
}

#[test]
fn a_large_transfer_is_exact_with_pinned_memory_or_without() -> Result<()> {
    let (hip, stream, _) = two_streams()?;
    // The period is prime, so no two chunks are alike. The slice starts at an odd address and ends within a chunk.
    let data = (0..251).collect::<Vec<u8>>().repeat(65 * MIB / 251);
    let mut buffer = stream.zeros::<u8>(data.len() + 2)?;
    let copies = || hip.take_calls().iter().filter(|call| call.starts_with("hipMemcpy")).count();

    hip.inject("hipHostMalloc", 0, OUT_OF_MEMORY);
    stream.write(&data, buffer.slice_mut(..data.len())?)?;
    assert_eq!(copies(), 1);
    stream.write(&data, buffer.slice_mut(1..=data.len())?)?;
    assert!(copies() > 1);

    for call in ["hipMemcpyDtoHAsync", "hipEventRecord", "hipEventSynchronize"] {
        hip.inject(call, 2, LAUNCH_FAILURE);
        assert!(matches!(stream.download(&buffer), Err(Error::Driver { .. })), "{call}");
    }
    assert!(stream.download(&buffer)? == [&[0], &data[..], &[0]].concat());
    Ok(())
}
