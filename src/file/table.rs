//! CSV tables of numbers, as people and spreadsheets save them.

use std::ops::Range;

use csv::{ReaderBuilder, StringRecord, StringRecordsIntoIter, Trim, WriterBuilder};

use super::{Diagnostic, Source};

/// How many rows of titles and notes may stand above the header.
const MAX_ROWS_ABOVE_HEADER: usize = 20;

pub(crate) const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

pub(crate) struct Table<'a> {
    source: &'a Source,
    header: StringRecord,
    header_line: usize,
    /// The byte after its last cell.
    header_end: usize,
    delimiter: u8,
    format: NumberFormat,
    records: StringRecordsIntoIter<&'a [u8]>,
}

pub(crate) struct TableRow<'a> {
    table: &'a Table<'a>,
    cells: StringRecord,
}

/// Of the one that was last read, before its line break.
fn end_of_row(records: &StringRecordsIntoIter<&[u8]>, source: &Source) -> usize {
    source.text()[..records.reader().position().byte() as usize].trim_end_matches(['\r', '\n']).len()
}

/// One line of a table, with no line break.
pub(crate) fn row_text<'c>(cells: impl IntoIterator<Item = &'c str>, delimiter: u8) -> String {
    let mut writer = WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    // Writing to memory cannot fail.
    _ = writer.write_record(cells);
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).trim_end_matches('\n').to_owned()
}

pub(crate) fn records(source: &Source, delimiter: u8) -> StringRecordsIntoIter<&[u8]> {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    reader.from_reader(source.text().as_bytes()).into_records()
}

pub(crate) fn line_of(record: &StringRecord, source: &Source) -> usize {
    // The reader's position is where the last row ended, before any line break or blank line.
    record.position().map_or(1, |position| {
        let rest = source.text().as_bytes().get(position.byte() as usize..).unwrap_or_default();
        let breaks =
            rest.iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).filter(|byte| **byte == b'\n');
        position.line() as usize + breaks.count()
    })
}

impl<'a> Table<'a> {
    /// The header is the first row, under any of `,`, `;` and tab, with the most cells that `is_wanted`.
    pub fn open(source: &'a Source, is_wanted: impl Fn(&str) -> bool) -> Result<Self, Diagnostic> {
        let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
            let rows = records(source, delimiter).take(MAX_ROWS_ABOVE_HEADER + 1).map_while(Result::ok);
            rows.enumerate().map(move |(index, row)| (delimiter, index, row))
        });
        let best = candidates
            .min_by_key(|(.., row)| std::cmp::Reverse(row.iter().filter(|cell| is_wanted(cell)).count()));
        let (delimiter, index, header) = best.ok_or_else(|| {
            Diagnostic::error(source.path(), "this table is empty")
                .with_help("its first row names the inputs")
        })?;
        let mut records = records(source, delimiter);
        records.nth(index);
        Ok(Self {
            source,
            header_line: line_of(&header, source),
            header,
            header_end: end_of_row(&records, source),
            delimiter,
            format: NumberFormat::of(source, delimiter),
            records,
        })
    }

    pub fn header(&self) -> impl Iterator<Item = &str> {
        self.header.iter()
    }

    pub fn header_error(&self, message: String) -> Diagnostic {
        self.source.error_at_line(self.header_line, message)
    }

    /// Where the header is, and the text that gives it these titles.
    pub fn header_rewritten(&self, titles: &[String]) -> (Range<usize>, String) {
        self.rewritten(&self.header, self.header_end, titles)
    }

    fn rewritten(&self, record: &StringRecord, end: usize, cells: &[String]) -> (Range<usize>, String) {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let length = self.source.text()[start..end].trim_start_matches(['\r', '\n']).len();
        (end - length..end, row_text(cells.iter().map(String::as_str), self.delimiter))
    }

    /// The text with one more row, of cells under these titles. Titles that the header lacks are added to it.
    pub fn with_row(&self, cells: &[(String, String)]) -> String {
        let is_under = |title: &str, cell: &(String, String)| title.to_lowercase() == cell.0.to_lowercase();
        let new = cells
            .iter()
            .filter(|cell| !self.header().any(|title| is_under(title, cell)))
            .map(|cell| cell.0.as_str());
        let titles: Vec<&str> = self.header().chain(new).collect();
        let cell = |title: &&str| {
            cells.iter().find(|cell| is_under(title, cell)).map(|cell| self.format.write(&cell.1))
        };
        let row: Vec<String> = titles.iter().map(cell).map(Option::unwrap_or_default).collect();
        let added = &titles[self.header.len()..];
        let added =
            if added.is_empty() { String::new() } else { row_text([&[""], added].concat(), self.delimiter) };
        let (head, rest) = self.source.text().split_at(self.header_end);
        let newline = if rest.contains("\r\n") { "\r\n" } else { "\n" };
        format!(
            "{head}{added}{}{newline}{}{newline}",
            rest.trim_end_matches(['\r', '\n']),
            row_text(row.iter().map(String::as_str), self.delimiter)
        )
    }

    /// The next that is not blank.
    pub fn next_row(&mut self) -> Result<Option<TableRow<'_>>, Diagnostic> {
        let is_blank = |record: &csv::Result<StringRecord>| {
            record.as_ref().is_ok_and(|row| row.iter().all(str::is_empty))
        };
        let Some(record) = self.records.find(|record| !is_blank(record)) else { return Ok(None) };
        let row = TableRow {
            cells: record.map_err(|error| Diagnostic::error(self.source.path(), error.to_string()))?,
            table: self,
        };
        if row.cells.iter().skip(self.header.len()).any(|cell| !cell.is_empty()) {
            let message =
                format!("this row has {} cells, but the header has {}", row.cells.len(), self.header.len());
            return Err(row
                .error(message)
                .with_help("write decimals with a point, or part the cells with `;`"));
        }
        Ok(Some(row))
    }
}

impl TableRow<'_> {
    pub fn line(&self) -> usize {
        line_of(&self.cells, self.table.source)
    }

    /// With the line break before it.
    pub fn span(&self) -> Range<usize> {
        let start = self.cells.position().map_or(0, |position| position.byte() as usize);
        self.table.source.text()[..start].trim_end_matches(['\r', '\n']).len()
            ..end_of_row(&self.table.records, self.table.source)
    }

    /// Where it is, and the text that gives it these cells.
    pub fn rewritten(&self, cells: &[String]) -> (Range<usize>, String) {
        self.table.rewritten(&self.cells, self.span().end, cells)
    }

    pub fn error(&self, message: String) -> Diagnostic {
        self.table.source.error_at_line(self.line(), message)
    }

    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    /// `None` for an empty cell, if that is allowed.
    pub fn number(&self, column: usize, may_be_empty: bool) -> Result<Option<f32>, Diagnostic> {
        let title = &self.table.header[column];
        match self.text(column) {
            "" if may_be_empty => Ok(None),
            "" => Err(self.error(format!("{title:?} has no value in this row")).with_help("write a number")),
            cell => self
                .table
                .format
                .read(cell)
                .map(Some)
                .map_err(|(fault, cure)| self.error(format!("{fault}, under {title:?}")).with_help(cure)),
        }
    }
}

/// How a table writes its numbers.
#[derive(Clone, Copy)]
pub(crate) struct NumberFormat {
    /// Where commas do not part the cells, they may be decimal commas.
    allows_commas: bool,
    /// Which marks stand between digits somewhere. With both, either might part thousands.
    has_commas: bool,
    has_points: bool,
}

impl NumberFormat {
    pub fn of(source: &Source, delimiter: u8) -> Self {
        let has = |mark: u8| {
            source
                .text()
                .as_bytes()
                .windows(3)
                .any(|three| three[1] == mark && three[0].is_ascii_digit() && three[2].is_ascii_digit())
        };
        let allows_commas = delimiter != b',';
        Self { allows_commas, has_commas: allows_commas && has(b','), has_points: has(b'.') }
    }

    fn parse(self, cell: &str) -> Option<f32> {
        let cell = cell.replace('−', "-");
        if self.allows_commas { cell.replace(',', ".").parse().ok() } else { cell.parse().ok() }
    }

    pub fn is_a_number(self, cell: &str) -> bool {
        self.parse(cell).is_some()
    }

    /// Or else the fault, and its cure.
    pub fn read(self, cell: &str) -> Result<f32, (String, &'static str)> {
        let may_be_thousands = |(whole, rest): (&str, &str)| {
            let whole = whole.trim_start_matches(['-', '−', '+']);
            (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
        };
        match self.parse(cell) {
            Some(_)
                if self.has_commas
                    && self.has_points
                    && cell.split_once([',', '.']).is_some_and(may_be_thousands) =>
            {
                Err((
                    format!("{cell:?} may be thousands or decimals"),
                    "this table has both points and commas in its numbers; use one of them, for decimals only",
                ))
            }
            Some(number) => Ok(number),
            None if cell.is_empty() => Err(("there is no value".to_owned(), "write a number")),
            None => Err((
                format!("{cell:?} is not a number"),
                "write it like 1234.5, with no unit and no separator of thousands",
            )),
        }
    }

    /// For a new cell among the others.
    fn write(self, cell: &str) -> String {
        if self.has_commas && self.is_a_number(cell) { cell.replace('.', ",") } else { cell.to_owned() }
    }
}
