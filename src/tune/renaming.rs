//! Bringing a table of examples up to date with a node that has been renamed, moved or deleted.

use std::ops::Range;

use super::example_table::{IDLE, is_extra, modified_node, names_a_node};
use crate::{
    brain::Brain,
    controller::InputTable,
    file::{Source, Table},
};

/// The table, and its columns whose cells name nodes.
fn open<'a>(brain: &Brain, source: &'a Source) -> Option<(Table<'a>, Vec<usize>)> {
    let table = InputTable::open_with(brain, source, is_extra).ok()?.table?;
    let columns = table.header().enumerate().filter(|(_, title)| names_a_node(title));
    let columns = columns.map(|(column, _)| column).collect();
    Some((table, columns))
}

fn path_in(cell: &str) -> &str {
    cell.split('@').next().unwrap_or_default()
}

/// The outermost part of the first path in a table that the brain does not have.
pub(crate) fn first_stranger(brain: &Brain, source: &Source) -> Option<String> {
    let unknown = |path: &str| {
        let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        let outermost = ends.map(|end| &path[..end]).find(|path| brain.node(path).is_none());
        outermost.filter(|_| !IDLE.contains(&path)).map(str::to_owned)
    };
    let (mut table, columns) = open(brain, source)?;
    let mut found = table.header().filter_map(modified_node).find_map(unknown);
    while found.is_none() {
        let row = table.next_row().ok()??;
        found = columns.iter().find_map(|column| unknown(path_in(row.text(*column))));
    }
    found
}

/// With no `new` path, the rows that name the node go, and a column of its modifiers is no longer read.
pub(crate) fn with_node_renamed(
    brain: &Brain,
    source: &Source,
    old: &str,
    new: Option<&str>,
) -> Option<String> {
    let rest_of = |cell: &str| {
        let rest = cell.strip_prefix(old).filter(|rest| rest.is_empty() || rest.starts_with(['/', '@']));
        rest.map(str::to_owned)
    };
    let (mut table, columns) = open(brain, source)?;
    let title = |title: &str| match modified_node(title).and_then(rest_of) {
        Some(rest) => new.map_or_else(|| title.replace('@', " of "), |new| format!("modifier@{new}{rest}")),
        None => title.to_owned(),
    };
    let titles: Vec<String> = table.header().map(title).collect();
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    edits.extend(
        table.header().ne(titles.iter().map(String::as_str)).then(|| table.header_rewritten(&titles)),
    );
    while let Some(row) = table.next_row().ok()? {
        let rest = |column: usize| rest_of(row.text(column)).filter(|_| columns.contains(&column));
        if columns.iter().any(|column| rest(*column).is_some()) {
            edits.push(new.map_or((row.span(), String::new()), |new| {
                let cell = |column: usize| {
                    rest(column).map_or(row.text(column).to_owned(), |rest| format!("{new}{rest}"))
                };
                row.rewritten(&(0..titles.len()).map(cell).collect::<Vec<_>>())
            }));
        }
    }
    let mut text = String::new();
    let mut copied = 0;
    for (span, replacement) in edits {
        text.extend([&source.text()[copied..span.start], &replacement]);
        copied = span.end;
    }
    Some(text + &source.text()[copied..])
}
