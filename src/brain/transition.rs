//! The ways out of a state of `pick: Machine`.

use crate::{
    file::{Diagnostic, Linker, Record, Value},
    score::{Condition, ScoreReader, Site},
};

/// One entry of a node's `next`.
#[derive(Clone, Debug)]
pub(crate) struct Transition {
    pub when: Option<Condition>,
    pub after: Option<Ending>,
    /// A position among the brain's nodes, once the whole scope is known.
    pub to: usize,
    /// The id, as it is written.
    pub id: Value,
}

/// How the state's action must have ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Success,
    Failure,
    End,
}

impl Transition {
    pub(super) fn read(
        value: &Value,
        linker: &mut Linker,
        reader: &mut ScoreReader,
        site: &Site,
    ) -> Option<Self> {
        let record = Record::new(value, "a transition", &["when", "after", "to"], &mut linker.faults)?;
        let when = record.get("when").and_then(|when| reader.condition(linker, site, when));
        let after = record.optional("after", read_ending, &mut linker.faults);
        let id = record.required("to", |to| to.label().map(|_| to.clone()), &mut linker.faults)?;
        if record.get("when").or(record.get("after")).is_none() {
            let error = value.error("this transition has neither `when` nor `after`");
            linker
                .faults
                .push(error.with_help("add a condition, or `after: End` to move on once the action ends"));
        }
        Some(Self { when, after, to: 0, id })
    }

    /// In words, such as "after it succeeds, if health is above 30".
    pub fn describe(&self, name: &impl Fn(usize) -> String) -> String {
        let after = self.after.map(|ending| match ending {
            Ending::Success => "after it succeeds",
            Ending::Failure => "after it fails",
            Ending::End => "after it ends",
        });
        match (after, self.when.as_ref().map(|when| when.describe(name))) {
            (Some(after), Some(when)) => format!("{after}, if {when}"),
            (None, Some(when)) => format!("when {when}"),
            (after, None) => after.unwrap_or_default().to_owned(),
        }
    }
}

fn read_ending(value: &Value) -> Result<Ending, Diagnostic> {
    let name = value.variant("ending", &["Success", "Failure", "End"])?;
    value.arguments::<0>(name)?;
    Ok(match name {
        "Success" => Ending::Success,
        "Failure" => Ending::Failure,
        _ => Ending::End,
    })
}
