//! Finding a quote that swallows the rows after it. The `csv` crate reads such a row without complaint.

/// Whether the text of one row has a quote that was never meant to stay open.
///
/// A cell in quotes may have several lines. That is taken for a mistake if the cell does not end properly, or if
/// what it holds looks like rows, since the quote may have been closed by another stray one.
pub(super) fn has_unclosed_quote(row: &str, separator: char, cell_count: usize) -> bool {
    let mut rest = row;
    loop {
        if let Some(opened) = rest.strip_prefix('"') {
            let Some(length) = quoted_length(opened) else { return true };
            let content = &opened[..length];
            rest = &opened[length + 1..];
            let ends_properly = rest.split(separator).next().is_some_and(|tail| tail.trim().is_empty());
            let mut later_lines = content.split(['\r', '\n']).skip(1);
            if later_lines.any(|line| !ends_properly || looks_like_a_row(line, separator, cell_count)) {
                return true;
            }
        }
        let Some((_, next_cell)) = rest.split_once(separator) else { return false };
        rest = next_cell;
    }
}

/// The length up to the closing quote. Two quotes together stand for one.
fn quoted_length(text: &str) -> Option<usize> {
    let mut length = 0;
    loop {
        length += text[length..].find('"')?;
        if !text[length..].starts_with("\"\"") {
            return Some(length);
        }
        length += 2;
    }
}

/// The last swallowed row is cut short at the quote that closes the cell, so it is known by its numbers too.
fn looks_like_a_row(line: &str, separator: char, cell_count: usize) -> bool {
    let cells = || line.split(separator);
    let is_number = |cell: &str| cell.trim().replace(',', ".").parse::<f32>().is_ok_and(f32::is_finite);
    let has_enough_cells = cells().count() >= cell_count || cells().next().is_some_and(is_number);
    cells().count() > 1 && has_enough_cells && cells().any(is_number)
}
