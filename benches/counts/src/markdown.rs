//! Tables in Markdown that also line up as plain text.

use std::array;

/// A table whose columns are aligned to the right.
pub fn markdown<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    body: impl IntoIterator<Item = [String; COLUMNS]>,
) -> String {
    let mut rows = vec![header.map(String::from)];
    rows.extend(body);
    let widths: [usize; COLUMNS] =
        array::from_fn(|column| rows.iter().map(|row| row[column].len()).fold(0, usize::max));
    rows.insert(1, widths.map(|width| format!("{:->width$}", ":")));

    let line = |row: &[String; COLUMNS]| {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:>width$}")).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    rows.iter().map(line).collect()
}
