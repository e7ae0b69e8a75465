//! Inputs from the rows of a CSV table.

mod titles;

use std::collections::{BTreeMap, BTreeSet};

use self::titles::{CandidateName, Column, Titles};
use crate::{
    brain::Brain,
    controller::Inputs,
    file::{Diagnostic, Source, Table, TableRow, same_word},
    score::Input,
};

/// Reads a bot's inputs from each row of a table, as people and spreadsheets save one.
///
/// The header names the inputs, and `NAME@CANDIDATE` those of a candidate, which is not offered in a row where its
/// cells are empty. A clock needs no column, and is computed wherever it has no value. Other columns are
/// ignored.
pub struct InputTable<'a> {
    rows: RowSource<'a>,
    columns: InputColumns,
}

enum RowSource<'a> {
    File(Box<Table<'a>>),
    /// A value for each column, or `None` once that row has been read.
    OneRow(Option<Vec<Option<f32>>>),
}

/// The columns of a table that hold a brain's inputs.
pub(crate) struct InputColumns {
    brain: Brain,
    columns: Vec<InputColumn>,
    /// The key of each candidate, which is the index of the first of `columns` that names it.
    keys: BTreeMap<CandidateName, u64>,
    warnings: Vec<String>,
    rows_read: usize,
}

struct InputColumn {
    /// The column's position in the table.
    position: usize,
    gives: Column,
    has_warned_of_nan: bool,
}

impl<'a> InputTable<'a> {
    /// Finds the header. An input that it lacks is an error.
    pub fn open(brain: &Brain, source: &'a Source) -> Result<Self, Diagnostic> {
        let (table, columns) = InputColumns::open_table(brain, source, |_| false)?;
        Ok(Self { rows: RowSource::File(Box::new(table)), columns })
    }

    /// A table of one row, from titles and values. A title that the brain does not know is an error.
    pub fn of_one_row(brain: &Brain, cells: &[(String, f32)]) -> Result<Self, Diagnostic> {
        let titles = Titles::of(brain);
        let mut columns = Vec::new();
        for (position, (title, _)) in cells.iter().enumerate() {
            let gives = titles.column(title).ok_or_else(|| {
                let error = |message| Diagnostic::error(brain.path(), message);
                needs_candidate(&titles, title, error).unwrap_or_else(|| unknown_input(brain, title))
            })?;
            columns.push(InputColumn { position, gives, has_warned_of_nan: false });
        }
        let columns = InputColumns::new(brain, columns).map_err(|message| {
            Diagnostic::error(brain.path(), message).with_help("give each input once: --input NAME=N")
        })?;
        let values = cells.iter().map(|(_, value)| Some(*value)).collect();
        Ok(Self { rows: RowSource::OneRow(Some(values)), columns })
    }

    /// The inputs of one bot, or `None` at the end.
    pub fn next_row(&mut self) -> Result<Option<Inputs>, Diagnostic> {
        match &mut self.rows {
            RowSource::File(table) => table.next_row()?.map(|row| self.columns.read(table, &row)).transpose(),
            RowSource::OneRow(values) => Ok(values.take().map(|values| self.columns.inputs_from(&values))),
        }
    }

    /// The name in the header of the candidate with this key.
    pub fn candidate(&self, key: u64) -> Option<&str> {
        let column = self.columns.columns.get(key as usize)?;
        Some(&column.gives.candidate.as_ref()?.name)
    }

    /// The warnings since the last call: what is not an error, but may be a mistake.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.columns.take_warnings()
    }
}

fn unknown_input(brain: &Brain, title: &str) -> Diagnostic {
    let title_of = |input: &Input| format!("{}{}", input.name(), input.of().map_or("", |_| "@CANDIDATE"));
    let known: Vec<String> = brain.inputs().iter().map(title_of).collect();
    let error = Diagnostic::error(brain.path(), format!("unknown input {title:?}"));
    error.with_choices("this brain takes", title, known.iter().map(String::as_str))
}

/// The error for a title that names an input of a candidate, but no candidate.
fn needs_candidate(titles: &Titles, title: &str, error: impl Fn(String) -> Diagnostic) -> Option<Diagnostic> {
    let set = titles.input(title)?.of()?;
    let error = error(format!("{title:?} describes one of the {set:?}, so it needs `@candidate`"));
    Some(error.with_help(format!("name the candidate after it, as in \"{title}@nearest\"")))
}

impl InputColumns {
    /// Opens a table, and finds the inputs in its header. `is_extra` says which other titles the caller knows.
    pub fn open_table<'a>(
        brain: &Brain,
        source: &'a Source,
        is_extra: impl Fn(&str) -> bool,
    ) -> Result<(Table<'a>, Self), Diagnostic> {
        let titles = Titles::of(brain);
        let is_known =
            |title: &str| is_extra(title) || titles.input(title).is_some() || titles.column(title).is_some();
        let table = Table::open(source, is_known)?;
        let header = table.header();

        let mut columns = Vec::new();
        let mut warnings = Vec::new();
        let mut extras = BTreeSet::new();
        for (position, title) in header.cells().enumerate() {
            if let Some(gives) = titles.column(title) {
                columns.push(InputColumn { position, gives, has_warned_of_nan: false });
            } else if is_extra(title) {
                if !extras.insert(title.to_lowercase()) {
                    return Err(header
                        .error(format!("{title:?} is given twice"))
                        .with_help("keep one of the two"));
                }
            } else if let Some(error) = needs_candidate(&titles, title, |message| header.error(message)) {
                return Err(error);
            } else if title.contains('@') {
                warnings.push(format!(
                    "the column {title:?} is ignored: this brain has no such input of a candidate"
                ));
            }
        }
        let columns = Self::new(brain, columns).map_err(|message| {
            let help = format!("the header needs one column for each input of {}", brain.path());
            header.error(message).with_help(help)
        })?;
        Ok((table, Self { warnings, ..columns }))
    }

    /// Fails with a message unless the columns give each input exactly once.
    fn new(brain: &Brain, columns: Vec<InputColumn>) -> Result<Self, String> {
        let mut given = BTreeSet::new();
        let mut keys = BTreeMap::new();
        for (column, index) in columns.iter().zip(0..) {
            if !given.insert(&column.gives) {
                let name = column.gives.input.map_or("a candidate", |input| brain.inputs()[input].name());
                return Err(format!("{name:?} is given twice"));
            }
            if let Some(candidate) = &column.gives.candidate {
                keys.entry(candidate.clone()).or_insert(index);
            }
        }
        let missing = missing_titles(brain, &given, &keys);
        if !missing.is_empty() {
            return Err(format!("no value is given for the input {}", missing.join(", ")));
        }
        Ok(Self { brain: brain.clone(), columns, keys, warnings: Vec::new(), rows_read: 0 })
    }

    fn at(&self, position: usize) -> Option<&Column> {
        let index = self.columns.binary_search_by_key(&position, |column| column.position).ok()?;
        Some(&self.columns[index].gives)
    }

    /// Whether the table's column at a position gives an input or a candidate.
    pub fn gives_input(&self, position: usize) -> bool {
        self.at(position).is_some()
    }

    /// Whether it gives one whose cells may be empty.
    pub fn is_optional(&self, position: usize) -> bool {
        self.at(position).is_some_and(|column| column.is_optional(&self.brain))
    }

    /// Reads one bot's inputs from a row. Only the cells of candidates, clocks and facts with defaults may be empty.
    pub fn read(&mut self, table: &Table, row: &TableRow) -> Result<Inputs, Diagnostic> {
        let value = |column: &InputColumn| match column.gives.is_optional(&self.brain) {
            true => table.optional_number(row, column.position),
            false => table.number(row, column.position).map(Some),
        };
        let values: Vec<Option<f32>> = self.columns.iter().map(value).collect::<Result<_, _>>()?;
        Ok(self.inputs_from(&values))
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    pub fn has_candidates_of(&self, set: &str) -> bool {
        let set = self.brain.target_sets().position(|name| name == set);
        set.is_some_and(|set| candidates_of(&self.keys, set).next().is_some())
    }

    /// A name in another letter case is accepted if none matches exactly.
    pub fn key_of(&self, set: &str, name: &str) -> Option<u64> {
        let set = self.brain.target_sets().position(|own| own == set)?;
        let exact = self.keys.get(&CandidateName { set, name: name.to_owned() });
        let alike = || candidates_of(&self.keys, set).find(|candidate| same_word(&candidate.name, name));
        exact.or_else(|| self.keys.get(alike()?)).copied()
    }

    /// `values` has an item for each input column.
    fn inputs_from(&mut self, values: &[Option<f32>]) -> Inputs {
        self.rows_read += 1;
        let mut inputs = Inputs::new(&self.brain, 1);
        for (position, input) in self.brain.inputs().iter().enumerate() {
            if let Some(default) = input.default_value() {
                inputs.values_mut(position).fill(default);
            }
        }
        let mut candidate_rows = BTreeMap::new();
        for (column, value) in self.columns.iter_mut().zip(values) {
            let Some(value) = *value else { continue };
            let row = column.gives.candidate.as_ref().map_or(0, |candidate| {
                let key = self.keys[candidate];
                *candidate_rows.entry(key).or_insert_with(|| inputs.offer_in(0, candidate.set, key))
            });
            let Some(input) = column.gives.input else { continue };
            inputs.values_mut(input)[row] = value;
            if value.is_nan() && !column.has_warned_of_nan {
                column.has_warned_of_nan = true;
                let name = self.brain.inputs()[input].name();
                let row = self.rows_read;
                self.warnings
                    .push(format!("the input {name:?} is NaN in row {row}; nodes that read it cannot win"));
            }
        }
        inputs
    }
}

fn candidates_of(keys: &BTreeMap<CandidateName, u64>, set: usize) -> impl Iterator<Item = &CandidateName> {
    let from_first = keys.range(CandidateName { set, name: String::new() }..);
    from_first.map(|(candidate, _)| candidate).take_while(move |candidate| candidate.set == set)
}

/// The first few titles, in quotes, of the columns that the brain needs and the table lacks.
fn missing_titles(
    brain: &Brain,
    given: &BTreeSet<&Column>,
    keys: &BTreeMap<CandidateName, u64>,
) -> Vec<String> {
    const MAX_LISTED: usize = 24;

    let needed_for = |(index, input): (usize, &Input)| -> Vec<Column> {
        let column = |candidate| Column { input: Some(index), candidate };
        match input.set {
            Some(set) => candidates_of(keys, set).cloned().map(Some).map(column).collect(),
            None if column(None).is_optional(brain) => Vec::new(),
            None => vec![column(None)],
        }
    };
    let needed = brain.inputs().iter().enumerate().flat_map(needed_for);
    let missing = needed.filter(|column| !given.contains(column)).take(MAX_LISTED);
    missing.map(|column| format!("{:?}", column.title(brain))).collect()
}
