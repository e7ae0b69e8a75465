//! Splitting a table's text into rows and cells.

use std::{fmt::Display, ops::Range};

use csv::{ReaderBuilder, StringRecord, StringRecordsIntoIter, Trim, WriterBuilder};

use super::{numbers::NumberFormat, quotes::has_unclosed_quote};
use crate::file::{Diagnostic, Source};

/// How many rows are searched for the start of the table, not counting empty ones.
const MAX_ROWS_SEARCHED: usize = 40;
/// The separators of cells, in order of preference. Commas come last, since they may be decimal commas.
const SEPARATORS: [u8; 3] = [b'\t', b';', b','];
const LINE_BREAKS: [char; 2] = ['\r', '\n'];

/// How a table writes its cells.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub separator: u8,
    pub numbers: NumberFormat,
}

/// An iterator over the rows of a table that are not empty. A row with an unclosed quote is an error.
pub(crate) struct Rows<'a> {
    source: &'a Source,
    dialect: Dialect,
    records: StringRecordsIntoIter<&'a [u8]>,
    rows_above: Vec<TableRow<'a>>,
}

/// A row of a table. Its cells have no quotes or spaces around them.
#[derive(Clone)]
pub(crate) struct TableRow<'a> {
    pub(super) source: &'a Source,
    pub(super) dialect: Dialect,
    cells: StringRecord,
    /// The byte offset just after the last cell.
    end: usize,
}

impl<'a> Rows<'a> {
    /// Finds the separator and the row at which the table starts, and skips whatever is above that row.
    ///
    /// `rate` says how much a row looks like the start. The first row with the highest rating wins.
    pub fn find<R: Ord>(source: &'a Source, rate: impl Fn(&TableRow) -> R) -> Result<Self, Diagnostic> {
        let dialect_with = |separator| Dialect { separator, numbers: NumberFormat::for_separator(separator) };

        let mut dialect = dialect_with(b',');
        let mut start = 0;
        let mut best_rank = None;
        for candidate in SEPARATORS.map(dialect_with) {
            let mut rows = Self::new(source, candidate);
            for (index, row) in
                std::iter::from_fn(|| rows.next_unchecked()).take(MAX_ROWS_SEARCHED).enumerate()
            {
                // A table of one column counts as comma-separated, so that `1,250` is never read as 1.25.
                let fits_separator = row.width() > 1 || candidate.separator == b',';
                let rank = Some((rate(&row), fits_separator));
                if rank > best_rank {
                    best_rank = rank;
                    dialect = candidate;
                    start = index;
                }
            }
        }

        dialect.numbers = NumberFormat::detect(source.text(), dialect.separator);
        let mut rows = Self::new(source, dialect);
        rows.rows_above = rows.by_ref().take(start).collect::<Result<_, _>>()?;
        Ok(rows)
    }

    fn new(source: &'a Source, dialect: Dialect) -> Self {
        let mut reader = ReaderBuilder::new();
        reader.delimiter(dialect.separator).has_headers(false).flexible(true).trim(Trim::All);
        let records = reader.from_reader(source.text().as_bytes()).into_records();
        Self { source, dialect, records, rows_above: Vec::new() }
    }

    /// The rows that [`find`](Self::find) skipped. Above a row of numbers, the last may be a header.
    pub fn rows_above(&self) -> &[TableRow<'a>] {
        &self.rows_above
    }

    fn next_unchecked(&mut self) -> Option<TableRow<'a>> {
        // The reader cannot fail: the text is valid UTF-8 in memory, and rows may differ in width.
        let cells = self.records.by_ref().flatten().find(|row| row.iter().any(|cell| !cell.is_empty()))?;
        let read_so_far = &self.source.text()[..self.records.reader().position().byte() as usize];
        let end = read_so_far.trim_end_matches(LINE_BREAKS).len();
        Some(TableRow { source: self.source, dialect: self.dialect, cells, end })
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Result<TableRow<'a>, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = self.next_unchecked()?;
        let text = &self.source.text()[row.span()];
        if text.contains('"') && has_unclosed_quote(text, char::from(self.dialect.separator), row.width()) {
            let error = row.error("a quote in this row is not closed on its line".to_owned());
            return Some(
                Err(error.with_help("close it, or remove it; inside quotes, write a quote as \"\"")),
            );
        }
        Some(Ok(row))
    }
}

impl TableRow<'_> {
    /// The number of cells, without the empty ones at the end.
    pub fn filled_width(&self) -> usize {
        (0..self.width()).rfind(|column| !self.text(*column).is_empty()).map_or(0, |last| last + 1)
    }

    /// The number of cells, including empty ones.
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(without_quotes)
    }

    /// The text of a cell, which is empty past the end of the row.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", without_quotes)
    }

    pub fn has_number(&self, column: usize) -> bool {
        self.dialect.numbers.parse(self.text(column)).is_some()
    }

    /// The number in a cell. `place` names the column in an error, as in "in column 2".
    pub fn number(&self, column: usize, place: impl Display) -> Result<f32, Diagnostic> {
        let number = self.dialect.numbers.read(self.text(column));
        number.map_err(|error| self.error(format!("{}, {place}", error.message)).with_help(error.help))
    }

    /// The line on which the row starts, counted from 1.
    pub fn line(&self) -> usize {
        let line_before = self.cells.position().map_or(1, |position| position.line() as usize);
        let gap = &self.source.text()[self.read_start()..self.span().start];
        line_before + gap.matches('\n').count()
    }

    /// An error that points at this row.
    pub fn error(&self, message: String) -> Diagnostic {
        let span = self.span();
        let first_line = self.source.text()[span.clone()].split(LINE_BREAKS).next().unwrap_or_default();
        self.source.error(span.start..span.start + first_line.len(), message)
    }

    /// The bytes of the row, without line breaks around it.
    pub fn span(&self) -> Range<usize> {
        let text = self.source.text()[self.read_start()..self.end].trim_start_matches(LINE_BREAKS);
        self.end - text.len()..self.end
    }

    /// The bytes to remove to delete the row, which include the line break before it.
    pub fn span_with_line_break(&self) -> Range<usize> {
        self.source.text()[..self.read_start()].trim_end_matches(LINE_BREAKS).len()..self.end
    }

    /// The text of a row of this table that has other cells.
    pub fn text_with_cells(&self, cells: &[String]) -> String {
        row_text(cells, self.dialect.separator)
    }

    /// The byte at which the reader began this row, which may be before line breaks and blank lines.
    fn read_start(&self) -> usize {
        self.cells.position().map_or(0, |position| position.byte() as usize)
    }
}

/// The `csv` crate leaves a cell's quotes on if a space comes before them.
fn without_quotes(cell: &str) -> &str {
    let inside = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).map_or(cell, str::trim)
}

/// Writes one row of a table, with quotes where they are needed and no line break.
pub(crate) fn row_text(cells: impl IntoIterator<Item = impl AsRef<[u8]>>, separator: u8) -> String {
    let mut writer = WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    // Writing to memory cannot fail.
    _ = writer.write_record(cells);
    let bytes = writer.into_inner().unwrap_or_default();
    String::from_utf8_lossy(&bytes).trim_end_matches('\n').to_owned()
}
