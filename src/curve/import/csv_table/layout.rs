//! Telling whether a table has a curve on each row, as Unreal's have, or a point on each row.

use super::{X_TITLES, is_one_of};
use crate::{
    curve::import::CurveWarning,
    file::{Diagnostic, TableRow},
};

/// What Unreal writes in the first cell of a curve table. It reads a table whatever is there.
const UNREAL_CORNERS: &[&str] = &["---", "name"];
/// Other words in that cell that describe the first row or column, and so are not the label of a point.
const HEADING_CORNERS: &[&str] =
    &["", "row", "rowname", "row name", "curve", "key", "level", "nivel", "stat"];
const HELP: &str = "say which with `--curves-in rows` or `--curves-in columns`; \
    or write `---` in the first cell for rows, or add a header with `x` and `y` for columns";

/// Where a table has its curves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum TableLayout {
    /// The first row has the x values, and each other row is a name and its heights
    Rows,
    /// One column has the x values, and each other column has heights
    Columns,
}

pub(super) struct Guess {
    pub layout: TableLayout,
    /// Given if the table could also be read the other way.
    pub warning: Option<CurveWarning>,
}

pub(super) fn has_unreal_corner(row: &TableRow) -> bool {
    row.cells().find(|cell| !cell.is_empty()).is_some_and(|corner| is_one_of(corner, UNREAL_CORNERS))
}

/// A spreadsheet's table may start some columns in.
pub(super) fn first_filled_column(sample: &[TableRow]) -> usize {
    sample.iter().filter_map(|row| row.cells().position(|cell| !cell.is_empty())).min().unwrap_or(0)
}

/// `sample` is the table's first rows that have numbers, of which there is at least one.
pub(super) fn guess(header: Option<&TableRow>, sample: &[TableRow]) -> Result<Guess, Diagnostic> {
    let certain = |layout| Ok(Guess { layout, warning: None });
    let first = &sample[0];
    let others = &sample[1..];
    if has_unreal_corner(first) {
        return certain(TableLayout::Rows);
    }

    let name_column = first_filled_column(sample);
    let number_columns = name_column + 1..first.filled_width();
    let has_names = !others.is_empty()
        && others.iter().all(|row| !row.has_number(name_column) && !row.text(name_column).is_empty());
    let has_titles =
        header.is_some_and(|header| number_columns.clone().all(|column| !header.text(column).is_empty()));
    let has_only_numbers = number_columns.clone().all(|column| first.has_number(column));
    if !has_names || has_titles || !has_only_numbers || number_columns.len() < 2 {
        return certain(TableLayout::Columns);
    }
    // More than two columns of numbers need a header to be read as columns.
    if number_columns.len() > 2 {
        return certain(TableLayout::Rows);
    }

    let x_column = number_columns.start;
    let xs: Vec<f32> = sample.iter().filter_map(|row| row.number(x_column, "").ok()).collect();
    let column_is_in_order = xs.is_sorted() || xs.iter().rev().is_sorted();
    let row_is_in_order = first.number(x_column, "").ok() < first.number(x_column + 1, "").ok();
    let corner = first.text(name_column);
    let is_heading = is_one_of(corner, HEADING_CORNERS) || is_one_of(corner, X_TITLES);
    let (layout, message) = if is_heading || (row_is_in_order && others.len() == 1) {
        (TableLayout::Rows, "is read from a row, but this table could also have a point on each row")
    } else if column_is_in_order && !row_is_in_order {
        (TableLayout::Columns, "is read from the columns, but this table could also have a curve on each row")
    } else {
        let message =
            "this table could be read two ways: with a curve on each row, or with a point on each row";
        return Err(first.error(message.to_owned()).with_help(HELP));
    };
    Ok(Guess { layout, warning: Some(CurveWarning { message, help: HELP }) })
}
