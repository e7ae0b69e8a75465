//! Numbers in a table's cells, with decimal points or decimal commas.

/// How a table writes its numbers.
#[derive(Clone, Copy)]
pub(super) struct NumberFormat {
    /// A comma can be a decimal mark only if commas do not separate the cells.
    allows_commas: bool,
    /// Whether a comma stands between two digits anywhere in the table's cells.
    has_commas: bool,
    /// Whether a point does. In a table with both marks, either one might separate thousands.
    has_points: bool,
}

/// Why a cell could not be read as a number.
pub(super) struct NumberError {
    pub message: String,
    pub help: &'static str,
}

impl NumberFormat {
    /// Looks for decimal marks in the whole text of a table.
    pub fn detect(text: &str) -> Self {
        let is_between_digits = |mark: u8| {
            let mut triples = text.as_bytes().array_windows();
            triples
                .any(|[before, own, after]| *own == mark && before.is_ascii_digit() && after.is_ascii_digit())
        };
        Self { allows_commas: true, has_commas: is_between_digits(b','), has_points: is_between_digits(b'.') }
    }

    /// The format of the same text when `separator` separates its cells.
    pub fn with_separator(self, separator: u8) -> Self {
        if separator == b',' { Self { allows_commas: false, has_commas: false, ..self } } else { self }
    }

    /// Reads a cell as a number, even if it is ambiguous.
    pub fn parse(self, cell: &str) -> Option<f32> {
        let cell = cell.replace('−', "-");
        if self.allows_commas { cell.replace(',', ".").parse().ok() } else { cell.parse().ok() }
    }

    /// Reads a cell as a number, and refuses one whose mark might separate thousands.
    pub fn read(self, cell: &str) -> Result<f32, NumberError> {
        match self.parse(cell) {
            Some(_) if self.has_commas && self.has_points && may_have_thousands(cell) => Err(NumberError {
                message: format!("{cell:?} may be thousands or decimals"),
                help: "this table has both points and commas in its numbers; use one of them, for decimals only",
            }),
            Some(number) => Ok(number),
            None if cell.is_empty() => {
                Err(NumberError { message: "there is no value".to_owned(), help: "write a number" })
            }
            None => Err(NumberError {
                message: format!("{cell:?} is not a number"),
                help: "write it like 1234.5, with no unit and no separator of thousands",
            }),
        }
    }

    /// Gives a new cell the decimal mark that the table already uses.
    pub fn localise(self, cell: &str) -> String {
        if self.has_commas && self.parse(cell).is_some() { cell.replace('.', ",") } else { cell.to_owned() }
    }
}

/// Whether a number has the form of `1,250` or `1.250`.
fn may_have_thousands(cell: &str) -> bool {
    let Some((whole, rest)) = cell.split_once([',', '.']) else { return false };
    let whole = whole.trim_start_matches(['-', '−', '+']);
    (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
}
