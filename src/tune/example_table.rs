//! Examples as a CSV table.

use super::{
    Example,
    example::{RowPlace, RunningNode, path_to},
};
use crate::{
    brain::{Brain, Node},
    controller::{InputColumns, Inputs, Personality},
    file::{Diagnostic, Diagnostics, Source, Table, TableRow, TitledCell, row_text, same_word},
};

const EXPECT: &str = "expect";
const RUNNING: &str = "running";
pub(super) const MODIFIER_PREFIX: &str = "modifier@";
/// Written in a column of modifiers when the bot has switched the node off.
const OFF: &str = "off";

/// Whether a cell that would name a node says that there is none.
pub(super) fn means_idle(cell: &str) -> bool {
    ["", "idle", "null"].iter().any(|word| same_word(cell, word))
}

/// Whether the cells under this title hold paths of nodes.
pub(super) fn is_node_column(title: &str) -> bool {
    same_word(title, EXPECT) || same_word(title, RUNNING)
}

/// The node's path in the title of a column of modifiers.
pub(super) fn modified_node(title: &str) -> Option<&str> {
    let (prefix, path) = title.split_at_checked(MODIFIER_PREFIX.len())?;
    same_word(prefix, MODIFIER_PREFIX).then_some(path)
}

/// The title, or the start of one, that is one typo away from this one. Such a column would be ignored.
fn misspelt_title(title: &str) -> Option<&'static str> {
    let start: String = title.split_inclusive('@').next()?.chars().take(20).collect();
    [RUNNING, MODIFIER_PREFIX]
        .into_iter()
        .find(|known| strsim::damerau_levenshtein(&start.to_lowercase(), known) == 1)
}

/// Opens a table of examples at its header.
pub(super) fn open_table<'a>(
    brain: &Brain,
    source: &'a Source,
) -> Result<(Table<'a>, InputColumns), Diagnostic> {
    let is_extra = |title: &str| is_node_column(title) || modified_node(title).is_some();
    let (mut table, columns) = InputColumns::open_table(brain, source, is_extra)?;

    // Format 1 has tables to which the editor added columns after `expect`, without lengthening the earlier rows.
    let header = table.header();
    let may_be_added = |column: &usize| {
        let title = header.text(*column);
        same_word(title, RUNNING) || title.contains('@') || columns.is_optional(*column)
    };
    let added = (0..header.filled_width()).rev().take_while(may_be_added).count();
    let least = header.filled_width() - added;
    if table.column(EXPECT).is_some() {
        table.allow_short_rows(least);
    }
    Ok((table, columns))
}

impl Example {
    /// Reads a table of inputs, as [`InputTable`](crate::controller::InputTable) does, with a column `expect`: a node's
    /// path, or empty for idle.
    ///
    /// It may also have `running`, a node's path with `@CANDIDATE` for its target, and `modifier@PATH` for the bot's own modifiers.
    pub fn read_all(brain: &Brain, table: &Source) -> Result<Vec<Self>, Diagnostics> {
        let mut reader = ExampleReader::open(brain, table)?;
        let mut examples = Vec::new();
        let mut faults = Diagnostics::default();
        while !faults.is_full()
            && let Some(row) = reader.table.next_row()?
        {
            examples.extend(faults.keep(reader.read(&row)));
        }
        if faults.is_empty() { Ok(examples) } else { Err(faults) }
    }

    /// The text of a table with this as its last row, and all else in it kept. An empty table gets a header.
    pub fn added_to(&self, brain: &Brain, table: &Source) -> Result<String, Diagnostics> {
        let cells = self.cells(brain);
        let header_only = Source::new(table.path(), &row_text(cells.iter().map(|cell| &cell.title), b','));
        let source = if table.text().trim().is_empty() { &header_only } else { table };
        let (table, _) = open_table(brain, source)?;
        Ok(table.with_row(&cells)?)
    }

    /// The example as a row of a table. Candidates are named by their numbers, from 1.
    fn cells(&self, brain: &Brain) -> Vec<TitledCell> {
        let inputs = self.inputs.extract(0, brain);
        let mut cells = Vec::new();
        let mut add = |title: String, text: String| cells.push(TitledCell { title, text });

        for (index, input) in brain.inputs().iter().enumerate() {
            for (row, value) in inputs.values(index).iter().enumerate() {
                let title = match input.of() {
                    Some(_) => format!("{}@{}", input.name(), row + 1),
                    None => input.name().to_owned(),
                };
                add(title, value.to_string());
            }
        }
        // A target set that has no inputs needs columns of its own to offer its candidates.
        for (set, name) in brain.target_sets().enumerate() {
            if brain.inputs().iter().all(|input| input.of() != Some(name)) {
                for row in inputs.rows(0, set) {
                    add(format!("{name}@{}", row + 1), "1".to_owned());
                }
            }
        }
        if let Some(text) = self.running_text(brain, &inputs) {
            add(RUNNING.to_owned(), text);
        }
        for path in self.personality.paths().filter(|path| brain.node(path).is_some()) {
            let is_active = self.personality.is_active(path);
            let text = if is_active { self.personality.modifier(path).to_string() } else { OFF.to_owned() };
            add(format!("{MODIFIER_PREFIX}{path}"), text);
        }
        add(EXPECT.to_owned(), self.expect.clone().unwrap_or_default());
        cells
    }

    /// The running node's path, with `@` and a candidate's number for each of its targets.
    fn running_text(&self, brain: &Brain, inputs: &Inputs) -> Option<String> {
        let running = self.running.as_ref()?;
        let node = brain.node(&running.path)?;
        let sets = path_to(brain, node).into_iter().filter_map(|node| node.for_each);
        let mut text = node.path().to_owned();
        for (set, key) in sets.zip(&running.targets) {
            if let Some(row) = inputs.rows(0, set).find(|row| inputs.key(set, *row) == *key) {
                text += &format!("@{}", row + 1);
            }
        }
        Some(text)
    }
}

/// A table of examples, and what each of its columns holds.
struct ExampleReader<'a> {
    brain: &'a Brain,
    table: Table<'a>,
    input_columns: InputColumns,
    expect_column: usize,
    running_column: Option<usize>,
    modifier_columns: Vec<ModifierColumn>,
    /// Whether a title has an `@` but names no input. That is harmless, unless the column was meant to offer the
    /// candidates that an example needs.
    has_unknown_candidate_column: bool,
}

struct ModifierColumn {
    position: usize,
    node_path: String,
}

impl<'a> ExampleReader<'a> {
    fn open(brain: &'a Brain, source: &'a Source) -> Result<Self, Diagnostic> {
        let (table, mut input_columns) = open_table(brain, source)?;
        let header = table.header();
        let expect_column = table.column(EXPECT).ok_or_else(|| {
            header
                .error(format!("this table has no column `{EXPECT}`"))
                .with_help("add one, with the path of the node that should win in each row")
        })?;

        let mut modifier_columns = Vec::new();
        for (position, title) in header.cells().enumerate() {
            if let Some(meant) = misspelt_title(title).filter(|_| !input_columns.gives_input(position)) {
                let error = header.error(format!("unknown column {title:?}"));
                return Err(error.with_help(format!(
                    "did you mean `{meant}`? A column of notes needs a title that is less like it"
                )));
            }
            let Some(path) = modified_node(title) else { continue };
            let node = brain.node(path).ok_or_else(|| unknown_node(brain, header, path))?;
            modifier_columns.push(ModifierColumn { position, node_path: node.path().to_owned() });
        }

        Ok(Self {
            brain,
            expect_column,
            running_column: table.column(RUNNING),
            modifier_columns,
            has_unknown_candidate_column: !input_columns.take_warnings().is_empty(),
            input_columns,
            table,
        })
    }

    fn read(&mut self, row: &TableRow) -> Result<Example, Diagnostic> {
        let running = self.running_node(row)?;
        let expected = self.node(row, row.text(self.expect_column))?;
        if let Some(node) = expected {
            self.check_candidates_are_offered(row, node)?;
        }
        Ok(Example {
            inputs: self.input_columns.read(&self.table, row)?,
            running,
            personality: self.personality(row)?,
            expect: expected.map(|node| node.path().to_owned()),
            row: Some(RowPlace { line: row.line(), span: row.span_with_line_break() }),
        })
    }

    /// The node that a cell names, or `None` for idle.
    fn node(&self, row: &TableRow, path: &str) -> Result<Option<&'a Node>, Diagnostic> {
        match self.brain.node(path) {
            None if !means_idle(path) => Err(unknown_node(self.brain, row, path)),
            found => Ok(found),
        }
    }

    fn running_node(&self, row: &TableRow) -> Result<Option<RunningNode>, Diagnostic> {
        let mut names = self.running_column.map_or("", |column| row.text(column)).split('@');
        let Some(node) = self.node(row, names.next().unwrap_or_default())? else { return Ok(None) };

        let sets = path_to(self.brain, node).into_iter().filter_map(|node| self.brain.targets_of(node));
        let mut targets = Vec::new();
        for (set, name) in sets.zip(names) {
            let key = self.input_columns.key_of(set, name).ok_or_else(|| {
                row.error(format!("no column is about the candidate {name:?} of {set:?}"))
                    .with_help("after the `@`, name it as the header does")
            })?;
            targets.push(key);
        }
        Ok(Some(RunningNode { path: node.path().to_owned(), targets }))
    }

    fn check_candidates_are_offered(&self, row: &TableRow, expected: &Node) -> Result<(), Diagnostic> {
        if !self.has_unknown_candidate_column {
            return Ok(());
        }
        let mut sets = self.brain.lineage(expected).filter_map(|node| self.brain.targets_of(node));
        let Some(set) = sets.find(|set| !self.input_columns.has_candidates_of(set)) else { return Ok(()) };
        let error = row.error(format!("this node chooses among {set:?}, and no column is about one of them"));
        Err(error.with_help("give each input of a candidate a column, as `NAME@CANDIDATE`"))
    }

    fn personality(&self, row: &TableRow) -> Result<Personality, Diagnostic> {
        let mut personality = Personality::default();
        for column in &self.modifier_columns {
            if same_word(row.text(column.position), OFF) {
                personality.set_active(&column.node_path, false);
            } else if let Some(modifier) = self.table.optional_number(row, column.position)? {
                personality.set_modifier(&column.node_path, modifier);
            }
        }
        Ok(personality)
    }
}

fn unknown_node(brain: &Brain, row: &TableRow, path: &str) -> Diagnostic {
    let error = row.error(format!("{} has no node {path:?}", brain.path()));
    error.with_choices("it has", path, brain.nodes().iter().map(Node::path))
}
