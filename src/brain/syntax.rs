//! The names that a brain's file may give for `pick`, `then`, `commit` and `after`.

use strum::{EnumIter, IntoEnumIterator};

use super::{Commit, Ending, Pick};
use crate::{
    file::{Description, Diagnostic, Diagnostics, Domain, Family, Field, NumberField, Value},
    score::{MOMENTUM, THRESHOLD},
};

pub(crate) const WITHIN: NumberField = NumberField::new(
    "within",
    Domain::NotNegative,
    0.2,
    "How far below the best a node may be, and still be drawn.",
)
.with_drag_speed(0.005);
pub(crate) const COMMIT_SECONDS: NumberField =
    NumberField::new("seconds", Domain::NotNegative, 2.0, "How long it keeps going.");
pub(crate) const COOLDOWN: NumberField =
    NumberField::with_default("cooldown", Domain::NotNegative, 0.0, "s of rest after it stops");
pub(crate) const RANK: NumberField =
    NumberField::with_default("rank", Domain::Whole, 0.0, "beats any lower rank");

/// The name that a scope's `pick` starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub(crate) enum PickKind {
    Best,
    Weighted,
    First,
    Machine,
}

impl Family for PickKind {
    const NOUN: &'static str = "pick";

    fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    fn description(self) -> Description {
        match self {
            Self::Best => Description::new("Best", "the best", "the highest value wins"),
            Self::Weighted => Description::new("Weighted", "by chance", "a draw among those near the best")
                .with_fields(&[Field::Number(WITHIN)])
                .with_example("(within: 0.2)"),
            Self::First => Description::new("First", "the first", "the first that is eligible wins"),
            Self::Machine => {
                Description::new("Machine", "as a machine", "it stays in one node until a transition holds")
            }
        }
    }
}

pub(super) fn read_pick(value: &Value, faults: &mut Diagnostics) -> Option<Pick> {
    let kind = faults.keep(PickKind::read(value))?;
    let bare = match kind {
        PickKind::Best => Pick::Best,
        PickKind::First => Pick::First,
        PickKind::Machine => Pick::Machine,
        PickKind::Weighted => {
            let record = kind.record(value, faults)?;
            return Some(Pick::Weighted { within: WITHIN.read(&record, faults)? });
        }
    };
    faults.keep(kind.arguments::<0>(value))?;
    Some(bare)
}

/// The name that a node's `then` starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub(crate) enum ThenKind {
    Action,
    Tree,
    Scope,
    Brain,
}

impl Family for ThenKind {
    const NOUN: &'static str = "kind of `then`";

    fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    fn description(self) -> Description {
        match self {
            Self::Action => Description::new("Action", "action", "one of the game's actions")
                .with_arguments(&[Field::Other("name")])
                .with_example(r#"("patrol")"#),
            Self::Tree => Description::new("Tree", "tree", "steps, in an order")
                .with_arguments(&[Field::File("file")])
                .with_example(r#"("fetch.tree.ron")"#),
            Self::Scope => Description::new("Scope", "scope", "more nodes, to choose among")
                .with_fields(&[
                    Field::Other("nodes"),
                    Field::Other("pick"),
                    Field::Number(MOMENTUM),
                    Field::Number(THRESHOLD),
                    Field::Other("slot"),
                ])
                .with_example("(nodes: […])"),
            Self::Brain => Description::new("Brain", "brain", "another brain, as a scope")
                .with_arguments(&[Field::File("file")])
                .with_example(r#"("combat.brain.ron")"#),
        }
    }
}

/// The name that a node's `commit` starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub(crate) enum CommitKind {
    Seconds,
    UntilDone,
}

impl Family for CommitKind {
    const NOUN: &'static str = "commitment";

    fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    fn description(self) -> Description {
        match self {
            Self::Seconds => Description::new("Seconds", "for seconds", "it keeps going for a while")
                .with_arguments(&[Field::Number(COMMIT_SECONDS)])
                .with_example("(2)"),
            Self::UntilDone => {
                Description::new("UntilDone", "until done", "it keeps going until its action ends")
            }
        }
    }
}

pub(super) fn read_commit(value: &Value) -> Result<Commit, Diagnostic> {
    let kind = CommitKind::read(value)?;
    match kind {
        CommitKind::Seconds => {
            let [length] = kind.arguments(value)?;
            Ok(Commit::For(length.seconds()?))
        }
        CommitKind::UntilDone => {
            kind.arguments::<0>(value)?;
            Ok(Commit::UntilDone)
        }
    }
}

impl Family for Ending {
    const NOUN: &'static str = "ending";

    fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    fn description(self) -> Description {
        match self {
            Self::Success => Description::new("Success", "on success", "once the action has succeeded"),
            Self::Failure => Description::new("Failure", "on failure", "once the action has failed"),
            Self::End => Description::new("End", "at its end", "once the action has ended, well or badly"),
        }
    }
}
