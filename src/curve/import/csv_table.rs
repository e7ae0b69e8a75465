//! CSV tables of points that are joined by straight lines: Unreal's curve tables, and a spreadsheet's columns.

use super::ParsedCurve;
use crate::{
    curve::{Key, MAX_KEYS},
    file::{Diagnostic, Rows, Source, TableRow, same_word},
};

/// How many rows are looked at to tell which columns hold numbers.
const SAMPLE_ROWS: usize = 40;
const X_TITLES: &[&str] = &["x", "time", "t", "input", "in", "tiempo"];
const Y_TITLES: &[&str] = &["y", "value", "output", "out", "score", "valor"];
/// What Unreal writes in the first cell of a curve table.
const UNREAL_CORNERS: &[&str] = &["---", "name"];
const HELP: &str = "give two columns of numbers, or a header that calls them `x` and `y`; with decimal commas, part the cells with `;`";

/// Which columns of a table hold its curves.
struct Columns {
    x: usize,
    curves: Vec<CurveColumn>,
}

/// A column of heights.
struct CurveColumn {
    y: usize,
    /// Empty if the curve takes the name of its file.
    name: String,
}

impl Columns {
    fn one_curve(x: usize, y: usize) -> Self {
        Self { x, curves: vec![CurveColumn { y, name: String::new() }] }
    }
}

pub(super) fn read(file: &Source) -> Result<Vec<ParsedCurve>, Diagnostic> {
    let mut rows = Rows::find(file, starts_the_numbers);
    let header = rows.row_above().cloned();
    let Some(first) = rows.next().filter(starts_the_numbers) else {
        return Err(file.error_at_line(1, "this table has no row with two numbers").with_help(HELP));
    };
    if is_unreal_header(&first) {
        return rows.map(|row| curve_in_row(&first, &row)).collect();
    }
    // One row past the limit is enough for the curve to be refused.
    let rows: Vec<TableRow> = [first].into_iter().chain(rows).take(MAX_KEYS + 1).collect();
    curves_in_columns(header.as_ref(), &rows)
}

fn is_one_of(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| same_word(cell, word))
}

fn count_numbers(row: &TableRow) -> usize {
    (0..row.width()).filter(|column| row.has_number(*column)).count()
}

fn is_unreal_header(row: &TableRow) -> bool {
    is_one_of(row.text(0), UNREAL_CORNERS) && count_numbers(row) > 0
}

fn starts_the_numbers(row: &TableRow) -> bool {
    is_unreal_header(row) || count_numbers(row) >= 2
}

fn number(row: &TableRow, column: usize) -> Result<f32, Diagnostic> {
    row.number(column, format_args!("in column {}", column + 1))
}

/// Reads a row of an Unreal curve table: a name, and then a height under each of the header's times.
fn curve_in_row(times: &TableRow, row: &TableRow) -> Result<ParsedCurve, Diagnostic> {
    let mut keys = Vec::new();
    for column in 1..row.width() {
        if !row.text(column).is_empty() {
            keys.push(Key::new(number(times, column)?, number(row, column)?));
        }
    }
    Ok(ParsedCurve { name: row.text(0).to_owned(), line: row.line(), keys, warning: None })
}

/// Reads a table with a point on each row. There is at least one row.
fn curves_in_columns(header: Option<&TableRow>, rows: &[TableRow]) -> Result<Vec<ParsedCurve>, Diagnostic> {
    let first = &rows[0];
    let width = first.width().max(header.map_or(0, TableRow::width));
    let numeric = numeric_columns(rows, width);
    if let Some(header) = header {
        refuse_mistyped_first_row(header, &numeric)?;
    }
    let columns = choose_columns(header, &numeric).ok_or_else(|| {
        let message = format!("cannot tell which of this row's {} numbers are the curve's", numeric.len());
        first.error(message).with_help(HELP)
    })?;

    let empty_curve = |column: &CurveColumn| ParsedCurve {
        name: column.name.clone(),
        line: first.line(),
        keys: Vec::new(),
        warning: None,
    };
    let mut curves: Vec<ParsedCurve> = columns.curves.iter().map(empty_curve).collect();
    for row in rows {
        if (width..row.width()).any(|column| row.has_number(column)) {
            return Err(row.error("this row has more numbers than the first".to_owned()).with_help(HELP));
        }
        for (column, curve) in columns.curves.iter().zip(&mut curves) {
            curve.keys.push(Key::new(number(row, columns.x)?, number(row, column.y)?));
        }
    }
    Ok(curves)
}

/// The columns that have a number in the first row, or in half of the first few rows.
/// The latter keeps a typo in the first row from hiding a whole column.
fn numeric_columns(rows: &[TableRow], width: usize) -> Vec<usize> {
    let sample = &rows[..rows.len().min(SAMPLE_ROWS)];
    let is_numeric = |column: &usize| {
        let numbers = sample.iter().filter(|row| row.has_number(*column)).count();
        sample[0].has_number(*column) || 2 * numbers >= sample.len()
    };
    (0..width).filter(is_numeric).collect()
}

/// A header with a number above a column of numbers is really a row of points with a typo in it.
fn refuse_mistyped_first_row(header: &TableRow, numeric: &[usize]) -> Result<(), Diagnostic> {
    let looks_numeric = |column: &usize| {
        header.has_number(*column) || header.text(*column).replace(',', ".").parse::<f32>().is_ok()
    };
    if numeric.iter().any(looks_numeric) {
        for column in numeric {
            number(header, *column)?;
        }
    }
    Ok(())
}

/// Gives `None` if there are more than two columns of numbers, and the header does not tell them apart.
fn choose_columns(header: Option<&TableRow>, numeric: &[usize]) -> Option<Columns> {
    let title = |column: usize| header.map_or("", |header| header.text(column));
    let titled = |titles: &[&str]| numeric.iter().copied().find(|column| is_one_of(title(*column), titles));
    let titled_x = titled(X_TITLES);
    let titled_y = titled(Y_TITLES);

    if let Some((x, y)) = titled_x.zip(titled_y) {
        return Some(Columns::one_curve(x, y));
    }
    if let [left, right] = *numeric {
        let is_reversed = titled_x == Some(right) || titled_y == Some(left);
        return Some(if is_reversed {
            Columns::one_curve(right, left)
        } else {
            Columns::one_curve(left, right)
        });
    }
    if numeric.iter().any(|column| title(*column).is_empty()) {
        return None;
    }
    let x = titled_x.unwrap_or(numeric[0]);
    let others = numeric.iter().copied().filter(|column| *column != x);
    Some(Columns { x, curves: others.map(|y| CurveColumn { y, name: title(y).to_owned() }).collect() })
}
