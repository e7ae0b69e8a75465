//! All the inputs and sets of targets of a brain, gathered from each file that it is made of.

use std::collections::HashMap;

use super::{Declared, Input};
use crate::file::{Diagnostic, Diagnostics, Place};

/// A name that `for_each` or `of` uses.
#[derive(Debug)]
pub(crate) struct TargetSet {
    pub name: String,
    pub place: Place,
}

#[derive(Default)]
pub(crate) struct Vocabulary {
    pub inputs: Vec<Input>,
    pub sets: Vec<TargetSet>,
    positions: HashMap<String, usize>,
}

impl Vocabulary {
    /// Takes in the inputs of one file, or of files joined by `extends`.
    pub fn declare(&mut self, inputs: Vec<Input>, faults: &mut Diagnostics) -> Declared {
        let mut declared = Declared::new();
        let first_own = self.inputs.len();
        for mut input in inputs {
            input.set = input.of.as_ref().map(|name| self.target_set(name, &input.place));
            let position = *self.positions.entry(input.name.clone()).or_insert(self.inputs.len());
            declared.insert(input.name.clone(), (position, input.range));
            match self.inputs.get_mut(position) {
                None => self.inputs.push(input),
                // A brain that extends another may declare an input anew.
                Some(known) if position >= first_own => *known = input,
                Some(known) => faults.extend(merge(known, input).err()),
            }
        }
        declared
    }

    pub fn target_set(&mut self, name: &str, place: &Place) -> usize {
        self.sets.iter().position(|set| set.name == name).unwrap_or_else(|| {
            self.sets.push(TargetSet { name: name.to_owned(), place: place.clone() });
            self.sets.len() - 1
        })
    }
}

/// Each file may give an input its own range, but it is still one number from the game.
fn merge(known: &mut Input, included: Input) -> Result<(), Diagnostic> {
    let fields =
        [&known.field, &included.field].map(|field| field.as_ref().and_then(|field| field.text().ok()));
    if (&known.of, &known.tactic, &known.message) != (&included.of, &included.tactic, &included.message)
        || matches!(fields, [Some(first), Some(second)] if first != second)
    {
        let other = known.place.source.path();
        let error = included
            .place
            .error(format!("{:?} has another `of`, `field`, `tactic` or `message` in {other}", known.name));
        return Err(error.with_help("make the two agree, or rename one"));
    }
    known.field = known.field.take().or(included.field);
    Ok(())
}
