//! `wavekit`: devices, streams, memory, one's own kernels and errors.

use std::ffi::c_void;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::Deref;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use bytemuck::Pod;
use cudarc::driver::{CudaSlice, CudaStream, CudaView, CudaViewMut};
use half::{bf16, f16};
use wavekit::{
    Argument, Arguments, Buffer, CudarcScope, CudarcStream, Device, DeviceSpec, Error, Event, Kernel, Launch, Memory,
    Module, Result, Slice, SliceMut, Stream, Target,
};

implement!(Device, Module, Kernel, Error: Clone + Debug + Send + Sync + Unpin + 'static);
implement!(Stream, Event, Buffer<u32>, CudarcStream: Debug + Send + Sync + Unpin + 'static);
implement!(Slice<u32>, SliceMut<u32>: Debug + Send + Sync + Unpin);
implement!(Slice<u32>: Copy);
implement!(Memory, Launch, DeviceSpec, Target: Copy + Debug + Eq + Send + Sync + Unpin + 'static);
implement!(DeviceSpec, Target: Hash + Display + FromStr<Err = Error>);
implement!(Device: Display);
implement!(Error: std::error::Error);
implement!(CudarcStream: Deref<Target = Stream>);
implement!(CudarcScope: Debug);

implement!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f16, bf16, f32, f64: Argument);
implement!(&Buffer<u8>, &mut Buffer<u8>, Slice<u8>, SliceMut<u8>, &mut SliceMut<u8>: Argument);
implement!(
    Option<&Buffer<u8>>, Option<&mut Buffer<u8>>, Option<Slice<u8>>, Option<SliceMut<u8>>, Option<&mut SliceMut<u8>>:
    Argument
);

/// Tuples of every length up to 26.
macro_rules! tuples {
    () => { implement!((): Arguments); };
    ($first:ident $($rest:ident)*) => {
        implement!(($first, $($rest,)*): Arguments);
        tuples!($($rest)*);
    };
}
tuples!(u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u64 f32);

has_variants! { Error:
    UnknownDevice { text: String },
    UnknownTarget { text: String },
    NoDriver { api: &'static str, reason: String },
    BadDriver { api: &'static str, reason: String },
    OldDriver { gpu: String, found: String, needed: String },
    NoDevice { spec: DeviceSpec, count: u32 },
    NoGpu { reasons: String },
    LeftOut { spec: DeviceSpec, feature: &'static str },
    UnsupportedGpu { name: String, architecture: String },
    OutOfMemory { place: &'static str, bytes: u128 },
    WrongDevice { what: &'static str, owner: DeviceSpec, user: DeviceSpec },
    WrongStream {},
    ScratchTooSmall { needed: usize, found: usize },
    LengthMismatch { what: &'static str, expected: usize, found: usize },
    PartialRow { elements: usize, len: usize, stride: usize },
    RowsOverlap { len: usize, stride: usize },
    RowTooLong { len: usize, max: usize },
    KTooLarge { k: usize, len: usize, max: usize },
    NoOutput {},
    TooManyExperts { experts: usize, max: usize },
    InvalidGroups { experts: usize, groups: usize, kept: usize },
    InvalidOptions { reason: String },
    OutOfRange { start: u128, end: u128, len: usize },
    InvalidModule { reason: String },
    NoKernel { name: String },
    InvalidLaunch { reason: String },
    Driver { call: &'static str, code: u32, message: String },
    Emulator { message: String },
}

pub(crate) fn emulator() -> Result<Device> {
    Device::open(DeviceSpec::Emulator(Target::Gfx942))
}

#[test]
fn targets_and_specs() -> Result<(), Error> {
    const CONSTANT: (&[Target], &str, u32) = (Target::AMD, Target::Sm80.name(), Target::Sm80.wave_size());
    assert_eq!((CONSTANT.1, CONSTANT.2), ("sm_80", 32));
    for (target, name, lanes) in [
        (Target::Gfx90a, "gfx90a", 64),
        (Target::Gfx942, "gfx942", 64),
        (Target::Gfx950, "gfx950", 64),
        (Target::Gfx10_3Generic, "gfx10-3-generic", 32),
        (Target::Gfx11Generic, "gfx11-generic", 32),
        (Target::Gfx12Generic, "gfx12-generic", 32),
    ] {
        assert!(CONSTANT.0.contains(&target));
        assert_eq!((name.parse::<Target>()?, &*target.to_string(), target.wave_size()), (target, name, lanes));
    }
    for (spec, text) in [
        (DeviceSpec::Auto, "auto"),
        (DeviceSpec::Hip(1u32), "hip:1"),
        (DeviceSpec::Cuda(2u32), "cuda:2"),
        (DeviceSpec::Emulator(Target::Gfx950), "emu:gfx950"),
    ] {
        assert_eq!((text.parse::<DeviceSpec>()?, &*spec.to_string()), (spec, text));
    }
    assert_eq!(DeviceSpec::default(), DeviceSpec::Auto);
    assert!(matches!("gpu".parse::<DeviceSpec>(), Err(Error::UnknownDevice { .. })));
    assert!(matches!("gfx803".parse::<Target>(), Err(Error::UnknownTarget { .. })));
    Ok(())
}

fn whatever_devices_there_are() -> (Result<Device>, Option<(DeviceSpec, Result<Device>)>) {
    (Device::auto(), Device::all().next())
}

#[test]
fn devices() -> Result<()> {
    let device = Device::hostile_emulator(Target::Gfx11Generic, 7u64)?;
    assert_eq!(device.spec(), DeviceSpec::Emulator(Target::Gfx11Generic));
    assert_eq!((device.target(), device.wave_size()), (Target::Gfx11Generic, 32u32));
    let (name, driver): (&str, &str) = (device.name(), device.driver());
    assert!(device.to_string().contains(name) && !driver.is_empty());
    let Memory { free, total, .. } = device.memory()?;
    assert!(0usize < free && free <= total);
    Ok(())
}

#[test]
fn streams_and_events() -> Result<()> {
    let device = emulator()?;
    let (first, second): (Stream, Stream) = (device.stream()?, device.stream()?);
    let (from, mut to): (Buffer<u16>, Buffer<u16>) = (first.upload::<u16>(&[1, 2])?, first.zeros::<u16>(2usize)?);
    first.reserve_scratch(1024usize)?;
    let start: Event = first.record()?;
    first.copy::<u16>(&from, &mut to)?;
    let end = first.record()?;
    second.wait(&end)?;
    assert_eq!(second.download::<u16>(&to)?, vec![1, 2]);
    let _: Duration = end.duration_since(&start)?;
    let () = end.synchronize()?;
    let () = second.synchronize()?;

    let (handle, owner): (*mut c_void, &Device) = (first.as_raw(), first.device());
    // SAFETY: the stream is this device's, and outlives the result.
    let borrowed: Stream = unsafe { owner.stream_from_raw(handle) };
    let mut host = [0; 2];
    borrowed.write::<u16>(&[3, 4], &mut to)?;
    borrowed.read::<u16>(&to, &mut host)?;
    assert_eq!(host, [3, 4]);

    assert!(matches!(first.write(&[1], &mut to), Err(Error::LengthMismatch { expected: 1, found: 2, .. })));
    assert!(matches!(emulator()?.stream()?.download(&to), Err(Error::WrongDevice { .. })));
    assert!(matches!(first.zeros::<u8>(1 << 50), Err(Error::OutOfMemory { place: "device", .. })));
    Ok(())
}

#[test]
fn buffers_and_slices() -> Result<()> {
    let device = emulator()?;
    let stream = device.stream()?;
    let mut buffer = stream.upload(&[0u32, 1, 2, 3])?;
    assert_eq!((buffer.len(), buffer.is_empty()), (4usize, false));
    assert!(matches!(buffer.slice(3..5), Err(Error::OutOfRange { start: 3, end: 5, len: 4, .. })));

    let whole: Slice<'_, u32> = buffer.as_slice();
    let (low, high) = whole.slice(1..)?.split_at(1usize)?;
    assert_eq!((low.len(), low.is_empty(), stream.download(high)?), (1usize, false, vec![2, 3]));
    let pointer: *const u32 = buffer.slice(1..=2)?.as_ptr();
    // SAFETY: the elements are the buffer's, which outlives the slice.
    let raw = unsafe { Slice::from_raw_parts(&device, pointer, 2usize) };
    assert_eq!(stream.download(raw)?, [1, 2]);

    let (low, high): (SliceMut<'_, u32>, SliceMut<'_, u32>) = buffer.split_at_mut(2usize)?;
    stream.copy(low, high)?;
    let (mut first, mut rest) = buffer.as_slice_mut().split_at(1usize)?;
    assert_eq!((rest.len(), rest.is_empty()), (3usize, false));
    stream.write(&[7], &mut first)?;
    stream.copy(&first, rest.slice_mut(..1)?)?;
    assert_eq!((stream.download(rest.as_slice())?, stream.download(rest.slice(2..)?)?), (vec![7, 0, 1], vec![1]));
    let pointer: *mut u32 = buffer.slice_mut(3..)?.as_mut_ptr();
    // SAFETY: the element is the buffer's, and nothing else borrows it meanwhile.
    let raw = unsafe { SliceMut::from_raw_parts(&device, pointer, 1usize) };
    stream.write(&[9], raw)?;
    assert_eq!(stream.download(&buffer)?, [7, 7, 0, 9]);
    Ok(())
}

fn any_plain_type_can_be_held<T: Pod>(stream: &Stream, data: &[T]) -> Result<Vec<T>> {
    stream.download(&stream.upload(data)?)
}

fn slices_are_covariant<'a>(a: Slice<'static, u8>, b: SliceMut<'static, u8>) -> (Slice<'a, u8>, SliceMut<'a, u8>) {
    (a, b)
}

#[test]
fn own_kernels() -> Result<()> {
    const SHAPE: Launch = Launch::new(1u32, 3u32).shared_bytes(16u32);
    assert_eq!(SHAPE, const { Launch::new_3d([1u32; 3], [3u32, 1, 1]).shared_bytes(16) });

    let device = emulator()?;
    let (stream, module) = (device.stream()?, Module::load(&device, &crate::fill_kernel())?);
    let (kernel, mut out): (Kernel, _) = (module.kernel("fill")?, stream.zeros::<u32>(4)?);
    // SAFETY: these are the kernel's parameters, and there is an element for each thread.
    unsafe { stream.launch(&kernel, SHAPE, (&mut out, 5u32)) }?;
    assert_eq!(stream.download(&out)?, [5, 5, 5, 0]);

    // SAFETY: the launch is refused.
    let too_large = unsafe { stream.launch(&kernel, Launch::new(1, 2048), (&mut out, 5u32)) };
    assert!(matches!(too_large, Err(Error::InvalidLaunch { .. })));
    assert!(matches!(module.kernel("other"), Err(Error::NoKernel { .. })));
    assert!(matches!(Module::load(&device, b"not a module"), Err(Error::InvalidModule { .. })));
    Ok(())
}

fn any_arguments<A: Argument, All: Arguments>(stream: &Stream, kernel: &Kernel, one: A, all: All) -> Result<()> {
    // SAFETY: this is never called.
    unsafe { stream.launch(kernel, Launch::new(1, 1), (one,)).and(stream.launch(kernel, Launch::new(1, 1), all)) }
}

fn with_cudarc<T: Pod>(
    cuda: &Arc<CudaStream>,
    (slice, view): (&CudaSlice<T>, &CudaView<'_, T>),
    (slice_mut, view_mut): (&mut CudaSlice<T>, &mut CudaViewMut<'_, T>),
) -> Result<()> {
    let stream: CudarcStream = CudarcStream::new(cuda)?;
    stream.scope::<Result<()>>(|lent: &CudarcScope<'_>| {
        stream.copy(lent.slice::<T>(slice)?, lent.slice_mut::<T>(slice_mut)?)?;
        stream.copy(lent.slice(view)?, lent.slice_mut(view_mut)?)
    })
}
