//! The right answers. They use the language's own comparisons, and share no code with the kernels.

use std::cmp::Ordering;

use anyhow::{Context, Result, bail, ensure};

use super::Element;

/// Numeric order, in which the zeros tie, and NaNs tie and are greatest.
pub fn compare<T: PartialOrd>(a: &T, b: &T, descending: bool) -> Ordering {
    let is_nan = |x: &T| x.partial_cmp(x).is_none();
    let order = a.partial_cmp(b).unwrap_or_else(|| is_nan(a).cmp(&is_nan(b)));
    if descending { order.reverse() } else { order }
}

/// The positions of a row's keys in sorted order, the lowest first among ties.
pub fn argsort<T: PartialOrd>(row: &[T], descending: bool) -> Vec<u32> {
    let mut indices: Vec<u32> = (0..).take(row.len()).collect();
    indices.sort_by(|&a, &b| compare(&row[a as usize], &row[b as usize], descending));
    indices
}

/// The elements of `row` at `indices`.
pub fn gather<T: Copy>(row: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().map(|&index| row[index as usize]).collect()
}

/// Checks that two slices hold the same bits.
pub fn check_identical<T: Element>(found: &[T], expected: &[T]) -> Result<()> {
    if bytemuck::cast_slice::<T, u8>(found) == bytemuck::cast_slice::<T, u8>(expected) {
        return Ok(());
    }
    check_each(found, expected, |a, b| a.bits() == b.bits())
}

/// Checks a sort of keys alone: `found` must be `expected`, except that keys that tie may have changed places.
pub fn check_equivalent<T: Element>(found: &[T], expected: &[T]) -> Result<()> {
    check_each(found, expected, |a, b| compare(a, b, false).is_eq())?;
    // Tied keys are neighbours, so only those that differ here can have been lost or altered.
    let moved = found.iter().zip(expected).map(|(a, b)| (a.bits(), b.bits())).filter(|(a, b)| a != b);
    let (mut found, mut expected): (Vec<_>, Vec<_>) = moved.unzip();
    found.sort_unstable();
    expected.sort_unstable();
    ensure!(found == expected, "the order is right, but the bits of a zero or a NaN have changed");
    Ok(())
}

/// Checks packed rows against the expected ones, each with `check`.
pub fn check_rows<T>(
    mut found: &[T],
    expected: impl IntoIterator<Item = Vec<T>>,
    check: fn(&[T], &[T]) -> Result<()>,
) -> Result<()> {
    for (number, expected) in expected.into_iter().enumerate() {
        let row = found.split_off(..expected.len()).with_context(|| format!("row {number} is missing"))?;
        check(row, &expected).with_context(|| format!("row {number}"))?;
    }
    ensure!(found.is_empty(), "there are {} elements too many", found.len());
    Ok(())
}

fn check_each<T: Element>(found: &[T], expected: &[T], same: impl Fn(&T, &T) -> bool) -> Result<()> {
    ensure!(found.len() == expected.len(), "there are {} elements, not {}", found.len(), expected.len());
    match found.iter().zip(expected).enumerate().find(|(_, (a, b))| !same(a, b)) {
        Some((at, (a, b))) => bail!("element {at} is {a:?} ({:#x}), not {b:?} ({:#x})", a.bits(), b.bits()),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_keep_their_order_in_both_directions() {
        let row = [f32::NAN, 0.0, f32::INFINITY, -0.0, -f32::NAN, -1.0];
        assert_eq!(argsort(&row, false), [5, 1, 3, 2, 0, 4]);
        assert_eq!(argsort(&row, true), [0, 4, 2, 1, 3, 5]);
    }

    #[test]
    fn only_tied_keys_may_change_places() {
        let expected = [-0.0, 0.0, 1.0, f32::NAN];
        assert!(check_equivalent(&[0.0, -0.0, 1.0, f32::NAN], &expected).is_ok());
        assert!(check_identical(&[0.0, -0.0, 1.0, f32::NAN], &expected).is_err());
        for wrong in [[0.0, 0.0, 1.0, f32::NAN], [-0.0, 0.0, 1.0, -f32::NAN], [-0.0, 1.0, 0.0, f32::NAN]] {
            assert!(check_equivalent(&wrong, &expected).is_err(), "{wrong:?}");
        }
        assert!(check_equivalent(&expected[..3], &expected).is_err());
    }
}
