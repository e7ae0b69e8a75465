//! All the inputs and sets of targets of a brain, gathered from each file that it is made of.

use std::collections::{BTreeMap, HashMap};

use super::{Input, Range};
use crate::file::{Diagnostic, Diagnostics, Place};

/// The inputs that one file may name.
pub(crate) type Declared = BTreeMap<String, DeclaredInput>;

/// An input as one file sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DeclaredInput {
    /// Its index among the inputs of the whole brain.
    pub index: usize,
    /// The range that this file gives it.
    pub range: Range,
}

/// A name that `for_each` or `of` uses.
#[derive(Debug)]
pub(crate) struct TargetSet {
    pub name: String,
    pub place: Place,
}

/// The inputs and the sets of targets that a brain needs from the game.
#[derive(Default)]
pub(crate) struct Vocabulary {
    pub inputs: Vec<Input>,
    pub sets: Vec<TargetSet>,
    index_by_name: HashMap<String, usize>,
}

impl Vocabulary {
    /// Adds the inputs of one file, or of files joined by `extends`.
    pub fn declare(&mut self, inputs: Vec<Input>, faults: &mut Diagnostics) -> Declared {
        let mut declared = Declared::new();
        let first_own = self.inputs.len();
        for mut input in inputs {
            input.set = input.of.as_ref().map(|name| self.target_set(name, &input.place));
            let index = *self.index_by_name.entry(input.name.clone()).or_insert(self.inputs.len());
            declared.insert(input.name.clone(), DeclaredInput { index, range: input.range });
            match self.inputs.get_mut(index) {
                None => self.inputs.push(input),
                // A brain that extends another may replace its declaration of an input.
                Some(known) if index >= first_own => *known = input,
                Some(known) => faults.extend(merge(known, input).err()),
            }
        }
        declared
    }

    /// The index of a set of targets, which is added if it is new.
    pub fn target_set(&mut self, name: &str, place: &Place) -> usize {
        if let Some(index) = self.sets.iter().position(|set| set.name == name) {
            return index;
        }
        self.sets.push(TargetSet { name: name.to_owned(), place: place.clone() });
        self.sets.len() - 1
    }
}

/// Each file may give an input its own range, but it is still one number from the game.
fn merge(known: &mut Input, included: Input) -> Result<(), Diagnostic> {
    let fields_differ =
        known.field_path().zip(included.field_path()).is_some_and(|(first, second)| first != second);
    let sources_differ =
        known.of != included.of || known.tactic != included.tactic || known.message != included.message;
    if fields_differ || sources_differ {
        let other_file = known.place.source.path();
        let message =
            format!("{:?} has another `of`, `field`, `tactic` or `message` in {other_file}", known.name);
        return Err(included.place.error(message).with_help("make the two agree, or rename one"));
    }
    if known.field.is_none() {
        known.field = included.field;
    }
    Ok(())
}
