//! Whole arrays: reduce, scan, radix sort, ragged sort and select. peers/cub/arrays.cu has the same cases.

use anyhow::{Context, Result, ensure};
use approx::abs_diff_eq;
use rayon::prelude::*;
use wavekit::{Buffer, Key, Number, Op, Stream};
use wavekit_benches::arrays::{check_segments, draw, ragged_offsets, unit_float};
use wavekit_benches::{Case, Timer};

const ROW_LENS: [usize; 11] = [8, 32, 100, 128, 257, 1024, 3000, 3001, 8192, 16_384, 131_072];

/// Sizes are multiples of `elements`, which is 2²⁶ unless set.
pub(crate) fn measure(timer: &mut Timer, stream: &Stream, elements: usize) -> Vec<Result<()>> {
    let (mut bench, mut outcomes) = (Bench { timer, stream }, Vec::new());
    let [tiny, small, medium, large, huge] = [0, 4, 8, 12, 14].map(|shift| (elements << shift >> 10).max(1));
    let words = draw(huge, |bits| (bits >> 32) as u32);
    let floats = draw(large, unit_float);

    for len in [medium, large, huge] {
        outcomes.push(bench.sums("u32", &words[..len], len, u32::wrapping_add, |found, exact| found == exact));
    }
    let is_close = |found: f32, exact: f64| abs_diff_eq!(f64::from(found), exact, epsilon = 1e-5 * exact);
    outcomes.push(bench.sums("f32", &floats, large, |sum, next| sum + f64::from(next), is_close));
    for len in ROW_LENS.into_iter().filter(|&len| len <= elements) {
        let rows = &floats[..elements / len * len];
        outcomes.push(bench.sums("f32 rows", rows, len, |sum, next| sum + f64::from(next), is_close));
    }

    for len in [tiny, small, medium, large, huge] {
        outcomes.push(bench.sort("u32", &words[..len], len, u64::from));
    }
    for len in [medium, large] {
        outcomes.push(bench.pairs("u32 pairs", &words[..len], 32));
        outcomes.push(bench.sort("u64", &draw(len, |bits| bits), len, |bits| bits));
    }
    outcomes.push(bench.pairs("u64 pairs on 45 bits", &draw(medium, |bits| bits >> 19), 45));
    let low_entropy = draw(large, |bits| (bits >> 32 & bits & bits >> 16) as u32 & 0x0f0f_0f0f);
    outcomes.push(bench.sort("u32 low entropy", &low_entropy, large, u64::from));
    let presorted: Vec<_> = (0..large).into_par_iter().map(|index| ((index << 32) / large) as u32).collect();
    outcomes.push(bench.sort("u32 presorted", &presorted, large, u64::from));

    let floats = &floats[..elements];
    for len in [16_384, 131_072] {
        outcomes.push(bench.sort("f32 rows", floats, elements.min(len), |key| key.to_bits().into()));
    }
    for (name, max_len) in [("1 to 64", Some(64)), ("1 to 2048", Some(2048)), ("power law", None)] {
        outcomes.push(bench.ragged(name, floats, &ragged_offsets(elements, max_len)));
    }
    outcomes.push(bench.select(&words[..large]));
    outcomes
}

struct Bench<'a> {
    timer: &'a mut Timer,
    stream: &'a Stream,
}

impl Bench<'_> {
    /// Times a call that has been checked, on `len` elements in rows of `row_len`.
    fn time(
        &mut self,
        name: &str,
        (len, row_len): (usize, usize),
        bytes_moved: usize,
        call: impl FnMut() -> wavekit::Result<()>,
    ) {
        let case = Case { operation: format!("array {name}"), input: None, rows: len / row_len, row_len, bytes_moved };
        self.timer.measure(self.stream, &case, call);
    }

    /// Reduce and inclusive scan.
    fn sums<T: Number + Send + Sync, S: Copy + Default>(
        &mut self,
        name: &str,
        data: &[T],
        row_len: usize,
        add: impl Fn(S, T) -> S + Sync,
        is_right: impl Fn(T, S) -> bool + Sync,
    ) -> Result<()> {
        let (stream, shape) = (self.stream, (data.len(), row_len));
        let (input, mut prefixes, mut totals) =
            (stream.upload(data)?, stream.zeros(data.len())?, stream.zeros(data.len() / row_len)?);
        let reduce = |totals: &mut Buffer<T>| stream.reduce(&input, totals, Op::Sum).row_len(row_len).run();
        let scan = |prefixes: &mut Buffer<T>| stream.scan_into(&input, prefixes, Op::Sum).row_len(row_len).run();
        reduce(&mut totals).and_then(|()| scan(&mut prefixes))?;

        let (found, found_totals) = (stream.download(&prefixes)?, stream.download(&totals)?);
        let all_right = (data.par_chunks(row_len), found.par_chunks(row_len), &found_totals).into_par_iter().all(
            |(row, found, &total)| {
                let step = |sum, (&next, &found)| Some(add(sum, next)).filter(|&sum| is_right(found, sum));
                row.iter().zip(found).try_fold(S::default(), step).is_some_and(|sum| is_right(total, sum))
            },
        );
        ensure!(all_right, "wrong sums of {name} in rows of {row_len}");
        self.time(&format!("reduce {name}"), shape, size_of_val(data) + size_of_val(&*found_totals), || {
            reduce(&mut totals)
        });
        self.time(&format!("scan {name}"), shape, 2 * size_of_val(data), || scan(&mut prefixes));
        Ok(())
    }

    fn sort<K: Key + Sync>(&mut self, name: &str, keys: &[K], row_len: usize, bits: fn(K) -> u64) -> Result<()> {
        let stream = self.stream;
        let (input, mut sorted) = (stream.upload(keys)?, stream.zeros(keys.len())?);
        let sort = |sorted: &mut Buffer<K>| stream.sort_into(&input, sorted).row_len(row_len).run();
        sort(&mut sorted)?;
        let offsets: Vec<_> = (0..=keys.len() as u32).step_by(row_len).collect();
        check_segments(keys, &stream.download(&sorted)?, &offsets, bits).with_context(|| format!("sort of {name}"))?;
        self.time(&format!("sort {name}"), (keys.len(), row_len), 2 * size_of_val(keys), || sort(&mut sorted));
        Ok(())
    }

    /// Each value is its key's index. The keys have only so many `bits`, and the sort is told so.
    fn pairs<K: Key + Ord + Sync>(&mut self, name: &str, keys: &[K], bits: u32) -> Result<()> {
        let (stream, len) = (self.stream, keys.len());
        let (input, values) = (stream.upload(keys)?, stream.upload(&(0..len as u32).collect::<Vec<_>>())?);
        let mut sorted = (stream.zeros(len)?, stream.zeros(len)?);
        let sort = |(to, to_values): &mut (Buffer<K>, Buffer<u32>)| {
            stream.sort_into(&input, to).values_into(&values, to_values).bits(0..bits).run()
        };
        sort(&mut sorted)?;
        let (found, order) = (stream.download(&sorted.0)?, stream.download(&sorted.1)?);
        let is_right = |at: usize| {
            keys.get(order[at] as usize) == Some(&found[at])
                && (at == 0 || (found[at - 1], order[at - 1]) < (found[at], order[at]))
        };
        ensure!((0..len).into_par_iter().all(is_right), "wrong sort of {name}");
        self.time(&format!("sort {name}"), (len, len), 2 * (size_of_val(keys) + 4 * len), || sort(&mut sorted));
        Ok(())
    }

    fn ragged(&mut self, name: &str, keys: &[f32], offsets: &[u32]) -> Result<()> {
        let stream = self.stream;
        let (input, segments, mut sorted) = (stream.upload(keys)?, stream.upload(offsets)?, stream.zeros(keys.len())?);
        let sort = |sorted: &mut Buffer<f32>| stream.sort_into(&input, sorted).segments(&segments).run();
        sort(&mut sorted)?;
        check_segments(keys, &stream.download(&sorted)?, offsets, |key| key.to_bits().into())
            .with_context(|| format!("ragged sort, {name}"))?;
        self.time(&format!("sort f32 segments {name}"), (keys.len(), keys.len()), 2 * size_of_val(keys), || {
            sort(&mut sorted)
        });
        Ok(())
    }

    /// An element's flag is its lowest bit.
    fn select(&mut self, data: &[u32]) -> Result<()> {
        let (stream, len) = (self.stream, data.len());
        let flags: Vec<_> = data.par_iter().map(|word| (word & 1) as u8).collect();
        let (input, flags, mut outputs) =
            (stream.upload(data)?, stream.upload(&flags)?, [stream.zeros(len)?, stream.zeros(1)?]);
        let select = |[output, count]: &mut [Buffer<u32>; 2]| stream.select(&input, &flags, output, count).run();
        select(&mut outputs)?;
        let count = stream.download(&outputs[1])?[0] as usize;
        let expected: Vec<_> = data.par_iter().copied().filter(|word| word & 1 == 1).collect();
        ensure!(stream.download(outputs[0].slice(..count)?)? == expected, "wrong selection");
        self.time("select u32", (len, len), 5 * len + 4 * count, || select(&mut outputs));
        Ok(())
    }
}
