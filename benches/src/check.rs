//! Exact checks of sorted and selected rows, on all cores.

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use wavekit_check::{Element, oracle};

use crate::Input;

/// The stable ascending sort of an input's distinct rows.
#[derive(Debug)]
pub struct Sorted<K> {
    elements: usize,
    keys: Vec<K>,
    indices: Vec<u32>,
}

impl<K: Element> Sorted<K> {
    /// Sorts with `std`.
    pub fn new(input: &Input<K>) -> Self {
        let (keys, indices) = (input.sample.par_chunks(input.row_len))
            .flat_map_iter(|row| oracle::argsort(row, false).into_iter().map(|index| (row[index as usize], index)))
            .unzip();
        Self { elements: input.elements(), keys, indices }
    }

    /// Fails unless `found` has every row's keys in order.
    pub fn check_keys(&self, found: &[K]) -> Result<()> {
        self.check(found, &self.keys, |found, right| {
            oracle::check_identical(found, right).or_else(|_| oracle::check_equivalent(found, right))
        })
    }

    /// Fails unless `found` has every row's indices in their stable order.
    pub fn check_indices(&self, found: &[u32]) -> Result<()> {
        self.check(found, &self.indices, oracle::check_identical)
    }

    fn check<T: Element>(&self, found: &[T], right: &[T], check: fn(&[T], &[T]) -> Result<()>) -> Result<()> {
        ensure!(found.len() == self.elements, "an output has the wrong length");
        found.par_chunks(right.len()).enumerate().try_for_each(|(repeat, found)| {
            check(found, &right[..found.len()]).with_context(|| format!("from element {}", repeat * right.len()))
        })
    }
}

/// Fails unless `values` and `indices` are the first `k` of the stable descending sort of each row: in that order if
/// `is_ordered`, and otherwise in any.
pub fn check_top_k<K: Element>(
    input: &Input<K>,
    is_ordered: bool,
    values: &[K],
    indices: &[u32],
    k: usize,
) -> Result<()> {
    ensure!(values.len() == input.rows * k && indices.len() == values.len(), "an output has the wrong length");
    (values.par_chunks(k), indices.par_chunks(k)).into_par_iter().enumerate().try_for_each(
        |(row, (values, indices))| {
            ensure!(is_top_k(input.row(row), is_ordered, values, indices), "wrong output in row {row}");
            Ok(())
        },
    )
}

/// Whether the indices lead to the values, those are in order, and no other key comes before the last.
fn is_top_k<K: Element>(keys: &[K], is_ordered: bool, values: &[K], indices: &[u32]) -> bool {
    let leads_to = |(&index, value): (&u32, &K)| keys.get(index as usize).is_some_and(|key| key.bits() == value.bits());
    if !indices.iter().zip(values).all(leads_to) {
        return false;
    }
    let order = |a: &u32, b: &u32| oracle::compare(&keys[*a as usize], &keys[*b as usize], true).then(a.cmp(b));
    let mut indices = indices.to_vec();
    if !is_ordered {
        indices.sort_unstable_by(order);
    }
    let up_to = |last| (0..keys.len() as u32).filter(|index| order(index, last).is_le()).count();
    indices.is_sorted_by(|a, b| order(a, b).is_lt()) && indices.last().map(up_to) == Some(indices.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAN: f32 = f32::NAN;

    fn input(rows: usize, row_len: usize) -> Input<f32> {
        Input { data: "test".into(), rows, row_len, sample: vec![3.0, NAN, 2.0, 5.0, 4.0, 5.0] }
    }

    #[test]
    fn only_the_sorted_rows_pass() {
        let sorted = Sorted::new(&input(3, 3));
        let right = [2.0, 3.0, NAN, 4.0, 5.0, 5.0, 2.0, 3.0, NAN];
        assert!(sorted.check_keys(&right).is_ok());
        assert!(sorted.check_keys(&right[..6]).is_err());
        assert!(sorted.check_keys(&[2.0, 3.0, NAN, 4.0, 4.0, 5.0, 2.0, 3.0, NAN]).is_err());
        assert!(sorted.check_keys(&[2.0, 3.0, NAN, 4.0, 5.0, 5.0, NAN, 2.0, 3.0]).is_err());
        assert!(sorted.check_keys(&[2.0, 3.0, f32::with_bits(!0), 4.0, 5.0, 5.0, 2.0, 3.0, NAN]).is_err());
    }

    #[test]
    fn only_the_stable_order_passes() {
        let sorted = Sorted::new(&input(2, 3));
        assert!(sorted.check_indices(&[2, 0, 1, 1, 0, 2]).is_ok());
        assert!(sorted.check_indices(&[2, 0, 1, 1, 2, 0]).is_err());
    }

    #[test]
    fn only_the_start_of_the_stable_order_passes() {
        let passes = |values: &[f32], indices: &[u32]| {
            [true, false].map(|is_ordered| check_top_k(&input(1, 6), is_ordered, values, indices, values.len()).is_ok())
        };
        assert_eq!(passes(&[NAN, 5.0, 5.0], &[1, 3, 5]), [true, true]);
        assert_eq!(passes(&[5.0, NAN, 5.0], &[5, 1, 3]), [false, true]);
        for (fault, values, indices) in [
            ("the later of a tie", [NAN, 5.0], [1, 5]),
            ("a lesser key", [NAN, 4.0], [1, 4]),
            ("an index repeated", [5.0, 5.0], [3, 3]),
            ("the index of another key", [NAN, 4.0], [1, 3]),
            ("an index past the row", [NAN, 5.0], [1, u32::MAX]),
        ] {
            assert_eq!(passes(&values, &indices), [false, false], "{fault}");
        }
    }
}
