//! The table reader, for CSV files as people and spreadsheets save them.
//!
//! Every table is read through [`Rows`], which finds the separator, skips titles and empty rows, and
//! reads numbers. [`RowWidth`] refuses a row that is too long or too short. [`Table`] adds a header that names the columns.

mod numbers;
mod quotes;
mod rows;
mod width;

#[cfg(test)]
mod tests;

pub(crate) use rows::{Rows, TableRow, row_text};
pub(crate) use width::RowWidth;

use std::collections::{HashMap, HashSet};

use super::{Diagnostic, Source};

/// Whether two titles or keywords are the same. Letter case never matters in either.
pub(crate) fn same_word(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}

/// A table whose header names its columns.
pub(crate) struct Table<'a> {
    header: TableRow<'a>,
    rows: Rows<'a>,
    width: RowWidth,
}

/// A cell of a new row, with the title of the column that it belongs in.
pub(crate) struct TitledCell {
    pub title: String,
    pub text: String,
}

impl<'a> Table<'a> {
    /// Opens a table at its header: the first of the rows that have the most known titles.
    pub fn open(source: &'a Source, is_known_title: impl Fn(&str) -> bool) -> Result<Self, Diagnostic> {
        let mut rows = Rows::find(source, |row| row.cells().filter(|cell| is_known_title(cell)).count())?;
        let header = rows.next().ok_or_else(|| {
            Diagnostic::error(source.path(), "this table is empty")
                .with_help("its first row names the inputs")
        })??;
        if let Some(row) = rows.rows_above().iter().find(|row| is_data_for(&header, row, &is_known_title)) {
            let error =
                row.error(format!("this row is above the header, which is on line {}", header.line()));
            return Err(error.with_help("keep one header, and put it above all the rows"));
        }
        Ok(Self { width: RowWidth::of(&header, "the header"), header, rows })
    }

    /// Lets a row end after this many cells.
    pub fn allow_short_rows(&mut self, least: usize) {
        self.width.allow_short_rows(least);
    }

    pub fn header(&self) -> &TableRow<'a> {
        &self.header
    }

    /// The position of the first column with this title.
    pub fn column(&self, title: &str) -> Option<usize> {
        self.header.cells().position(|own| same_word(own, title))
    }

    /// The next row that is not empty. A row that does not fit the header is an error.
    pub fn next_row(&mut self) -> Result<Option<TableRow<'a>>, Diagnostic> {
        let Some(row) = self.rows.next().transpose()? else { return Ok(None) };
        self.width.check(&row)?;
        Ok(Some(row))
    }

    /// The number in a cell, or `None` if the cell is empty.
    pub fn optional_number(&self, row: &TableRow, column: usize) -> Result<Option<f32>, Diagnostic> {
        if row.text(column).is_empty() {
            return Ok(None);
        }
        row.number(column, format_args!("under {:?}", self.header.text(column))).map(Some)
    }

    /// The number in a cell that must not be empty.
    pub fn number(&self, row: &TableRow, column: usize) -> Result<f32, Diagnostic> {
        self.optional_number(row, column)?.ok_or_else(|| {
            let title = self.header.text(column);
            row.error(format!("{title:?} has no value in this row")).with_help("write a number")
        })
    }

    /// The file's text with one more row at the end. Titles that the header lacks are added to it, and the other
    /// rows get empty cells under them.
    pub fn with_row(mut self, cells: &[TitledCell]) -> Result<String, Diagnostic> {
        let dialect = self.header.dialect;
        let separator = char::from(dialect.separator).to_string();
        let old_titles: Vec<String> = self.header.cells().map(str::to_lowercase).collect();
        let known: HashSet<&String> = old_titles.iter().collect();
        let titles = cells.iter().map(|cell| cell.title.as_str());
        let new_titles: Vec<&str> = titles.filter(|title| !known.contains(&title.to_lowercase())).collect();

        let original = self.header.source.text();
        let mut copied = self.header.span().end;
        let newline = if original[copied..].contains("\r\n") { "\r\n" } else { "\n" };
        let mut text = original[..copied].to_owned();
        if !new_titles.is_empty() {
            text += &separator;
            text += &row_text(&new_titles, dialect.separator);
        }
        let mut width = old_titles.len() + new_titles.len();
        while let Some(row) = self.next_row()? {
            width = width.max(row.width());
            text += &original[copied..row.span().end];
            text += &separator.repeat(width - row.width());
            copied = row.span().end;
        }

        let texts: HashMap<String, &str> =
            cells.iter().map(|cell| (cell.title.to_lowercase(), cell.text.as_str())).collect();
        let text_under =
            |title: String| texts.get(&title).map_or_else(String::new, |text| dialect.numbers.localise(text));
        let all_titles = old_titles.into_iter().chain(new_titles.iter().map(|title| title.to_lowercase()));
        let mut row: Vec<String> = all_titles.map(text_under).collect();
        row.resize(width, String::new());
        text.extend([
            original[copied..].trim_end_matches(['\r', '\n']),
            newline,
            &row_text(row, dialect.separator),
            newline,
        ]);
        Ok(text)
    }
}

/// Tells a row of values from a title or a note: it has numbers under most of the known titles.
fn is_data_for(header: &TableRow, row: &TableRow, is_known_title: impl Fn(&str) -> bool) -> bool {
    let known_columns = || (0..header.width()).filter(|column| is_known_title(header.text(*column)));
    let numbers = known_columns().filter(|column| row.has_number(*column)).count();
    let starts_with_a_number = known_columns().next().is_some_and(|first| row.has_number(first));
    starts_with_a_number || 2 * numbers > known_columns().count()
}
