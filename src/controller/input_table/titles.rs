//! What the title of a table's column stands for in a brain.

use std::collections::HashMap;

use crate::{brain::Brain, score::Input};

/// What a column gives: an input's value, a candidate, or both.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Column {
    /// The input's index. It is `None` for the title `SET@CANDIDATE`, which only offers the candidate.
    pub input: Option<usize>,
    pub candidate: Option<CandidateName>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CandidateName {
    /// The index of its set.
    pub set: usize,
    pub name: String,
}

impl Column {
    /// Whether its cells may be empty, as those of a candidate, a clock or a fact with a default may.
    pub fn is_optional(&self, brain: &Brain) -> bool {
        let input = self.input.map(|input| &brain.inputs()[input]);
        self.candidate.is_some()
            || input.is_some_and(|input| input.clock().is_some() || input.default_value().is_some())
    }

    pub fn title(&self, brain: &Brain) -> String {
        let input = self.input.map_or("", |input| brain.inputs()[input].name());
        self.candidate.as_ref().map_or(input.to_owned(), |candidate| format!("{input}@{}", candidate.name))
    }
}

/// Looks up titles among a brain's inputs and sets.
pub(super) struct Titles<'a> {
    brain: &'a Brain,
    inputs: NameIndex<'a>,
    sets: NameIndex<'a>,
}

impl<'a> Titles<'a> {
    pub fn of(brain: &'a Brain) -> Self {
        let inputs = NameIndex::of(brain.inputs().iter().map(Input::name));
        Self { brain, inputs, sets: NameIndex::of(brain.target_sets()) }
    }

    pub fn input(&self, name: &str) -> Option<&'a Input> {
        Some(&self.brain.inputs()[self.inputs.find(name)?])
    }

    /// Gives `None` if the title names nothing in the brain.
    pub fn column(&self, title: &str) -> Option<Column> {
        let set_of = |input: usize| self.brain.inputs()[input].set;
        if let Some(input) = self.inputs.find(title).filter(|input| set_of(*input).is_none()) {
            return Some(Column { input: Some(input), candidate: None });
        }
        let (input_or_set, name) = title.rsplit_once('@')?;
        let input = self.inputs.find(input_or_set);
        let set = input.map_or_else(|| self.sets.find(input_or_set), set_of)?;
        Some(Column { input, candidate: Some(CandidateName { set, name: name.to_owned() }) })
    }
}

struct NameIndex<'a> {
    exact: HashMap<&'a str, usize>,
    lower_case: HashMap<String, usize>,
}

impl<'a> NameIndex<'a> {
    fn of(names: impl Iterator<Item = &'a str>) -> Self {
        let mut index = Self { exact: HashMap::new(), lower_case: HashMap::new() };
        for (position, name) in names.enumerate() {
            index.exact.entry(name).or_insert(position);
            index.lower_case.entry(name.to_lowercase()).or_insert(position);
        }
        index
    }

    /// An exact match comes first, since a brain may have names that differ only in case.
    fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).or_else(|| self.lower_case.get(&name.to_lowercase())).copied()
    }
}
