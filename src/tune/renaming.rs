//! Bringing a table of examples up to date with a node that has been renamed, moved or deleted.

use std::ops::Range;

use super::example_table::{MODIFIER_PREFIX, is_node_column, means_idle, modified_node, open_table};
use crate::{
    brain::Brain,
    file::{Source, Table},
};

/// The positions of the columns whose cells name nodes.
fn node_columns(table: &Table) -> Vec<usize> {
    let header = table.header();
    (0..header.width()).filter(|column| is_node_column(header.text(*column))).collect()
}

fn path_without_targets(cell: &str) -> &str {
    cell.split('@').next().unwrap_or_default()
}

/// Finds the first path in a table that the brain does not have, and gives its outermost unknown part.
pub(crate) fn first_unknown_node(brain: &Brain, source: &Source) -> Option<String> {
    let unknown_part = |path: &str| {
        if means_idle(path) {
            return None;
        }
        let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        ends.map(|end| &path[..end]).find(|part| brain.node(part).is_none()).map(str::to_owned)
    };
    let (mut table, _) = open_table(brain, source).ok()?;
    let columns = node_columns(&table);
    let mut found = table.header().cells().filter_map(modified_node).find_map(unknown_part);
    while found.is_none() {
        let row = table.next_row().ok()??;
        found = columns.iter().find_map(|column| unknown_part(path_without_targets(row.text(*column))));
    }
    found
}

/// The text of a table with the path `old` changed to `new`.
///
/// With no new path, the rows that name the node are deleted, and its column of modifiers gets a title that is ignored.
pub(crate) fn with_node_renamed(
    brain: &Brain,
    source: &Source,
    old: &str,
    new: Option<&str>,
) -> Option<String> {
    let (mut table, _) = open_table(brain, source).ok()?;
    let columns = node_columns(&table);
    let mut edits = Vec::new();

    let header = table.header();
    let titles: Vec<String> = header.cells().map(|title| renamed_title(title, old, new)).collect();
    if header.cells().ne(&titles) {
        edits.push(Replacement { span: header.span(), text: header.text_with_cells(&titles) });
    }

    while let Some(row) = table.next_row().ok()? {
        let rest_in = |column: usize| after_path(row.text(column), old).filter(|_| columns.contains(&column));
        if columns.iter().all(|column| rest_in(*column).is_none()) {
            continue;
        }
        let Some(new) = new else {
            edits.push(Replacement { span: row.span_with_line_break(), text: String::new() });
            continue;
        };
        let cell = |column: usize| match rest_in(column) {
            Some(rest) => format!("{new}{rest}"),
            None => row.text(column).to_owned(),
        };
        let cells: Vec<String> = (0..titles.len()).map(cell).collect();
        edits.push(Replacement { span: row.span(), text: row.text_with_cells(&cells) });
    }
    Some(apply(source.text(), &edits))
}

/// What follows `path` in a cell that names that node or one below it.
fn after_path<'a>(cell: &'a str, path: &str) -> Option<&'a str> {
    cell.strip_prefix(path).filter(|rest| rest.is_empty() || rest.starts_with(['/', '@']))
}

fn renamed_title(title: &str, old: &str, new: Option<&str>) -> String {
    let Some(rest) = modified_node(title).and_then(|path| after_path(path, old)) else {
        return title.to_owned();
    };
    match new {
        Some(new) => format!("{MODIFIER_PREFIX}{new}{rest}"),
        None => title.replace('@', " of "),
    }
}

struct Replacement {
    span: Range<usize>,
    text: String,
}

/// Applies replacements that are in file order.
fn apply(original: &str, edits: &[Replacement]) -> String {
    let mut text = String::new();
    let mut copied = 0;
    for edit in edits {
        text += &original[copied..edit.span.start];
        text += &edit.text;
        copied = edit.span.end;
    }
    text + &original[copied..]
}
