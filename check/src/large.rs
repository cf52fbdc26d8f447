//! Cases so large that 32-bit index arithmetic would fail. Each has an input whose right result is known by formula.

use std::fmt;

use anyhow::{Result, ensure};
use wavekit::{Buffer, Op, Stream};

use super::{Case, Element};

/// The elements that pass through the host at a time.
const CHUNK: usize = 1 << 24;

struct Large {
    operation: &'static str,
    what: &'static str,
    /// What stands for 2³².
    limit: usize,
    run: fn(&Stream, usize) -> Result<()>,
}

/// The cases, at sizes around 2^`bits`. At 32 bits, which is the point of them, they need 17 GiB of device memory.
pub fn cases(bits: u32) -> Vec<Box<dyn Case>> {
    let case = |operation, what, run| Box::new(Large { operation, what, limit: 1 << bits, run }) as Box<dyn Case>;
    vec![
        case("scan", "one row of 2^30 + 1", one_scan),
        case("scan", "rows of more than 2^32 elements in all", row_scans),
        case("sort", "one row of 2^30 + 1", one_sort),
        case("sort", "rows of more than 2^32 keys in all", row_sorts),
        case("sort", "segments beyond 2^32", far_segments),
        case("topk", "one row of 2^32 - 1", longest_top_k),
        case("topk", "rows of more than 2^32 keys in all", row_top_ks),
        case("select", "2^32 - 1 elements", longest_select),
    ]
}

impl Case for Large {
    fn operation(&self) -> &'static str {
        self.operation
    }

    fn run(&self, stream: &Stream) -> Result<()> {
        // A stream of its own, so that its scratch is freed before the next case.
        (self.run)(&stream.device().stream()?, self.limit)
    }
}

impl fmt::Display for Large {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.operation, self.what)
    }
}

fn one_scan(stream: &Stream, limit: usize) -> Result<()> {
    let (mut odds, mut total) = (fill(stream, limit / 4 + 1, |at| (2 * at + 1) as u32)?, stream.zeros(1)?);
    let square = |count: usize| (count * count) as u32;
    stream.reduce(&odds, &mut total, Op::Sum).run()?;
    stream.scan(&mut odds, Op::Sum).run()?;
    check(stream, &total, |_| square(odds.len()))?;
    check(stream, &odds, |at| square(at + 1))
}

/// Short rows and then long ones, of the same memory.
fn row_scans(stream: &Stream, limit: usize) -> Result<()> {
    const SHORT: usize = 128;
    const LONG: usize = 128 * SHORT;
    let mut ones = fill(stream, limit + 2 * LONG, |_| 1u32)?;
    stream.scan(&mut ones, Op::Sum).row_len(SHORT).run()?;
    stream.scan(&mut ones, Op::Sum).row_len(LONG).run()?;
    let triangle = |count: usize| count * (count + 1) / 2;
    check(stream, &ones, |at| (at % LONG / SHORT * triangle(SHORT) + triangle(at % SHORT + 1)) as u32)
}

/// An odd multiplier permutes the numbers below a power of two. The key after them is the next.
fn one_sort(stream: &Stream, limit: usize) -> Result<()> {
    let count = limit / 4;
    let mut keys = fill(stream, count + 1, |at| if at == 0 { count } else { at * 0x9e37_79b9 % count } as u32)?;
    stream.sort(&mut keys).run()?;
    check(stream, &keys, |at| at as u32)
}

fn row_sorts(stream: &Stream, limit: usize) -> Result<()> {
    const LONG: usize = 64 * 256;
    let mut keys = fill(stream, limit + 2 * LONG, |at| (at * 77) as u8)?;
    stream.sort(&mut keys).row_len(256).run()?;
    check(stream, &keys, |at| at as u8)?;
    stream.sort(&mut keys).row_len(LONG).descending().run()?;
    check(stream, &keys, |at| !((at % LONG / 64) as u8))
}

fn far_segments(stream: &Stream, limit: usize) -> Result<()> {
    const LENS: [usize; 3] = [512, 256, 40 * 256];
    let start = limit - 256;
    let offsets = super::cut::offsets(start, &LENS);
    let mut keys = stream.zeros::<u8>(start + LENS.iter().sum::<usize>())?;
    stream.copy(&fill(stream, keys.len() - start, |at| (at * 77) as u8)?, keys.slice_mut(start..)?)?;
    stream.sort(&mut keys).segments(&stream.upload(&offsets)?).run()?;
    let expected = LENS.into_iter().flat_map(|len| (0..len).map(move |at| (at * 256 / len) as u8));
    ensure!(stream.download(keys.slice(start..)?)?.into_iter().eq(expected), "the segments are not in order");
    Ok(())
}

/// The greatest keys are the last three, and the least are the first of many that tie.
fn longest_top_k(stream: &Stream, limit: usize) -> Result<()> {
    let keys = fill(stream, limit - 1, |at| if at < limit - 4 { 1 } else { at as u8 })?;
    for k in [3, 2049] {
        let mut indices = stream.zeros(k)?;
        stream.top_k(&keys, k).indices(&mut indices).run()?;
        check(stream, &indices, |at| if at < 3 { limit - 2 - at } else { at - 3 } as u32)?;
    }
    Ok(())
}

/// Short rows and then long ones, of the same memory. Each run of 256 keys starts one higher than the last.
fn row_top_ks(stream: &Stream, limit: usize) -> Result<()> {
    const LONG: usize = 128 * 256;
    let keys = fill(stream, limit + 2 * LONG, |at| (at + at / 256) as u8)?;
    for row_len in [256, LONG] {
        let mut indices = stream.zeros(keys.len() / row_len)?;
        stream.top_k(&keys, 1).row_len(row_len).indices(&mut indices).run()?;
        check(stream, &indices, |row| (!((row * row_len / 256) as u8)).into())?;
    }
    Ok(())
}

/// The elements are their own flags.
fn longest_select(stream: &Stream, limit: usize) -> Result<()> {
    let input = fill(stream, limit - 1, |at| at as u8)?;
    let (mut output, mut count) = (stream.zeros(input.len())?, stream.zeros(1)?);
    stream.select(&input, &input, &mut output, &mut count).run()?;
    let selected = limit / 256 * 255 - 1;
    check(stream, &count, |_| selected as u32)?;
    check(stream, &output, |at| if at < selected { (at % 255 + 1) as u8 } else { 0 })
}

fn fill<T: Element>(stream: &Stream, len: usize, element: impl Fn(usize) -> T) -> Result<Buffer<T>> {
    let (mut buffer, mut chunk) = (stream.zeros(len)?, Vec::new());
    for start in (0..len).step_by(CHUNK) {
        let span = start..len.min(start + CHUNK);
        chunk.clear();
        chunk.extend(span.clone().map(&element));
        stream.write(&chunk, buffer.slice_mut(span)?)?;
    }
    Ok(buffer)
}

fn check<T: Element>(stream: &Stream, buffer: &Buffer<T>, expected: impl Fn(usize) -> T) -> Result<()> {
    for start in (0..buffer.len()).step_by(CHUNK) {
        let chunk = stream.download(buffer.slice(start..buffer.len().min(start + CHUNK))?)?;
        for (at, found) in (start..).zip(chunk) {
            ensure!(found == expected(at), "element {at} is {found:?}, not {:?}", expected(at));
        }
    }
    Ok(())
}
