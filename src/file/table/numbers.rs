//! Numbers in a table's cells, with decimal points or decimal commas.

/// How a table writes its numbers.
#[derive(Clone, Copy)]
pub(super) struct NumberFormat {
    /// A comma can be a decimal mark only if commas do not separate the cells.
    allows_commas: bool,
    /// Whether some number has a comma that cannot be a separator of thousands, as `0,5` has.
    has_decimal_commas: bool,
    has_decimal_points: bool,
}

/// Why a cell could not be read as a number.
pub(super) struct NumberError {
    pub message: String,
    pub help: String,
}

impl NumberFormat {
    /// The format of a table whose numbers have not been looked at. It can tell a number from a word.
    pub fn for_separator(separator: u8) -> Self {
        let allows_commas = separator != b',';
        Self { allows_commas, has_decimal_commas: false, has_decimal_points: !allows_commas }
    }

    /// Looks for decimal marks in all the cells of a table.
    pub fn detect(text: &str, separator: u8) -> Self {
        let mut format = Self::for_separator(separator);
        if format.allows_commas {
            let cells =
                text.split([char::from(separator), '\r', '\n']).map(|cell| cell.trim_matches([' ', '"']));
            for cell in cells.filter(|cell| cell.contains([',', '.']) && !may_have_thousands(cell)) {
                let is_number = format.parse(cell).is_some();
                format.has_decimal_commas |= is_number && cell.contains(',');
                format.has_decimal_points |= is_number && cell.contains('.');
            }
        }
        format
    }

    /// Reads a cell as a number, even if it is ambiguous.
    pub fn parse(self, cell: &str) -> Option<f32> {
        let cell = cell.replace('−', "-");
        if self.allows_commas { cell.replace(',', ".").parse().ok() } else { cell.parse().ok() }
    }

    /// Reads a cell as a number, and refuses one whose mark might separate thousands.
    pub fn read(self, cell: &str) -> Result<f32, NumberError> {
        let error = |message: String, help: &str| Err(NumberError { message, help: help.to_owned() });
        match self.parse(cell) {
            Some(_) if may_have_thousands(cell) && !self.shows_mark_is_decimal(cell) => {
                let whole = cell.replace([',', '.'], "");
                let help = format!("if it is thousands, write {whole}; if it is decimals, write {cell}0");
                error(format!("{cell:?} may be thousands or decimals"), &help)
            }
            Some(number) => Ok(number),
            None if cell.is_empty() => error("there is no value".to_owned(), "write a number"),
            None => error(
                format!("{cell:?} is not a number"),
                "write it like 1234.5, with no unit and no separator of thousands",
            ),
        }
    }

    /// Whether the table's other numbers use this cell's mark for decimals, and no other mark.
    fn shows_mark_is_decimal(self, cell: &str) -> bool {
        let is_comma = cell.contains(',');
        self.has_decimal_commas == is_comma && self.has_decimal_points != is_comma
    }

    /// Gives a new cell the decimal mark that the table already uses, in a form that cannot be taken for thousands.
    pub fn localise(self, cell: &str) -> String {
        if self.parse(cell).is_none() {
            return cell.to_owned();
        }
        let cell = if self.has_decimal_commas { cell.replace('.', ",") } else { cell.to_owned() };
        if self.read(&cell).is_ok() { cell } else { cell + "0" }
    }
}

/// Whether a number has the form of `1,250` or `1.250`.
fn may_have_thousands(cell: &str) -> bool {
    let Some((whole, rest)) = cell.split_once([',', '.']) else { return false };
    let whole = whole.trim_start_matches(['-', '−', '+']);
    let is_group = rest.len() == 3 && rest.bytes().all(|byte| byte.is_ascii_digit());
    (1..=3).contains(&whole.len()) && !whole.starts_with('0') && is_group
}
