//! Tables of points, joined by straight lines: Unreal's, and a spreadsheet's.

use csv::StringRecord;
use serde_json::{Map, Value};

use super::Found;
use crate::{
    curve::{Key, MAX_KEYS},
    file::{DELIMITERS, Diagnostic, NumberFormat, Source, line_of, records},
};

/// How many rows are looked at to tell how a table is laid out.
const ROWS_LOOKED_AT: usize = 40;
/// Titles of the column of inputs, and of heights.
const TITLES: [&[&str]; 2] =
    [&["x", "time", "t", "input", "in", "tiempo"], &["y", "value", "output", "out", "score", "valor"]];
const TWO_COLUMNS: &str = "give two columns of numbers, or a header that calls them `x` and `y`; with decimal commas, part the cells with `;`";

struct Sheet<'a> {
    file: &'a Source,
    delimiter: u8,
    format: NumberFormat,
}

impl Sheet<'_> {
    fn rows(&self) -> impl Iterator<Item = StringRecord> {
        records(self.file, self.delimiter)
            .map_while(Result::ok)
            .filter(|row| row.iter().any(|cell| !cell.is_empty()))
    }

    fn numeric_columns(&self, row: &StringRecord) -> Vec<usize> {
        row.iter()
            .enumerate()
            .filter(|(_, cell)| self.format.is_a_number(cell))
            .map(|(column, _)| column)
            .collect()
    }

    fn error(&self, row: &StringRecord, message: String) -> Diagnostic {
        self.file.error_at_line(line_of(row, self.file), message)
    }

    fn number(&self, row: &StringRecord, column: usize) -> Result<f32, Diagnostic> {
        self.format.read(row.get(column).unwrap_or_default()).map_err(|(fault, cure)| {
            self.error(row, format!("{fault}, in column {}", column + 1)).with_help(cure)
        })
    }

    /// The first row is of times, and each other is a curve after its name.
    fn curve_table(
        &self,
        times: &StringRecord,
        rows: impl Iterator<Item = StringRecord>,
    ) -> Result<Vec<Found>, Diagnostic> {
        let curve = |row: StringRecord| {
            let columns = (1..row.len()).filter(|column| !row[*column].is_empty());
            let keys = columns
                .map(|column| Ok(Key::new(self.number(times, column)?, self.number(&row, column)?)))
                .collect::<Result<_, Diagnostic>>()?;
            Ok(Found { name: row[0].to_owned(), line: line_of(&row, self.file), keys, loss: None })
        };
        rows.map(curve).collect()
    }

    /// The column of inputs, and each column of heights with its curve's name.
    fn columns(
        &self,
        header: Option<&StringRecord>,
        (first, sample): (&StringRecord, &[StringRecord]),
    ) -> Result<(usize, Vec<(usize, String)>), Diagnostic> {
        // A slip in the first row must not have a column of numbers passed over.
        let is_numeric = |column: &usize| {
            let has_a_number =
                |row: &&StringRecord| row.get(*column).is_some_and(|cell| self.format.is_a_number(cell));
            has_a_number(&first) || 2 * sample.iter().filter(has_a_number).count() >= sample.len()
        };
        let numeric: Vec<usize> =
            (0..first.len().max(header.map_or(0, StringRecord::len))).filter(is_numeric).collect();
        let looks_like_a_number = |cell: &str| self.format.is_a_number(&cell.replace(',', "."));
        let title =
            |column: usize| header.and_then(|header| header.get(column)).unwrap_or_default().to_owned();
        if let Some(header) = header.filter(|header| {
            numeric.iter().any(|column| header.get(*column).is_some_and(looks_like_a_number))
        }) {
            // Half a row of numbers is a slip, and no header.
            numeric.iter().try_for_each(|column| self.number(header, *column).map(drop))?;
        }
        let titled = TITLES.map(|titles| {
            numeric.iter().copied().find(|column| titles.contains(&title(*column).to_lowercase().as_str()))
        });
        match (titled, &numeric[..]) {
            ([Some(x), Some(y)], _) => Ok((x, vec![(y, String::new())])),
            ([x, y], [first, second]) if x == Some(*second) || y == Some(*first) => {
                Ok((*second, vec![(*first, String::new())]))
            }
            (_, [x, y]) => Ok((*x, vec![(*y, String::new())])),
            _ if numeric.iter().all(|column| !title(*column).is_empty()) => {
                let x = titled[0].unwrap_or(numeric[0]);
                Ok((
                    x,
                    numeric
                        .iter()
                        .filter(|column| **column != x)
                        .map(|column| (*column, title(*column)))
                        .collect(),
                ))
            }
            _ => Err(self
                .error(
                    first,
                    format!("cannot tell which of this row's {} numbers are the curve's", numeric.len()),
                )
                .with_help(TWO_COLUMNS)),
        }
    }
}

pub(super) fn read_csv(file: &Source) -> Result<Vec<Found>, Diagnostic> {
    // Commas come last, as they may be decimal ones.
    let sheets = DELIMITERS.into_iter().rev().map(|delimiter| Sheet {
        file,
        delimiter,
        format: NumberFormat::of(file, delimiter),
    });
    let is_unreal = |sheet: &Sheet, row: &StringRecord| {
        ["---", "name"].contains(&row[0].to_lowercase().as_str()) && !sheet.numeric_columns(row).is_empty()
    };
    let start = |sheet: &Sheet| {
        sheet
            .rows()
            .take(ROWS_LOOKED_AT)
            .position(|row| is_unreal(sheet, &row) || sheet.numeric_columns(&row).len() >= 2)
    };
    let Some((start, sheet)) = sheets.filter_map(|sheet| Some((start(&sheet)?, sheet))).next() else {
        return Err(file.error_at_line(1, "this table has no row with two numbers").with_help(TWO_COLUMNS));
    };
    let mut rows = sheet.rows();
    let header = rows.by_ref().take(start).last();
    let first = rows.next().unwrap_or_default();
    if is_unreal(&sheet, &first) {
        return sheet.curve_table(&first, rows);
    }
    let sample: Vec<StringRecord> = sheet.rows().skip(start).take(ROWS_LOOKED_AT).collect();
    let (x, heights) = sheet.columns(header.as_ref(), (&first, &sample))?;
    let line = line_of(&first, file);
    let width = first.len().max(header.map_or(0, |header| header.len()));
    let mut found: Vec<Found> = heights
        .iter()
        .map(|(_, name)| Found { name: name.clone(), line, keys: Vec::new(), loss: None })
        .collect();
    for row in [first].into_iter().chain(rows).take(MAX_KEYS + 1) {
        if row.iter().skip(width).any(|cell| sheet.format.is_a_number(cell)) {
            return Err(sheet
                .error(&row, "this row has more numbers than the first".to_owned())
                .with_help(TWO_COLUMNS));
        }
        for ((column, _), curve) in heights.iter().zip(&mut found) {
            curve.keys.push(Key::new(sheet.number(&row, x)?, sheet.number(&row, *column)?));
        }
    }
    Ok(found)
}

pub(super) fn read_json(file: &Source) -> Result<Vec<Found>, Diagnostic> {
    const FORM: &str = r#"Unreal writes a curve table like [{"Name": "Strength", "1": 6, "5": 9}]"#;
    let rows: Vec<Map<String, Value>> = serde_json::from_str(file.text()).map_err(|error| {
        file.error_at_line(error.line(), format!("this is not a curve table: {error}")).with_help(FORM)
    })?;
    let curve = |(position, row): (usize, &Map<String, Value>)| {
        let is_the_name = |field: &str| field.eq_ignore_ascii_case("name");
        let name = row
            .iter()
            .find(|(field, _)| is_the_name(field))
            .map(|(_, name)| name.as_str().map_or_else(|| name.to_string(), str::to_owned));
        let keys = row.iter().filter(|(field, _)| !is_the_name(field)).map(|(time, value)| {
            let height = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
            time.trim().parse().ok().zip(height).map(|(x, y)| Key::new(x, y as f32)).ok_or_else(|| {
                Diagnostic::error(
                    file.path(),
                    format!(
                        "curve {} of {} has {time:?}: {value}, which is not a time and a number",
                        position + 1,
                        file.path()
                    ),
                )
                .with_help(FORM)
            })
        });
        Ok(Found {
            name: name.unwrap_or_default(),
            line: 1,
            keys: keys.collect::<Result<_, Diagnostic>>()?,
            loss: None,
        })
    };
    rows.iter().enumerate().map(curve).collect()
}
