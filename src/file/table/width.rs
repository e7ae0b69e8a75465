//! Holding each row of a table to the width of its header.

use super::TableRow;
use crate::file::Diagnostic;

const TOO_LONG_HELP: &str = "put text that has a separator in quotes, and write numbers with a decimal point and no separator of thousands";

/// How many cells the rows of a table must have.
pub(crate) struct RowWidth {
    /// What messages call the row that sets the width, such as "the header".
    model: &'static str,
    /// The model's cells up to its last that is not empty.
    titled: usize,
    /// All the model's cells.
    full: usize,
    /// The fewest cells that a row may have.
    least: usize,
    /// The cells of the first row that was checked.
    first: Option<usize>,
}

impl RowWidth {
    pub fn of(row: &TableRow, model: &'static str) -> Self {
        let titled = row.filled_width();
        Self { model, titled, full: row.width(), least: titled, first: None }
    }

    /// Lets a row end after this many cells.
    pub fn allow_short_rows(&mut self, least: usize) {
        self.least = least.min(self.least);
    }

    pub fn check(&mut self, row: &TableRow) -> Result<(), Diagnostic> {
        let width = row.width();
        let first = *self.first.get_or_insert(width);
        let mismatch = |other: &str, count: usize| {
            let cells = if width == 1 { "cell" } else { "cells" };
            row.error(format!("this row has {width} {cells}, but {other} has {count}"))
        };
        if width < self.least {
            let help =
                "give every column a cell, even an empty one; a note goes above the table, or in a column";
            return Err(mismatch(self.model, self.titled).with_help(help));
        }

        // A comma inside a number moves the later cells along, perhaps under no title or leaving an empty one at the end.
        let may_have_split_a_number = row.dialect.separator == b',';
        let has_untitled_number = (self.titled..width).any(|column| row.has_number(column));
        if row.filled_width() > self.full || (may_have_split_a_number && has_untitled_number) {
            return Err(mismatch(self.model, self.titled).with_help(TOO_LONG_HELP));
        }
        if may_have_split_a_number && width.max(first) > self.full && width != first {
            return Err(mismatch("the first", first).with_help(TOO_LONG_HELP));
        }
        Ok(())
    }
}
