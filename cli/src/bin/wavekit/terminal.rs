//! What people see: previews and progress.

use std::io::{self, Write, stdout};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::npy::Array;
use crate::scalar::Scalar;

const PREVIEW_ROWS: usize = 4;
const PREVIEW_COLUMNS: usize = 8;

/// Prints the start of an array's first rows.
pub(crate) fn preview<T: Scalar>(title: &str, array: &Array<T>) -> io::Result<()> {
    let mut out = stdout().lock();
    writeln!(out, "{title}: dtype {}, shape {:?}", array.dtype.descr(), array.shape)?;

    let rows = array.data.chunks(array.row_len().max(1));
    let hidden_rows = rows.len().saturating_sub(PREVIEW_ROWS);
    let cells =
        |row: &[T::Key]| row.iter().take(PREVIEW_COLUMNS).map(|&key| format!("{:?}", T::from_key(key))).collect();
    let rows: Vec<Vec<String>> = rows.take(PREVIEW_ROWS).map(cells).collect();
    let width = rows.iter().flatten().map(String::len).max().unwrap_or(0);
    for row in rows {
        row.iter().try_for_each(|cell| write!(out, "  {cell:>width$}"))?;
        writeln!(out, "{}", if array.row_len() > PREVIEW_COLUMNS { "  ..." } else { "" })?;
    }
    if hidden_rows > 0 {
        writeln!(out, "  ... and {hidden_rows} more")?;
    }
    Ok(())
}

/// A progress bar on standard error. It shows only on a terminal, and goes away when it is dropped.
pub(crate) fn progress(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}").expect("the template is valid");
    ProgressBar::new(steps as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}
