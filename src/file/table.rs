//! The table reader, for CSV files as people and spreadsheets save them.
//!
//! Every table is read through [`Rows`], which finds the separator, skips titles and empty rows, and
//! reads numbers. [`Table`] adds a header that names the columns.

mod numbers;
mod rows;

#[cfg(test)]
mod tests;

pub(crate) use rows::{Rows, TableRow, row_text};

use super::{Diagnostic, Source};

/// Whether two titles or keywords are the same. Letter case never matters in either.
pub(crate) fn same_word(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}

/// A table whose header names its columns.
pub(crate) struct Table<'a> {
    header: TableRow<'a>,
    rows: Rows<'a>,
}

/// A cell of a new row, with the title of the column that it belongs in.
pub(crate) struct TitledCell {
    pub title: String,
    pub text: String,
}

impl<'a> Table<'a> {
    /// Opens a table at its header: the first of the rows that have the most known titles.
    pub fn open(source: &'a Source, is_known_title: impl Fn(&str) -> bool) -> Result<Self, Diagnostic> {
        let mut rows = Rows::find(source, |row| row.cells().filter(|cell| is_known_title(cell)).count());
        let header = rows.next().ok_or_else(|| {
            Diagnostic::error(source.path(), "this table is empty")
                .with_help("its first row names the inputs")
        })?;
        Ok(Self { header, rows })
    }

    pub fn header(&self) -> &TableRow<'a> {
        &self.header
    }

    /// The position of the first column with this title.
    pub fn column(&self, title: &str) -> Option<usize> {
        self.header.cells().position(|own| same_word(own, title))
    }

    /// The next row that is not empty. A row that is wider than the header is an error.
    pub fn next_row(&mut self) -> Result<Option<TableRow<'a>>, Diagnostic> {
        let Some(row) = self.rows.next() else { return Ok(None) };
        let width = self.header.width();
        if row.cells().skip(width).any(|cell| !cell.is_empty()) {
            let error = row.error(format!("this row has {} cells, but the header has {width}", row.width()));
            return Err(error.with_help("write decimals with a point, or part the cells with `;`"));
        }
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

    /// The file's text with one more row at the end. Titles that the header lacks are added to it.
    pub fn with_row(&self, cells: &[TitledCell]) -> String {
        let dialect = self.header.dialect;
        let titles = cells.iter().map(|cell| cell.title.as_str());
        let new_titles: Vec<&str> = titles.filter(|title| self.column(title).is_none()).collect();

        let text_under = |title: &str| {
            let cell = cells.iter().find(|cell| same_word(&cell.title, title));
            cell.map_or_else(String::new, |cell| dialect.numbers.localise(&cell.text))
        };
        let row = self.header.cells().chain(new_titles.iter().copied()).map(text_under);
        let row = row_text(row, dialect.separator);

        let (head, body) = self.header.source.text().split_at(self.header.span().end);
        let newline = if body.contains("\r\n") { "\r\n" } else { "\n" };
        let mut text = head.to_owned();
        if !new_titles.is_empty() {
            text.push(char::from(dialect.separator));
            text += &row_text(new_titles, dialect.separator);
        }
        text.extend([body.trim_end_matches(['\r', '\n']), newline, &row, newline]);
        text
    }
}
