//! Prints what wavekit's and rocPRIM's calls on whole arrays execute. Run by `cargo xtask counts --arrays`.
//!
//! Both libraries' own host code picks and launches the kernels, through one HIP library over the emulator.

mod table;

use std::ffi::c_void;
use std::path::Path;
use std::{env, ptr};

use anyhow::{Context, Result, ensure};
use libloading::Library;
use wavekit::{Buffer, Device, DeviceSpec, Op, Stream};
use wavekit_counts::hipcub;
use wavekit_test_hip::{Session, library_path};

use crate::table::Run;

/// An MI300X.
const PROCESSOR: &str = "gfx942";
const COMPUTE_UNITS: i32 = 304;

/// A function of rocprim/arrays.hip: scratch and its size, input, output, length and stream.
type PeerCall = unsafe extern "C" fn(*mut u8, *mut usize, *const u32, *mut u32, u32, *mut c_void) -> u32;

/// Work on `u32`. The values of pairs follow the keys, in the input and in the output.
#[derive(Clone, Copy)]
enum Work {
    Sort,
    SortPairs,
    Scan,
    Reduce,
}

impl Work {
    fn name(self) -> &'static str {
        match self {
            Self::Sort => "sort",
            Self::SortPairs => "sort_pairs",
            Self::Scan => "scan",
            Self::Reduce => "reduce",
        }
    }

    /// The right output, by `std`.
    fn expected(self, keys: &[u32], values: &[u32]) -> Vec<u32> {
        let sums = keys.iter().scan(0, |sum: &mut u32, &key| {
            *sum = sum.wrapping_add(key);
            Some(*sum)
        });
        let sorted = || {
            let mut pairs: Vec<_> = keys.iter().copied().zip(values.iter().copied()).collect();
            pairs.sort_by_key(|&(key, _)| key);
            pairs.into_iter().unzip::<_, _, Vec<_>, Vec<_>>()
        };
        match self {
            Self::Sort => sorted().0,
            Self::SortPairs => <[_; 2]>::from(sorted()).concat(),
            Self::Scan => sums.collect(),
            Self::Reduce => sums.last().into_iter().collect(),
        }
    }

    fn run_ours(self, stream: &Stream, input: &Buffer<u32>, output: &mut Buffer<u32>) -> Result<()> {
        let (keys, values) = input.as_slice().split_at(input.len() / 2)?;
        match self {
            Self::Sort => stream.sort_into(keys, output).run()?,
            Self::SortPairs => {
                let (sorted_keys, sorted_values) = output.split_at_mut(keys.len())?;
                stream.sort_into(keys, sorted_keys).values_into(values, sorted_values).run()?;
            }
            Self::Scan => stream.scan_into(keys, output, Op::Sum).run()?,
            Self::Reduce => stream.reduce(keys, output, Op::Sum).run()?,
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let log2_len: u32 = env::args().nth(1).context("usage: arrays LOG2_ELEMENTS")?.parse()?;
    let len = 1 << log2_len;
    let session = Session::new(&[PROCESSOR]);
    session.set_multiprocessors(0, COMPUTE_UNITS);
    let stream = Device::open(DeviceSpec::Hip(0))?.stream()?;
    let rocprim = load_rocprim()?;

    let mut rng = fastrand::Rng::with_seed(0);
    let words: Vec<_> = (0..2 * len).map(|_| rng.u32(..)).collect();
    let input = stream.upload(&words)?;

    let mut runs = Vec::new();
    for work in [Work::Sort, Work::SortPairs, Work::Scan, Work::Reduce] {
        let expected = work.expected(&words[..len], &words[len..]);
        let mut count = |code, call: &mut dyn FnMut(&mut Buffer<u32>) -> Result<()>| {
            let mut output = stream.zeros(expected.len())?;
            stream.synchronize()?;
            session.take_executed();
            let outcome = call(&mut output).and_then(|()| Ok(stream.synchronize()?));
            outcome.with_context(|| format!("{code}'s {} failed: {:?}", work.name(), session.take_misuses()))?;
            runs.push(Run { work: work.name(), code, executed: session.take_executed() });
            ensure!(stream.download(&output)? == expected, "{code}'s {} is wrong", work.name());
            Ok(())
        };
        count("wavekit", &mut |output| work.run_ours(&stream, &input, output))?;

        // SAFETY: every function of the library has this type.
        let peer = unsafe { rocprim.get::<PeerCall>(work.name()) }?;
        let call = |scratch, mut bytes, output| {
            // SAFETY: the arrays are as long as the work needs, and the scratch is null or as long as was asked for.
            let status =
                unsafe { peer(scratch, &mut bytes, input.as_slice().as_ptr(), output, len as u32, stream.as_raw()) };
            ensure!(status == 0, "HIP's error {status}");
            Ok(bytes)
        };
        let mut scratch = stream.zeros::<u8>(call(ptr::null_mut(), 0, ptr::null_mut())?)?;
        let (scratch, bytes) = (scratch.as_slice_mut().as_mut_ptr(), scratch.len());
        count("rocPRIM", &mut |output| call(scratch, bytes, output.as_slice_mut().as_mut_ptr()).map(drop))?;
    }
    println!("## 2^{log2_len} u32 on an emulated {PROCESSOR} with {COMPUTE_UNITS} compute units\n");
    print!("{}", table::render(&runs, len, stream.device().target())?);
    Ok(())
}

/// Builds rocPRIM's calls as a library that links to the session's HIP.
fn load_rocprim() -> Result<Library> {
    let folder = tempfile::tempdir()?;
    let (source, library) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/rocprim/arrays.hip"), folder.path().join("arrays.so"));
    hipcub::compile(PROCESSOR, Path::new(source), |clang| {
        clang.args(["-DNDEBUG", "-fPIC", "-shared", "-o"]).arg(&library).arg(library_path())
    })?;
    // SAFETY: its initialisers only register its kernels.
    Ok(unsafe { Library::new(&library) }?)
}
