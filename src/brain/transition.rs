//! The ways out of a state of `pick: Machine`.

use strum::EnumIter;

use crate::{
    file::{Family, Linker, Record, Value},
    score::{Condition, ScoreContext, ScoreReader},
    text::{t, tr},
};

/// One entry of a node's `next`.
#[derive(Clone, Debug)]
pub(crate) struct Transition {
    pub when: Option<Condition>,
    pub after: Option<Ending>,
    /// The index of the node that it leads to. It is set once the whole scope is known.
    pub to: usize,
    /// The id of that node, as it is written.
    pub id: Value,
}

/// How the state's action must have ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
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
        context: &ScoreContext,
    ) -> Option<Self> {
        let record = Record::new(value, "a transition", &["when", "after", "to"], &mut linker.faults)?;
        let when = record.get("when").and_then(|when| reader.condition(linker, context, when));
        let after = record.optional("after", Ending::read_bare, &mut linker.faults);
        let id = record.required("to", |to| to.label().map(|_| to.clone()), &mut linker.faults)?;
        if record.get("when").is_none() && record.get("after").is_none() {
            let error = value.error("this transition has neither `when` nor `after`");
            let help = "add a condition, or `after: End` to move on once the action ends";
            linker.faults.push(error.with_help(help));
        }
        Some(Self { when, after, to: 0, id })
    }

    /// The transition in words, such as "after it succeeds, if health is above 30".
    pub fn describe(&self, name: &impl Fn(usize) -> String) -> String {
        let after = self.after.map(|ending| match ending {
            Ending::Success => t("after it succeeds"),
            Ending::Failure => t("after it fails"),
            Ending::End => t("after it ends"),
        });
        let when = self.when.as_ref().map(|when| when.describe(name));
        match (after, when) {
            (Some(after), Some(when)) => tr!("{after}, if {when}", after, when),
            (None, Some(when)) => tr!("when {when}", when),
            (after, None) => after.unwrap_or_default().to_owned(),
        }
    }
}
