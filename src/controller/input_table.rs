//! Inputs from the rows of a CSV table.

use std::collections::BTreeMap;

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
    warnings: Vec<String>,
    rows_read: usize,
}

/// A column that gives an input's value, offers a candidate, or does both.
struct InputColumn {
    /// The column's position in the table.
    position: usize,
    /// `None` for the title `SET@CANDIDATE`, which only offers the candidate.
    input: Option<String>,
    candidate: Option<CandidateName>,
    /// Its cells may be empty, as those of a candidate, a clock or a fact with a default may.
    is_optional: bool,
    has_warned_of_nan: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CandidateName {
    set: String,
    name: String,
}

impl InputColumn {
    /// Gives `None` if the title names nothing in the brain.
    fn from_title(brain: &Brain, position: usize, title: &str) -> Option<Self> {
        let column = |input: Option<&Input>, candidate: Option<CandidateName>| Self {
            is_optional: candidate.is_some() || input.is_some_and(needs_no_value),
            position,
            input: input.map(|input| input.name().to_owned()),
            candidate,
            has_warned_of_nan: false,
        };
        if let Some(input) = find_input(brain, title).filter(|input| input.of().is_none()) {
            return Some(column(Some(input), None));
        }

        let (input_or_set, candidate) = title.rsplit_once('@')?;
        let input = find_input(brain, input_or_set);
        let set = match input {
            Some(input) => input.of()?,
            None => find_set(brain, input_or_set)?,
        };
        Some(column(input, Some(CandidateName { set: set.to_owned(), name: candidate.to_owned() })))
    }

    fn gives(&self, input: Option<&str>, candidate: Option<&CandidateName>) -> bool {
        self.input.as_deref() == input && self.candidate.as_ref() == candidate
    }
}

fn needs_no_value(input: &Input) -> bool {
    input.clock().is_some() || input.default_value().is_some()
}

/// An exact match comes first, since a brain may have names that differ only in case.
fn find_input<'a>(brain: &'a Brain, name: &str) -> Option<&'a Input> {
    let exact = brain.inputs().iter().find(|input| input.name() == name);
    exact.or_else(|| brain.inputs().iter().find(|input| same_word(input.name(), name)))
}

fn find_set<'a>(brain: &'a Brain, name: &str) -> Option<&'a str> {
    let exact = brain.target_sets().find(|set| *set == name);
    exact.or_else(|| brain.target_sets().find(|set| same_word(set, name)))
}

impl<'a> InputTable<'a> {
    /// Finds the header. An input that it lacks is an error.
    pub fn open(brain: &Brain, source: &'a Source) -> Result<Self, Diagnostic> {
        let (table, columns) = InputColumns::open_table(brain, source, |_| false)?;
        Ok(Self { rows: RowSource::File(Box::new(table)), columns })
    }

    /// A table of one row, from titles and values. A title that the brain does not know is an error.
    pub fn of_one_row(brain: &Brain, cells: &[(String, f32)]) -> Result<Self, Diagnostic> {
        let mut columns = Vec::new();
        for (position, (title, _)) in cells.iter().enumerate() {
            let column = InputColumn::from_title(brain, position, title);
            columns.push(column.ok_or_else(|| unknown_input(brain, title))?);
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
        Some(&column.candidate.as_ref()?.name)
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

impl InputColumns {
    /// Opens a table, and finds the inputs in its header. `is_extra` says which other titles the caller knows.
    pub fn open_table<'a>(
        brain: &Brain,
        source: &'a Source,
        is_extra: impl Fn(&str) -> bool,
    ) -> Result<(Table<'a>, Self), Diagnostic> {
        let is_known = |title: &str| is_extra(title) || InputColumn::from_title(brain, 0, title).is_some();
        let table = Table::open(source, is_known)?;
        let header = table.header();

        let titles = header.cells().enumerate();
        let columns = titles.filter_map(|(position, title)| InputColumn::from_title(brain, position, title));
        let mut columns = Self::new(brain, columns.collect()).map_err(|message| {
            let help = format!("the header needs one column for each input of {}", brain.path());
            header.error(message).with_help(help)
        })?;

        for title in header.cells().filter(|title| title.contains('@') && !is_known(title)) {
            let warning =
                format!("the column {title:?} is ignored: this brain has no such input of a candidate");
            columns.warnings.push(warning);
        }
        Ok((table, columns))
    }

    /// Fails with a message unless the columns give each input exactly once.
    fn new(brain: &Brain, columns: Vec<InputColumn>) -> Result<Self, String> {
        for (index, column) in columns.iter().enumerate() {
            let input = column.input.as_deref();
            if columns[..index].iter().any(|earlier| earlier.gives(input, column.candidate.as_ref())) {
                return Err(format!("{:?} is given twice", input.unwrap_or("a candidate")));
            }
        }
        let missing = missing_titles(brain, &columns);
        if !missing.is_empty() {
            return Err(format!("no value is given for the input {}", missing.join(", ")));
        }
        Ok(Self { brain: brain.clone(), columns, warnings: Vec::new(), rows_read: 0 })
    }

    /// Reads one bot's inputs from a row. Only the cells of candidates, clocks and facts with defaults may be empty.
    pub fn read(&mut self, table: &Table, row: &TableRow) -> Result<Inputs, Diagnostic> {
        let value = |column: &InputColumn| match column.is_optional {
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
        candidates_of(&self.columns, set).next().is_some()
    }

    /// A candidate's key is the index of the first input column that names it.
    pub fn key_of(&self, set: &str, name: &str) -> Option<u64> {
        let candidates = || candidates_of(&self.columns, set);
        let exact = candidates().find(|(_, candidate)| candidate.name == name);
        let (index, _) =
            exact.or_else(|| candidates().find(|(_, candidate)| same_word(&candidate.name, name)))?;
        Some(index as u64)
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
        let mut columns_with_nan = Vec::new();
        for (index, (column, value)) in self.columns.iter().zip(values).enumerate() {
            let Some(value) = *value else { continue };
            let row = match &column.candidate {
                None => Some(0),
                Some(candidate) => *candidate_rows.entry(candidate).or_insert_with(|| {
                    inputs.offer(0, &candidate.set, self.key_of(&candidate.set, &candidate.name)?)
                }),
            };
            let Some((name, row)) = column.input.as_ref().zip(row) else { continue };
            if let Some(input_values) = inputs.column_mut(name) {
                input_values[row] = value;
            }
            if value.is_nan() && !column.has_warned_of_nan {
                let row = self.rows_read;
                self.warnings
                    .push(format!("the input {name:?} is NaN in row {row}; nodes that read it cannot win"));
                columns_with_nan.push(index);
            }
        }
        for index in columns_with_nan {
            self.columns[index].has_warned_of_nan = true;
        }
        inputs
    }
}

/// The candidate of each column that is about a target set, with the column's index.
fn candidates_of<'a>(
    columns: &'a [InputColumn],
    set: &str,
) -> impl Iterator<Item = (usize, &'a CandidateName)> {
    let candidates =
        columns.iter().enumerate().filter_map(|(index, column)| Some((index, column.candidate.as_ref()?)));
    candidates.filter(move |(_, candidate)| candidate.set == set)
}

/// The titles, in quotes, of the columns that the brain needs and the table lacks.
fn missing_titles(brain: &Brain, columns: &[InputColumn]) -> Vec<String> {
    let mut missing = Vec::new();
    for input in brain.inputs() {
        let name = input.name();
        let is_given = |candidate| columns.iter().any(|column| column.gives(Some(name), candidate));
        if let Some(set) = input.of() {
            for (_, candidate) in candidates_of(columns, set) {
                if !is_given(Some(candidate)) {
                    missing.push(format!("\"{name}@{}\"", candidate.name));
                }
            }
        } else if !is_given(None) && !needs_no_value(input) {
            missing.push(format!("{name:?}"));
        }
    }
    missing.dedup();
    missing
}
