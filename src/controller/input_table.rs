//! Inputs from the rows of a CSV table.

use std::collections::BTreeMap;

use super::Inputs;
use crate::{
    brain::Brain,
    file::{Diagnostic, Source, Table, TableRow},
    score::Input,
};

/// Reads a bot's inputs from each row of a table, as people and spreadsheets save one.
///
/// The header names the inputs, and `NAME@CANDIDATE` those of a candidate, which is not offered in a row where its
/// cells are empty. Other columns are ignored.
pub struct InputTable<'a> {
    pub(crate) table: Option<Table<'a>>,
    /// In place of a table.
    only_row: Option<Vec<Option<f32>>>,
    pub(crate) layout: Layout,
}

pub(crate) struct Layout {
    brain: Brain,
    slots: Vec<Slot>,
    /// For each slot.
    columns: Vec<usize>,
    has_warned: Vec<bool>,
    warnings: Vec<String>,
    rows: usize,
}

/// What a column, or an `--input`, gives a value for.
#[derive(PartialEq)]
struct Slot {
    /// `None` for `SET@CANDIDATE`, which only offers the candidate.
    input: Option<String>,
    /// The set, and the candidate's name.
    candidate: Option<(String, String)>,
}

impl Slot {
    fn named(brain: &Brain, label: &str) -> Option<Self> {
        let input = |name: &str| {
            let exact = brain.inputs().iter().find(|input| input.name() == name);
            exact.or_else(|| {
                brain.inputs().iter().find(|input| input.name().to_lowercase() == name.to_lowercase())
            })
        };
        if let Some(input) = input(label).filter(|input| input.of().is_none()) {
            return Some(Self { input: Some(input.name().to_owned()), candidate: None });
        }
        let (name, candidate) = label.rsplit_once('@')?;
        let (input, set) = match input(name) {
            Some(input) => (Some(input.name().to_owned()), input.of()?),
            None => (None, brain.target_sets().find(|set| *set == name)?),
        };
        Some(Self { input, candidate: Some((set.to_owned(), candidate.to_owned())) })
    }
}

/// What is wrong with a set of slots, if anything.
fn fault_in(brain: &Brain, slots: &[Slot]) -> Option<String> {
    let repeated = slots.iter().enumerate().find(|(index, slot)| slots[..*index].contains(slot));
    if let Some((_, slot)) = repeated {
        return Some(format!("{:?} is given twice", slot.input.as_deref().unwrap_or("a candidate")));
    }
    let mut missing = Vec::new();
    for input in brain.inputs() {
        let is_given = |candidate: Option<&(String, String)>| {
            slots.iter().any(|slot| {
                slot.input.as_deref() == Some(input.name()) && slot.candidate.as_ref() == candidate
            })
        };
        let candidates = slots
            .iter()
            .filter_map(|slot| slot.candidate.as_ref())
            .filter(|(set, _)| Some(set.as_str()) == input.of());
        let lacking = candidates.filter(|candidate| !is_given(Some(candidate)));
        missing.extend(lacking.map(|(_, name)| format!("\"{}@{name}\"", input.name())));
        missing.extend((input.of().is_none() && !is_given(None)).then(|| format!("{:?}", input.name())));
    }
    missing.dedup();
    (!missing.is_empty()).then(|| format!("no value is given for the input {}", missing.join(", ")))
}

impl<'a> InputTable<'a> {
    /// Finds the header. An input that it lacks is an error.
    pub fn open(brain: &Brain, source: &'a Source) -> Result<Self, Diagnostic> {
        Self::open_with(brain, source, |_| false)
    }

    /// `is_extra` says which other titles the caller knows.
    pub(crate) fn open_with(
        brain: &Brain,
        source: &'a Source,
        is_extra: impl Fn(&str) -> bool,
    ) -> Result<Self, Diagnostic> {
        let table = Table::open(source, |label| is_extra(label) || Slot::named(brain, label).is_some())?;
        let named = table
            .header()
            .enumerate()
            .filter_map(|(column, label)| Some((column, Slot::named(brain, label)?)));
        let (columns, slots): (Vec<_>, Vec<_>) = named.unzip();
        if let Some(message) = fault_in(brain, &slots) {
            let help = format!("the header needs one column for each input of {}", brain.path());
            return Err(table.header_error(message).with_help(help));
        }
        let ignored = table
            .header()
            .filter(|label| label.contains('@') && !is_extra(label) && Slot::named(brain, label).is_none());
        let warnings = ignored.map(|label| {
            format!("the column {label:?} is ignored: this brain has no such input of a candidate")
        });
        let layout = Layout { columns, warnings: warnings.collect(), ..Layout::new(brain, slots) };
        Ok(Self { table: Some(table), only_row: None, layout })
    }

    /// A table of one row, from titles and values. A title that the brain does not know is an error.
    pub fn of_one_row(brain: &Brain, cells: &[(String, f32)]) -> Result<Self, Diagnostic> {
        let label = |input: &Input| format!("{}{}", input.name(), input.of().map_or("", |_| "@CANDIDATE"));
        let labels: Vec<String> = brain.inputs().iter().map(label).collect();
        let slot = |(name, _): &(String, f32)| {
            Slot::named(brain, name).ok_or_else(|| {
                let error = Diagnostic::error(brain.path(), format!("unknown input {name:?}"));
                error.with_choices("this brain takes", name, labels.iter().map(String::as_str))
            })
        };
        let slots: Vec<Slot> = cells.iter().map(slot).collect::<Result<_, _>>()?;
        if let Some(message) = fault_in(brain, &slots) {
            return Err(
                Diagnostic::error(brain.path(), message).with_help("give each input once: --input NAME=N")
            );
        }
        Ok(Self {
            table: None,
            only_row: Some(cells.iter().map(|(_, value)| Some(*value)).collect()),
            layout: Layout::new(brain, slots),
        })
    }

    /// The inputs of one bot, or `None` at the end.
    pub fn next_row(&mut self) -> Result<Option<Inputs>, Diagnostic> {
        match &mut self.table {
            Some(table) => table.next_row()?.map(|row| self.layout.read(&row)).transpose(),
            None => Ok(self.only_row.take().map(|values| self.layout.fill(&values))),
        }
    }

    /// The name in the header of the candidate with this key.
    pub fn candidate(&self, key: u64) -> Option<&str> {
        Some(&self.layout.slots.get(key as usize)?.candidate.as_ref()?.1)
    }

    /// What has been found since the last call that is no error, but may be a slip.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.layout.take_warnings()
    }
}

impl Layout {
    fn new(brain: &Brain, slots: Vec<Slot>) -> Self {
        let has_warned = vec![false; slots.len()];
        Self { brain: brain.clone(), slots, columns: Vec::new(), has_warned, warnings: Vec::new(), rows: 0 }
    }

    pub fn read(&mut self, row: &TableRow) -> Result<Inputs, Diagnostic> {
        let values = self
            .slots
            .iter()
            .zip(&self.columns)
            .map(|(slot, column)| row.number(*column, slot.candidate.is_some()));
        Ok(self.fill(&values.collect::<Result<Vec<_>, _>>()?))
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    pub fn has_candidates_of(&self, set: &str) -> bool {
        self.slots.iter().any(|slot| slot.candidate.as_ref().is_some_and(|(own, _)| own == set))
    }

    /// A candidate's key is the position of the first slot that names it.
    pub fn key_of(&self, set: &str, name: &str) -> Option<u64> {
        let is_it =
            |slot: &Slot| slot.candidate.as_ref().is_some_and(|own| (&*own.0, &*own.1) == (set, name));
        self.slots.iter().position(is_it).map(|position| position as u64)
    }

    fn fill(&mut self, values: &[Option<f32>]) -> Inputs {
        let mut inputs = Inputs::new(&self.brain, 1);
        let mut rows = BTreeMap::new();
        self.rows += 1;
        for (position, (slot, value)) in self.slots.iter().zip(values).enumerate() {
            let Some(value) = *value else { continue };
            let row = slot.candidate.as_ref().map_or(Some(0), |candidate @ (set, name)| {
                *rows.entry(candidate).or_insert_with(|| inputs.offer(0, set, self.key_of(set, name)?))
            });
            let Some((name, row)) = slot.input.as_ref().zip(row) else { continue };
            inputs.column_mut(name).into_iter().for_each(|column| column[row] = value);
            if value.is_nan() && !std::mem::replace(&mut self.has_warned[position], true) {
                self.warnings.push(format!(
                    "the input {name:?} is NaN in row {}; nodes that read it cannot win",
                    self.rows
                ));
            }
        }
        inputs
    }
}
