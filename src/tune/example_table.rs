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

fn is_extra(title: &str) -> bool {
    [EXPECT, RUNNING].contains(&title.to_lowercase().as_str()) || title.starts_with(MODIFIER)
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
        let (running, expect) = (
            column(RUNNING),
            column(EXPECT).ok_or_else(|| {
                rows.header_error(format!("this table has no column `{EXPECT}`"))
                    .with_help("add one, with the path of the node that should win in each row")
            })?,
        );
        let modifiers = rows
            .header()
            .enumerate()
            .filter_map(|(column, title)| Some((column, title.strip_prefix(MODIFIER)?.to_owned())));
        let modifiers: Vec<(usize, String)> = modifiers.collect();

        let (mut examples, mut faults) = (Vec::new(), Diagnostics::default());
        while !faults.is_full()
            && let Some(row) = rows.next_row()?
        {
            let mut read = || -> Result<Self, Diagnostic> {
                let mut names = running.map_or("", |column| row.text(column)).split('@');
                let running = node_in(brain, &row, names.next().unwrap_or_default())?.map(|node| {
                    let sets = path_to(brain, node).into_iter().filter_map(|node| brain.targets_of(node));
                    (
                        node.path().to_owned(),
                        sets.zip(names).filter_map(|(set, name)| layout.key_of(set, name)).collect(),
                    )
                });
                let expect = node_in(brain, &row, row.text(expect))?.map(|node| node.path().to_owned());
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
        let (inputs, mut cells) = (self.inputs.extract(0, brain), Vec::new());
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
        for path in self.personality.paths() {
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
        None if !["", "idle", "null"].contains(&path) => {
            let error = row.error(format!("{} has no node {path:?}", brain.path()));
            Err(error.with_choices("it has", path, brain.nodes().iter().map(Node::path)))
        }
        found => Ok(found),
    }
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
