//! CSV tables of numbers, as people and spreadsheets save them.

use csv::{ReaderBuilder, StringRecord, StringRecordsIntoIter, Trim};

use super::{Diagnostic, Source};

/// How many rows of titles and notes may stand above the header.
const MAX_ROWS_ABOVE_HEADER: usize = 20;

pub(crate) struct Table<'a> {
    source: &'a Source,
    header: StringRecord,
    header_line: usize,
    /// Where commas do not part the cells, they may be decimal commas.
    allows_decimal_commas: bool,
    records: StringRecordsIntoIter<&'a [u8]>,
}

pub(crate) struct TableRow<'a> {
    table: &'a Table<'a>,
    cells: StringRecord,
}

fn line_of(record: &StringRecord, source: &Source) -> usize {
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
        let records = |delimiter: u8| {
            let mut reader = ReaderBuilder::new();
            reader.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
            reader.from_reader(source.text().as_bytes()).into_records()
        };
        let candidates = [b',', b';', b'\t'].into_iter().flat_map(|delimiter| {
            let rows = records(delimiter).take(MAX_ROWS_ABOVE_HEADER + 1).map_while(Result::ok);
            rows.enumerate().map(move |(index, row)| (delimiter, index, row))
        });
        let best = candidates
            .min_by_key(|(.., row)| std::cmp::Reverse(row.iter().filter(|cell| is_wanted(cell)).count()));
        let (delimiter, index, header) = best.ok_or_else(|| {
            Diagnostic::error(source.path(), "this table is empty")
                .with_help("its first row names the inputs")
        })?;
        let mut records = records(delimiter);
        records.nth(index);
        Ok(Self {
            source,
            header_line: line_of(&header, source),
            header,
            allows_decimal_commas: delimiter != b',',
            records,
        })
    }

    pub fn header(&self) -> impl Iterator<Item = &str> {
        self.header.iter()
    }

    pub fn header_error(&self, message: String) -> Diagnostic {
        self.source.error_at_line(self.header_line, message)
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
            cell => parse_number(cell, self.table.allows_decimal_commas).map(Some).ok_or_else(|| {
                self.error(format!("{cell:?} is not a number, under {title:?}"))
                    .with_help("write it like 1234.5, with no unit and no separator of thousands")
            }),
        }
    }
}

pub(crate) fn parse_number(cell: &str, allows_decimal_commas: bool) -> Option<f32> {
    let cell = cell.replace('−', "-");
    if allows_decimal_commas { cell.replace(',', ".").parse().ok() } else { cell.parse().ok() }
}
