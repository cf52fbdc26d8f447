//! The cases of top-k.

use std::fmt;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use wavekit::{Key, NO_INDEX, Stream};

use super::data::Kind;
use super::{Case, Element, KeyType, Layout, Operand, Plan, oracle};
use crate::with_key_type;

/// The longest row of a plan, which needs two levels above it for a large `k`.
const MAX_PLANNED_LEN: usize = (1 << 17) + 1;

/// What a call writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Writes {
    Both,
    Values,
    Indices,
}

/// One top-k.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct TopKCase {
    pub key_type: KeyType,
    pub rows: usize,
    pub row_len: usize,
    /// At least 1.
    pub k: usize,
    pub smallest: bool,
    pub unordered: bool,
    /// Whether each row has a length of its own.
    pub ragged: bool,
    pub writes: Writes,
    pub input: Layout,
    pub output: Layout,
    pub kind: Kind,
    pub seed: u64,
}

pub(super) fn plan(plan: &mut Plan) -> Vec<Box<dyn Case>> {
    let mut cases: Vec<Box<dyn Case>> = Vec::new();
    for row_len in plan.row_lens(MAX_PLANNED_LEN) {
        for key_type in plan.key_types() {
            // Every power of two of `k` is as likely as the next, and its limit more so.
            let power = 1 << plan.rng.u32(0..=row_len.ilog2() + 1);
            let k = if plan.rng.bool() { power } else { plan.rng.usize(power / 2 + 1..=power) }.min(row_len);
            let (rows, kind, [input, output]) = (plan.rows(row_len), plan.kind(), plan.layouts());
            let writes = plan.pick(&[Writes::Both, Writes::Both, Writes::Values, Writes::Indices]);
            let (smallest, ragged, seed) = (plan.rng.bool(), plan.rng.u8(..4) == 0, plan.rng.u64(..));
            let unordered = plan.rng.u8(..3) == 0;
            let case =
                TopKCase { key_type, rows, row_len, k, smallest, unordered, ragged, writes, input, output, kind, seed };
            cases.push(Box::new(case));
        }
    }
    cases
}

impl Case for TopKCase {
    fn operation(&self) -> &'static str {
        "topk"
    }

    fn run(&self, stream: &Stream) -> Result<()> {
        with_key_type!(self.key_type, K => self.run_on(stream, &self.kind.generate::<K>(self.rows * self.row_len, self.seed)))
    }
}

impl TopKCase {
    /// Runs the case on these keys, in place of those that its type and kind stand for.
    pub fn run_on<K: Element + Key>(&self, stream: &Stream, data: &[K]) -> Result<()> {
        let Self { rows, row_len, k, smallest, unordered, ragged, writes, input, output, .. } = *self;
        let keys = Operand::input(stream, data, row_len, input)?;
        let mut values = Operand::<K>::output(stream, rows * k, k, output)?;
        let mut indices = Operand::<u32>::output(stream, rows * k, k, output)?;
        let lengths = self.lengths();
        let device_lengths = stream.upload(&lengths)?;

        let mut top_k = stream.top_k(keys.slice()?, k).row_len(row_len).sample_seed(self.seed as u32);
        top_k = if input.gap > 0 { top_k.stride(row_len + input.gap) } else { top_k };
        top_k = if output.gap > 0 { top_k.output_stride(k + output.gap) } else { top_k };
        top_k = if smallest { top_k.smallest() } else { top_k };
        top_k = if unordered { top_k.unordered() } else { top_k };
        top_k = if ragged { top_k.lengths(&device_lengths) } else { top_k };
        top_k = if writes == Writes::Indices { top_k } else { top_k.values(values.slice_mut()?) };
        top_k = if writes == Writes::Values { top_k } else { top_k.indices(indices.slice_mut()?) };
        top_k.run()?;

        keys.check_untouched(stream)?;
        let (values, indices) = (values.read(stream).context("values")?, indices.read(stream).context("indices")?);
        for (number, (row, length)) in data.chunks(row_len).zip(lengths).enumerate() {
            let (row, places) = (&row[..row_len.min(length as usize)], number * k..(number + 1) * k);
            let values = (writes != Writes::Indices).then(|| &values[places.clone()]);
            let indices = (writes != Writes::Values).then(|| &indices[places]);
            let check = if unordered { check_unordered_row } else { check_row };
            check(row, k, smallest, values, indices).with_context(|| format!("row {number} of {}", row.len()))?;
        }
        Ok(())
    }

    /// Each row's length. Those of ragged rows are often none, about `k`, or more than there is.
    fn lengths(&self) -> Vec<u32> {
        let (rng, len) = (&mut Rng::with_seed(self.seed), self.row_len as u32);
        let mut draw = || match rng.u8(..8) {
            _ if !self.ragged => len,
            0 => 0,
            1 | 2 => rng.u32(..=2 * self.k as u32),
            3 => rng.u32(len..),
            _ => rng.u32(..=len),
        };
        (0..self.rows).map(|_| draw()).collect()
    }
}

/// Checks the `k` values and indices that were found for one row, whichever of them there are.
pub fn check_row<K: Element>(
    row: &[K],
    k: usize,
    smallest: bool,
    values: Option<&[K]>,
    indices: Option<&[u32]>,
) -> Result<()> {
    let mut expected = first_sorted(row, k, !smallest);
    if let Some(values) = values {
        let (filled, empty) = values.split_at(expected.len());
        oracle::check_identical(filled, &oracle::gather(row, &expected)).context("values")?;
        let others = K::EXTREMES.iter().copied().chain([K::from_f64(f64::NAN)]);
        let last = others.max_by(|a, b| oracle::compare(a, b, !smallest)).context("the type has no extremes")?;
        ensure!(empty.iter().all(|key| oracle::compare(key, &last, false).is_eq()), "an empty place is not {last:?}");
    }
    expected.resize(k, NO_INDEX);
    indices.map_or(Ok(()), |indices| oracle::check_identical(indices, &expected)).context("indices")
}

/// As [`check_row`], where the places that the row fills may be in any order.
pub fn check_unordered_row<K: Element>(
    row: &[K],
    k: usize,
    smallest: bool,
    values: Option<&[K]>,
    indices: Option<&[u32]>,
) -> Result<()> {
    let expected = first_sorted(row, k, !smallest);
    // Without indices, keys with the same bits cannot be told apart, so any of them will do.
    let bits = |key: &K| bytemuck::bytes_of(key).to_vec();
    let (mut ranks, mut places): (Vec<_>, Vec<_>) = (0..expected.len()).map(|place| (place, place)).unzip();
    if let Some(indices) = indices {
        ranks.sort_by_key(|&rank| expected[rank]);
        places.sort_by_key(|&place| indices[place]);
    } else if let Some(values) = values {
        ranks.sort_by_cached_key(|&rank| bits(&row[expected[rank] as usize]));
        places.sort_by_cached_key(|&place| bits(&values[place]));
    }
    let mut order: Vec<u32> = (0..).take(k).collect();
    ranks.into_iter().zip(places).for_each(|(rank, place)| order[rank] = place as u32);
    let values = values.map(|values| oracle::gather(values, &order));
    let indices = indices.map(|indices| oracle::gather(indices, &order));
    check_row(row, k, smallest, values.as_deref(), indices.as_deref())
}

/// The first `k` of [`oracle::argsort`], without sorting the rest.
fn first_sorted<K: Element>(row: &[K], k: usize, descending: bool) -> Vec<u32> {
    let order = |&a: &u32, &b: &u32| oracle::compare(&row[a as usize], &row[b as usize], descending).then(a.cmp(&b));
    let mut indices: Vec<u32> = (0..).take(row.len()).collect();
    if k < row.len() {
        indices.select_nth_unstable_by(k, order);
        indices.truncate(k);
    }
    indices.sort_unstable_by(order);
    indices
}

impl fmt::Display for TopKCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { key_type, rows, row_len, k, smallest, unordered, ragged, writes, input, output, kind, .. } = self;
        let (end, ragged) = (if *smallest { "least" } else { "greatest" }, if *ragged { " ragged" } else { "" });
        let order = if *unordered { " unordered" } else { "" };
        write!(f, "topk {key_type} rows of {row_len}: {rows}{ragged} rows, {k} {end}{order}, writes {writes:?}, ")?;
        write!(f, "{kind:?} data, input {input}, output {output}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_start_of_the_stable_sort_passes() {
        let row = [1.0, 5.0, f32::NAN, 5.0];
        assert_eq!(first_sorted(&row, 3, true), oracle::argsort(&row, true)[..3]);
        assert!(check_row(&row, 2, true, Some(&[1.0, 5.0]), Some(&[0, 1])).is_ok());
        assert!(check_row(&row, 2, true, None, Some(&[0, 3])).is_err());
        assert!(check_row(&row, 2, true, Some(&[5.0, 1.0]), None).is_err());
        assert!(check_row(&row[..1], 2, false, Some(&[1.0, f32::NEG_INFINITY]), Some(&[0, NO_INDEX])).is_ok());
        assert!(check_row(&row[..1], 2, false, Some(&[1.0, 0.0]), None).is_err());
    }

    #[test]
    fn only_the_same_elements_pass_in_another_order() {
        let row = [5.0, 1.0, 0.0, -0.0, 7.0];
        assert!(check_unordered_row(&row, 4, false, Some(&[0.0, 5.0, 7.0, 1.0]), Some(&[2, 0, 4, 1])).is_ok());
        assert!(check_unordered_row(&row, 4, false, Some(&[0.0, 5.0, 7.0, 1.0]), None).is_ok());
        assert!(check_unordered_row(&row, 4, false, Some(&[-0.0, 5.0, 7.0, 1.0]), None).is_err());
        assert!(check_unordered_row(&row, 4, false, None, Some(&[3, 0, 4, 1])).is_err());
        assert!(check_unordered_row(&row, 2, false, Some(&[7.0, 5.0]), Some(&[0, 4])).is_err());
        assert!(check_unordered_row(&row, 2, false, None, Some(&[4, 4])).is_err());
        assert!(check_unordered_row(&row[..1], 2, false, None, Some(&[NO_INDEX, 0])).is_err());
    }
}
