//! CSV tables of points that are joined by straight lines: Unreal's curve tables, and a spreadsheet's columns.

mod layout;

pub(crate) use self::layout::TableLayout;
use super::{CurveWarning, ParsedCurve};
use crate::{
    curve::{Key, MAX_KEYS},
    file::{Diagnostic, RowWidth, Rows, Source, TableRow, same_word},
};

/// How many rows are looked at to tell which columns hold numbers.
const SAMPLE_ROWS: usize = 40;
const X_TITLES: &[&str] = &["x", "time", "t", "input", "in", "tiempo"];
const Y_TITLES: &[&str] = &["y", "value", "output", "out", "score", "valor"];
const HELP: &str = "give two columns of numbers, or a header that calls them `x` and `y`; with decimal commas, part the cells with `;`; if each row is a curve, add `--curves-in rows`";

const OTHER_COLUMNS: CurveWarning = CurveWarning {
    message: "is read from the columns for x and y, and the other columns of numbers are left out",
    help: "for a curve from each column, give the column for y a name of its own",
};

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

/// With no `layout`, it is worked out from the first rows.
pub(super) fn read(file: &Source, layout: Option<TableLayout>) -> Result<Vec<ParsedCurve>, Diagnostic> {
    let starts = |row: &TableRow| {
        starts_the_numbers(row)
            || (layout == Some(TableLayout::Rows) && count_numbers(row) > 0 && row.filled_width() > 1)
    };
    let mut rows = Rows::find(file, starts)?;
    let above = rows.rows_above().to_vec();
    let sample: Vec<TableRow> = rows.by_ref().take(SAMPLE_ROWS).collect::<Result<_, _>>()?;
    if !sample.first().is_some_and(starts) {
        return Err(file.error_at_line(1, "this table has no row with two numbers").with_help(HELP));
    }
    let header = find_header(&above, &sample[0]);
    let guess = match layout {
        Some(layout) => layout::Guess { layout, warning: None },
        None => layout::guess(header, &sample)?,
    };

    let name_column = layout::first_filled_column(&sample);
    let rows = sample.into_iter().map(Ok).chain(rows);
    let mut curves = match guess.layout {
        TableLayout::Rows => curves_in_rows(name_column, rows)?,
        TableLayout::Columns => {
            // One row past the limit is enough for the curve to be refused.
            let rows: Vec<TableRow> = rows.take(MAX_KEYS + 1).collect::<Result<_, _>>()?;
            curves_in_columns(&above, header, &rows)?
        }
    };
    if let Some(first) = curves.first_mut() {
        first.warning = guess.warning.or(first.warning);
    }
    Ok(curves)
}

/// The row with the columns' titles. A row of units may be under it, and the table's own title is not one.
fn find_header<'r, 'a>(above: &'r [TableRow<'a>], first: &TableRow) -> Option<&'r TableRow<'a>> {
    let has_known_title =
        |row: &&TableRow| row.cells().any(|cell| is_one_of(cell, X_TITLES) || is_one_of(cell, Y_TITLES));
    let has_several_cells = |row: &&TableRow| row.filled_width() > 1;
    let known = above.iter().rev().take(2).filter(has_several_cells).find(has_known_title);
    known.or(above.last().filter(has_several_cells).filter(|row| row.filled_width() <= first.width()))
}

fn is_one_of(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| same_word(cell, word))
}

fn count_numbers(row: &TableRow) -> usize {
    (0..row.width()).filter(|column| row.has_number(*column)).count()
}

fn starts_the_numbers(row: &TableRow) -> bool {
    count_numbers(row) >= if layout::has_unreal_corner(row) { 1 } else { 2 }
}

/// Whether a cell is a number or a faulty one, such as `5%`, `$1,000` or a spreadsheet's `#N/A`.
fn is_meant_as_number(row: &TableRow, column: usize) -> bool {
    let cell = row.text(column);
    let unsigned = cell.trim_start_matches(['-', '−', '+', '.', ',', '$', '€', '£', ' ']);
    let is_spreadsheet_error = cell.starts_with('#') && (cell.ends_with(['!', '?']) || cell == "#N/A");
    row.has_number(column)
        || unsigned.starts_with(|first: char| first.is_ascii_digit())
        || is_spreadsheet_error
}

fn number(row: &TableRow, column: usize) -> Result<f32, Diagnostic> {
    row.number(column, format_args!("in column {}", column + 1))
}

/// Reads an Unreal curve table. Its first row has the times, and each other a name and a height under each time.
fn curves_in_rows<'a>(
    name_column: usize,
    mut rows: impl Iterator<Item = Result<TableRow<'a>, Diagnostic>>,
) -> Result<Vec<ParsedCurve>, Diagnostic> {
    let Some(times) = rows.next().transpose()? else { return Ok(Vec::new()) };
    let mut width = RowWidth::of(&times, "the row of times");
    let mut curves = Vec::new();
    for row in rows {
        let row = row?;
        width.check(&row)?;
        let mut keys = Vec::new();
        for column in (name_column + 1..row.width()).filter(|column| !row.text(*column).is_empty()) {
            keys.push(Key::new(number(&times, column)?, number(&row, column)?));
        }
        if keys.is_empty() {
            return Err(row
                .error("this row has no heights".to_owned())
                .with_help("give it some, or remove it"));
        }
        curves.push(ParsedCurve {
            name: row.text(name_column).to_owned(),
            line: row.line(),
            keys,
            warning: None,
        });
    }
    Ok(curves)
}

/// Reads a table with a point on each row. There is at least one row.
fn curves_in_columns(
    above: &[TableRow],
    header: Option<&TableRow>,
    rows: &[TableRow],
) -> Result<Vec<ParsedCurve>, Diagnostic> {
    let first = &rows[0];
    let numeric = numeric_columns(rows, first.width().max(header.map_or(0, TableRow::width)));
    refuse_mistyped_first_rows(above, &numeric)?;
    let mut width =
        header.map_or_else(|| RowWidth::of(first, "the first"), |header| RowWidth::of(header, "the header"));
    rows.iter().try_for_each(|row| width.check(row))?;
    let columns = choose_columns(header, &numeric).ok_or_else(|| {
        let message = format!("cannot tell which of this row's {} numbers are the curve's", numeric.len());
        first.error(message).with_help(HELP)
    })?;

    let leaves_numbers_out = numeric.len() > columns.curves.len() + 1;
    let empty_curve = |column: &CurveColumn| ParsedCurve {
        name: column.name.clone(),
        line: first.line(),
        keys: Vec::new(),
        warning: leaves_numbers_out.then_some(OTHER_COLUMNS),
    };
    let mut curves: Vec<ParsedCurve> = columns.curves.iter().map(empty_curve).collect();
    for row in rows {
        for (column, curve) in columns.curves.iter().zip(&mut curves) {
            curve.keys.push(Key::new(number(row, columns.x)?, number(row, column.y)?));
        }
    }
    Ok(curves)
}

/// The columns that have a number in the first row, or in half of the first few rows.
/// The latter keeps a typo in the first row, or a unit in every row, from hiding a whole column.
fn numeric_columns(rows: &[TableRow], width: usize) -> Vec<usize> {
    let sample = &rows[..rows.len().min(SAMPLE_ROWS)];
    let is_numeric = |column: &usize| {
        let numbers = sample.iter().filter(|row| is_meant_as_number(row, *column)).count();
        sample[0].has_number(*column) || 2 * numbers >= sample.len()
    };
    (0..width).filter(is_numeric).collect()
}

/// A row above the table that has a number where the table has is really a row of points with a typo in it.
fn refuse_mistyped_first_rows(above: &[TableRow], numeric: &[usize]) -> Result<(), Diagnostic> {
    for (index, row) in above.iter().enumerate() {
        let looks_numeric = |column: &usize| is_meant_as_number(row, *column);
        // Further up, a label and then a number is a note, such as `Version,2`.
        let telling_columns = if index + 1 == above.len() { numeric.len() } else { 1 };
        if numeric.iter().take(telling_columns).any(looks_numeric) {
            for column in numeric {
                number(row, *column)?;
            }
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
