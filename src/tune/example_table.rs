//! Examples as a CSV table.

use super::{Example, example::path_to};
use crate::{
    brain::{Brain, Node},
    controller::{InputTable, Personality},
    file::{Diagnostic, Diagnostics, Source, TableRow, row_text},
};

const EXPECT: &str = "expect";
const RUNNING: &str = "running";
const MODIFIER: &str = "modifier@";
/// In the column of a modifier, for a node that the bot has switched off.
const OFF: &str = "off";
pub(super) const IDLE: [&str; 3] = ["", "idle", "null"];

pub(super) fn names_a_node(title: &str) -> bool {
    [EXPECT, RUNNING].contains(&title.to_lowercase().as_str())
}

/// The path in the title of a column of modifiers.
pub(super) fn modified_node(title: &str) -> Option<&str> {
    let (start, path) = title.split_at_checked(MODIFIER.len())?;
    start.eq_ignore_ascii_case(MODIFIER).then_some(path)
}

pub(super) fn is_extra(title: &str) -> bool {
    names_a_node(title) || modified_node(title).is_some()
}

impl Example {
    /// Reads a table of inputs, as [`InputTable`] does, with a column `expect`: a node's path, or empty for idle.
    ///
    /// It may also have `running`, a node's path with `@CANDIDATE` for its target, and `modifier@PATH` for the bot's own modifiers.
    pub fn read_all(brain: &Brain, table: &Source) -> Result<Vec<Self>, Diagnostics> {
        let InputTable { table: Some(mut rows), mut layout, .. } =
            InputTable::open_with(brain, table, is_extra)?
        else {
            return Ok(Vec::new());
        };
        let column = |name: &str| rows.header().position(|title| title.to_lowercase() == name);
        let running = column(RUNNING);
        let expect = column(EXPECT).ok_or_else(|| {
            rows.header_error(format!("this table has no column `{EXPECT}`"))
                .with_help("add one, with the path of the node that should win in each row")
        })?;
        let modifiers = rows
            .header()
            .enumerate()
            .filter_map(|(column, title)| Some((column, modified_node(title)?.to_owned())));
        let modifiers: Vec<(usize, String)> = modifiers.collect();
        if let Some((_, path)) = modifiers.iter().find(|(_, path)| brain.node(path).is_none()) {
            return Err(with_nodes(rows.header_error(no_node(brain, path)), brain, path).into());
        }

        // Such a column is harmless, unless it was meant to offer the candidates that an example needs.
        let has_a_stray_column = !layout.take_warnings().is_empty();

        let mut examples = Vec::new();
        let mut faults = Diagnostics::default();
        while !faults.is_full()
            && let Some(row) = rows.next_row()?
        {
            let mut read = || -> Result<Self, Diagnostic> {
                let mut names = running.map_or("", |column| row.text(column)).split('@');
                let key = |(set, name): (&str, &str)| {
                    layout.key_of(set, name).ok_or_else(|| {
                        row.error(format!("no column is about the candidate {name:?} of {set:?}"))
                            .with_help("after the `@`, name it as the header does")
                    })
                };
                let running = node_in(brain, &row, names.next().unwrap_or_default())?.map(|node| {
                    let sets = path_to(brain, node).into_iter().filter_map(|node| brain.targets_of(node));
                    Ok::<_, Diagnostic>((
                        node.path().to_owned(),
                        sets.zip(names).map(key).collect::<Result<_, _>>()?,
                    ))
                });
                let running = running.transpose()?;
                let expect = node_in(brain, &row, row.text(expect))?;
                let mut sets = expect
                    .into_iter()
                    .flat_map(|node| brain.lineage(node))
                    .filter_map(|node| brain.targets_of(node));
                if let Some(set) = sets.find(|set| has_a_stray_column && !layout.has_candidates_of(set)) {
                    return Err(row
                        .error(format!("this node chooses among {set:?}, and no column is about one of them"))
                        .with_help("give each input of a candidate a column, as `NAME@CANDIDATE`"));
                }
                let expect = expect.map(|node| node.path().to_owned());
                Ok(Self {
                    inputs: layout.read(&row)?,
                    running,
                    personality: personality_in(&row, &modifiers)?,
                    expect,
                    row: Some((row.line(), row.span())),
                })
            };
            examples.extend(faults.keep(read()));
        }
        if faults.is_empty() { Ok(examples) } else { Err(faults) }
    }

    /// The text of a table with this as its last row, and all else in it kept. An empty table gets a header.
    pub fn added_to(&self, brain: &Brain, table: &Source) -> Result<String, Diagnostics> {
        let cells = self.cells(brain);
        let blank = Source::new(table.path(), &row_text(cells.iter().map(|(title, _)| title.as_str()), b','));
        let table = if table.text().trim().is_empty() { &blank } else { table };
        let rows = InputTable::open_with(brain, table, is_extra)?.table;
        Ok(rows.map(|rows| rows.with_row(&cells)).unwrap_or_default())
    }

    /// Candidates are numbered from 1.
    fn cells(&self, brain: &Brain) -> Vec<(String, String)> {
        let inputs = self.inputs.extract(0, brain);
        let mut cells = Vec::new();
        for (position, input) in brain.inputs().iter().enumerate() {
            let title = |row: usize| {
                input.of().map_or(input.name().to_owned(), |_| format!("{}@{}", input.name(), row + 1))
            };
            cells.extend(
                inputs
                    .values(position)
                    .iter()
                    .enumerate()
                    .map(|(row, value)| (title(row), value.to_string())),
            );
        }
        for (set, name) in brain
            .target_sets()
            .enumerate()
            .filter(|(_, name)| brain.inputs().iter().all(|input| input.of() != Some(name)))
        {
            cells.extend(inputs.rows(0, set).map(|row| (format!("{name}@{}", row + 1), "1".to_owned())));
        }
        if let Some((node, keys)) =
            self.running.as_ref().and_then(|(path, keys)| Some((brain.node(path)?, keys)))
        {
            let sets = path_to(brain, node).into_iter().filter_map(|node| node.for_each);
            let rows = sets
                .zip(keys)
                .filter_map(|(set, key)| inputs.rows(0, set).find(|row| inputs.key(set, *row) == *key));
            cells.push((
                RUNNING.to_owned(),
                rows.fold(node.path().to_owned(), |text, row| format!("{text}@{}", row + 1)),
            ));
        }
        for path in self.personality.paths().filter(|path| brain.node(path).is_some()) {
            let text = if self.personality.is_active(path) {
                self.personality.modifier(path).to_string()
            } else {
                OFF.to_owned()
            };
            cells.push((format!("{MODIFIER}{path}"), text));
        }
        cells.push((EXPECT.to_owned(), self.expect.clone().unwrap_or_default()));
        cells
    }
}

/// `None` for idle.
fn node_in<'a>(brain: &'a Brain, row: &TableRow, path: &str) -> Result<Option<&'a Node>, Diagnostic> {
    match brain.node(path) {
        None if !IDLE.contains(&path) => Err(with_nodes(row.error(no_node(brain, path)), brain, path)),
        found => Ok(found),
    }
}

fn no_node(brain: &Brain, path: &str) -> String {
    format!("{} has no node {path:?}", brain.path())
}

fn with_nodes(error: Diagnostic, brain: &Brain, path: &str) -> Diagnostic {
    error.with_choices("it has", path, brain.nodes().iter().map(Node::path))
}

fn personality_in(row: &TableRow, columns: &[(usize, String)]) -> Result<Personality, Diagnostic> {
    let mut personality = Personality::default();
    for (column, path) in columns {
        if row.text(*column) == OFF {
            personality.set_active(path, false);
        } else if let Some(modifier) = row.number(*column, true)? {
            personality.set_modifier(path, modifier);
        }
    }
    Ok(personality)
}
