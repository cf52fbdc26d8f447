//! Exact checks of sorted rows, on all cores. The keys hold no NaN.

use std::cmp::Reverse;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

/// Fails unless each row of `sorted` is that row of `keys` in ascending order.
pub fn check_sort(keys: &[f32], row_len: usize, sorted: &[f32]) -> Result<()> {
    ensure!(sorted.len() == keys.len(), "the output has the wrong length");
    let is_sort = |expected: &mut Vec<f32>, (keys, sorted): (&[f32], &[f32])| {
        keys.clone_into(expected);
        expected.sort_unstable_by(f32::total_cmp);
        expected == sorted
    };
    check_rows(row_len, keys.par_chunks(row_len).zip(sorted.par_chunks(row_len)).map_init(Vec::new, is_sort))
}

/// Fails unless `sorted` and `indices` are the stable ascending sort of each row of `keys`.
pub fn check_argsort(keys: &[f32], row_len: usize, sorted: &[f32], indices: &[u32]) -> Result<()> {
    ensure!(sorted.len() == keys.len() && indices.len() == keys.len(), "an output has the wrong length");
    let rows = (keys.par_chunks(row_len), sorted.par_chunks(row_len), indices.par_chunks(row_len));
    check_rows(row_len, rows.into_par_iter().map(|(keys, sorted, indices)| is_stable_sort(keys, sorted, indices)))
}

/// Whether the indices lead to the sorted keys, and (key, index) rises strictly, which leaves no index to repeat.
fn is_stable_sort(keys: &[f32], sorted: &[f32], indices: &[u32]) -> bool {
    let pairs = || sorted.iter().zip(indices);
    pairs().all(|(key, &index)| keys.get(index as usize) == Some(key)) && pairs().is_sorted_by(|a, b| a < b)
}

/// Fails unless `values` and `indices` are the first `k` of the stable descending sort of each row of `keys`.
pub fn check_top_k<K: PartialOrd + Sync>(
    keys: &[K],
    row_len: usize,
    k: usize,
    values: &[K],
    indices: &[u32],
) -> Result<()> {
    let len = keys.len() / row_len * k;
    ensure!(values.len() == len && indices.len() == len, "an output has the wrong length");
    let rows = (keys.par_chunks(row_len), values.par_chunks(k), indices.par_chunks(k));
    check_rows(row_len, rows.into_par_iter().map(|(keys, values, indices)| is_top_k(keys, values, indices)))
}

/// Whether the indices lead to the values, those are in order, and no other key comes before the last.
fn is_top_k<K: PartialOrd>(keys: &[K], values: &[K], indices: &[u32]) -> bool {
    let pairs = || values.iter().map(Reverse).zip(indices.iter().copied());
    let up_to = |last| keys.iter().map(Reverse).zip(0..).filter(|pair| *pair <= last).count();
    pairs().all(|(Reverse(key), index)| keys.get(index as usize) == Some(key))
        && pairs().is_sorted_by(|a, b| a < b)
        && pairs().next_back().map(up_to) == Some(values.len())
}

fn check_rows(row_len: usize, verdicts: impl IndexedParallelIterator<Item = bool>) -> Result<()> {
    match verdicts.position_first(|right| !right) {
        Some(row) => bail!("wrong output in row {row}, in rows of {row_len}"),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEYS: [f32; 6] = [3.0, 1.0, 2.0, 5.0, 4.0, 5.0];
    const SORTED: [f32; 6] = [1.0, 2.0, 3.0, 4.0, 5.0, 5.0];

    #[test]
    fn only_the_sorted_rows_pass() {
        assert!(check_sort(&KEYS, 3, &SORTED).is_ok());
        assert!(check_sort(&KEYS, 3, &KEYS).is_err());
        assert!(check_sort(&KEYS, 3, &[1.0, 2.0, 3.0, 4.0, 4.0, 5.0]).is_err());
        assert!(check_sort(&KEYS, 3, &SORTED[..3]).is_err());
    }

    #[test]
    fn only_the_start_of_the_stable_order_passes() {
        assert!(check_top_k(&KEYS, 6, 3, &[5.0, 5.0, 4.0], &[3, 5, 4]).is_ok());
        assert!(check_top_k(&KEYS, 6, 3, &[5.0, 5.0, 4.0], &[5, 3, 4]).is_err());
        assert!(check_top_k(&KEYS, 6, 3, &[5.0, 5.0, 3.0], &[3, 5, 0]).is_err());
        assert!(check_top_k(&KEYS, 6, 1, &[5.0], &[5]).is_err());
        assert!(check_top_k(&KEYS, 6, 1, &[5.0], &[0]).is_err());
    }

    #[test]
    fn only_the_stable_order_passes() {
        assert!(check_argsort(&KEYS, 3, &SORTED, &[1, 2, 0, 1, 0, 2]).is_ok());
        for (fault, sorted, indices) in [
            ("unsorted", KEYS, [0, 1, 2, 0, 1, 2]),
            ("ties swapped", SORTED, [1, 2, 0, 1, 2, 0]),
            ("index repeated", SORTED, [1, 2, 0, 1, 0, 0]),
            ("index of another key", SORTED, [2, 1, 0, 1, 0, 2]),
            ("index past the row", SORTED, [1, 2, 0, 1, 0, u32::MAX]),
        ] {
            assert!(check_argsort(&KEYS, 3, &sorted, &indices).is_err(), "{fault}");
        }
    }
}
