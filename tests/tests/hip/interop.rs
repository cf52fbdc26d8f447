//! Working in other people's programs: on their memory, streams and scratch, in a way that a graph can capture.
//!
//! The HIP library of these tests refuses a handle that was released twice, and notices one that never was.

use wavekit::{Buffer, Device, DeviceSpec, Error, Op, Result, Slice, SliceMut, Stream};
use wavekit_check::data::Kind;
use wavekit_test_hip::Session;

fn open() -> Result<Device> {
    Device::open(DeviceSpec::Hip(0))
}

#[test]
fn raw_memory_and_streams_are_used_in_place_and_stay_their_owners() -> Result<()> {
    let hip = Session::new(&["gfx942"]);
    let theirs = open()?.stream()?;
    let (keys, mut sorted) = (theirs.upload(&[9, 3, 1, 2])?, theirs.zeros::<i32>(3)?);
    let (from, to) = (keys.as_slice().as_ptr().wrapping_add(1), sorted.as_slice_mut().as_mut_ptr());
    hip.take_calls();
    {
        let device = open()?;
        // SAFETY: the stream and both buffers are of this GPU, and outlive the block.
        unsafe {
            let (from, to) = (Slice::from_raw_parts(&device, from, 3), SliceMut::from_raw_parts(&device, to, 3));
            device.stream_from_raw(theirs.as_raw()).sort_into(from, to).run()?;
        }
    }
    let is_theirs =
        |call: &&str| ["Mem", "Malloc", "Free", "StreamCreate", "StreamDestroy"].iter().any(|part| call.contains(part));
    assert_eq!(hip.take_calls().into_iter().find(is_theirs), None);
    assert_eq!(theirs.download(&sorted)?, [1, 2, 3]);
    Ok(())
}

const LEN: usize = 140_000;

/// One call of each method that has scratch.
#[derive(Clone, Copy, Debug)]
enum Call {
    Merge,
    Radix,
    Segments,
    Pyramid,
    LargeK,
    Reduce,
    Scan,
    Partition,
    UniqueRows,
}

struct Operands {
    keys: Buffer<u32>,
    flags: Buffer<u8>,
    offsets: Buffer<u32>,
    output: Buffer<u32>,
    counts: Buffer<u32>,
}

impl Operands {
    fn new(stream: &Stream) -> Result<Self> {
        let keys = Kind::Bits.generate::<u32>(LEN, 0);
        let flags = stream.upload(&keys.iter().map(|key| *key as u8 & 1).collect::<Vec<_>>())?;
        let offsets = stream.upload(&[0, 70, 20_000, LEN as u32])?;
        Ok(Self { keys: stream.upload(&keys)?, flags, offsets, output: stream.zeros(LEN)?, counts: stream.zeros(2)? })
    }

    /// Makes the call, and returns the scratch that it needs.
    fn run(&mut self, stream: &Stream, call: Call, scratch: Option<SliceMut<'_, u8>>) -> Result<usize> {
        macro_rules! run {
            ($builder:expr) => {{
                let builder = $builder;
                let bytes = builder.scratch_bytes()?;
                // SAFETY: each scratch serves one stream.
                if let Some(scratch) = scratch { unsafe { builder.scratch(scratch) } } else { builder }
                    .run()
                    .map(|()| bytes)
            }};
        }
        let Self { keys, flags, offsets, output, counts } = self;
        match call {
            Call::Merge => run!(stream.argsort(&*keys, output).row_len(LEN / 7)),
            Call::Radix => run!(stream.sort_into(&*keys, output)),
            Call::Segments => run!(stream.sort_into(&*keys, output).segments(&*offsets)),
            Call::Pyramid => run!(stream.top_k(&*keys, 50).indices(output.slice_mut(..50)?)),
            Call::LargeK => run!(stream.top_k(&*keys, 2100).indices(output.slice_mut(..2100)?)),
            Call::Reduce => run!(stream.reduce(&*keys, output.slice_mut(..1)?, Op::Max)),
            Call::Scan => run!(stream.scan_into(&*keys, output, Op::Sum)),
            Call::Partition => run!(stream.partition(&*keys, &*flags, output, counts.slice_mut(..1)?)),
            Call::UniqueRows => run!(stream.unique(&*keys, output, counts).row_len(LEN / 2)),
        }
    }
}

/// A graph can hold launches and fills, but no allocation and no wait.
#[test]
fn with_the_callers_scratch_a_call_only_launches_and_fills() -> Result<()> {
    use Call::*;

    let hip = Session::new(&["gfx942"]);
    let device = open()?;
    for call in [Merge, Radix, Segments, Pyramid, LargeK, Reduce, Scan, Partition, UniqueRows] {
        let (first, second) = (device.stream()?, device.stream()?);
        let (mut expected, mut found) = (Operands::new(&first)?, Operands::new(&second)?);
        let bytes = expected.run(&first, call, None)?;
        let mut scratch = second.upload(&vec![0xa5u8; bytes])?;

        let refusal = found.run(&second, call, Some(scratch.slice_mut(..bytes - 1)?));
        assert!(matches!(refusal, Err(Error::ScratchTooSmall { needed, .. }) if needed == bytes), "{call:?}");
        assert!(second.download(&found.output)?.iter().all(|&word| word == 0), "{call:?} wrote before it refused");

        hip.take_calls();
        found.run(&second, call, Some(scratch.as_slice_mut()))?;
        let mut calls = hip.take_calls();
        calls.retain(|call| !["hipGetDevice", "hipModuleLaunchKernel", "hipMemsetD8Async"].contains(call));
        assert_eq!(calls, [""; 0], "{call:?}");
        assert!(second.download(&found.output)? == first.download(&expected.output)?, "{call:?}");
    }
    Ok(())
}

#[test]
fn scratch_that_is_misaligned_or_on_another_device_is_refused() -> Result<()> {
    let _hip = Session::new(&["gfx942"; 2]);
    let (stream, other) = (open()?.stream()?, Device::open(DeviceSpec::Hip(1))?.stream()?);
    let (mut operands, mut near, mut far) = (Operands::new(&stream)?, stream.zeros(1 << 16)?, other.zeros(1 << 16)?);
    for (scratch, cause) in [(near.slice_mut(4..)?, "multiple of 16"), (far.as_slice_mut(), "belongs to hip:1")] {
        let message = operands.run(&stream, Call::Scan, Some(scratch)).expect_err(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
    Ok(())
}
