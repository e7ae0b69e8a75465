//! All the inputs and sets of targets of a brain, gathered from each file that it is made of.

use std::collections::{BTreeMap, HashMap};

use super::{Input, Operand, Origin, Range, VariableRange, WrittenOperand, WrittenRange};
use crate::file::{Diagnostic, Diagnostics, Place, Value};

/// The inputs that one file may name.
pub(crate) type Declared = BTreeMap<String, DeclaredInput>;

/// An input as one file sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DeclaredInput {
    /// Its index among the inputs of the whole brain.
    pub index: usize,
    /// The range that this file gives it.
    pub range: VariableRange,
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
    ///
    /// `prefixes` has, for each place where that file is included, what comes before the paths of its nodes.
    pub fn declare(
        &mut self,
        mut inputs: Vec<Input>,
        prefixes: &[String],
        faults: &mut Diagnostics,
    ) -> Declared {
        let first_own = self.inputs.len();
        let mut declared = Declared::new();
        for input in &inputs {
            let next_index = self.index_by_name.len();
            let index = *self.index_by_name.entry(input.name.clone()).or_insert(next_index);
            let range = input.written_range.numbers().into();
            declared.insert(input.name.clone(), DeclaredInput { index, range });
        }

        // A range may name an input that is declared after it, so ranges are resolved once all are known.
        for input in &mut inputs {
            let range = resolve_range(&input.written_range, &declared, |name| look_up(&declared, name));
            input.range = faults.keep(range).unwrap_or(Range::UNIT.into());
        }

        for mut input in inputs {
            input.set = input.of.as_ref().map(|name| self.target_set(name, &input.place));
            if let Origin::Clock(clock) = &mut input.origin {
                let path = clock.written.text().unwrap_or_default();
                clock.paths = prefixes.iter().map(|prefix| format!("{prefix}{path}")).collect();
            }
            let index = self.index_by_name[&input.name];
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

/// The input that a file names.
pub(super) fn look_up(declared: &Declared, written: &Value) -> Result<DeclaredInput, Diagnostic> {
    let name = written.text()?;
    declared.get(name).copied().ok_or_else(|| {
        let error = written.error(format!("unknown input {name:?}"));
        if name.trim().parse::<f32>().is_ok() {
            error.with_help("write a number without quotes")
        } else if declared.is_empty() {
            error.with_help(format!("declare it: `inputs: {{{name:?}: (range: (0, 100))}}`"))
        } else {
            error.with_choices("this brain declares", name, declared.keys().map(String::as_str))
        }
    })
}

/// Looks up the names in a range with `find`.
pub(super) fn resolve_range(
    written: &WrittenRange,
    declared: &Declared,
    find: impl Fn(&Value) -> Result<DeclaredInput, Diagnostic>,
) -> Result<VariableRange, Diagnostic> {
    let [start, end] = written.0.each_ref().map(|end| match end {
        WrittenOperand::Number(number) => Ok(Operand::Number(*number)),
        WrittenOperand::Name(name) => find(name).map(|input| Operand::Input(input.index)),
    });
    let range_of = |index: usize| {
        let mut named = written.0.iter().filter_map(|end| declared.get(end.name()?));
        named.find(|input| input.index == index).map_or(Range::UNIT, |input| input.range.typical)
    };
    Ok(VariableRange::new(start?, end?, range_of))
}

/// Each file may give an input its own range, but it is still one number from the game.
fn merge(known: &mut Input, included: Input) -> Result<(), Diagnostic> {
    // One file may say which field an input is, and the others only name it.
    let origins_agree = match (&known.origin, &included.origin) {
        (Origin::Game, Origin::Field(_)) | (Origin::Field(_), Origin::Game) => true,
        (first, second) => first.to_text() == second.to_text(),
    };
    if known.of != included.of || !origins_agree {
        let other_file = known.place.source.path();
        let message = format!("{:?} has another `of`, or comes from elsewhere, in {other_file}", known.name);
        return Err(included.place.error(message).with_help("make the two agree, or rename one"));
    }
    if matches!(known.origin, Origin::Game) {
        known.origin = included.origin;
    }
    Ok(())
}
