//! A tree, compiled.

use std::{ops::Range, time::Duration};

use crate::{
    file::{Place, Value},
    score::{Condition, Score},
};

/// An action by name, with its parameters as written. Only a game can check either.
#[derive(Clone, Debug)]
pub struct ActionCall {
    pub(crate) name: String,
    pub(crate) place: Place,
    pub(crate) with: Option<Value>,
    /// Its position among its tree's leaves.
    pub(crate) position: usize,
    /// It is written as `Check`, and so must answer at once.
    pub(crate) is_check: bool,
}

impl ActionCall {
    /// The name that the game knows the action by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Tells it from the other leaves of its tree: its position in [`Tree::leaves`].
    pub fn position(&self) -> usize {
        self.position
    }
}

/// A behaviour tree with its subtrees expanded. It holds no bot's state.
#[derive(Clone, Debug)]
pub struct Tree {
    pub(crate) path: String,
    /// Each row comes before those below it.
    pub(crate) rows: Vec<TreeRow>,
    pub(crate) leaves: Vec<ActionCall>,
    /// The paths of names, such as `danger/flee`. The first is empty.
    pub(crate) branches: Vec<String>,
    pub(super) slots: usize,
    /// Two versions of a tree with the same shape can go on from each other's state.
    pub(crate) shape: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct TreeRow {
    pub kind: RowKind,
    /// The row after the last that is below this one.
    pub end: usize,
    /// Where in a bot's state it keeps its count or its time, if it has one.
    pub(super) slot: usize,
    pub name: Option<String>,
    /// The node itself, then each `Named` and `Subtree` that it is reached through, outwards.
    pub written: Vec<Value>,
    pub branch: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum RowKind {
    Sequence,
    Selector,
    ReactiveSequence,
    ReactiveSelector,
    MemorySequence,
    Parallel {
        successes: usize,
        failures: usize,
    },
    If,
    While,
    Utility {
        momentum: f32,
        threshold: f32,
    },
    /// One of a `Utility`'s children.
    Option(Box<UtilityOption>),
    Guard(Box<Gate>),
    Invert,
    ForceSuccess,
    ForceFailure,
    UntilFailure,
    /// `None` is for ever.
    Repeat(Option<u64>),
    Retry(Option<u64>),
    Timeout(Duration),
    Cooldown(Duration),
    Wait(Duration),
    Condition(Condition),
    /// A position among the leaves.
    Action(usize),
    Succeed,
    Fail,
}

#[derive(Clone, Debug)]
pub(crate) struct Gate {
    pub when: Option<Condition>,
    pub keep: Option<Condition>,
}

impl Gate {
    pub fn condition(&self, is_running: bool) -> Option<&Condition> {
        self.keep.as_ref().filter(|_| is_running).or(self.when.as_ref())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct UtilityOption {
    pub gate: Gate,
    pub score: Score,
    pub modifier: f32,
    pub retry: Duration,
}

impl RowKind {
    pub fn score(&self) -> Option<&Score> {
        match self {
            Self::Option(option) => Some(&option.score),
            _ => None,
        }
    }

    pub fn conditions(&self) -> Vec<&Condition> {
        let gate = match self {
            Self::Condition(condition) => return vec![condition],
            Self::Option(option) => &option.gate,
            Self::Guard(gate) => gate,
            _ => return Vec::new(),
        };
        gate.when.iter().chain(&gate.keep).collect()
    }

    /// While its child runs, it does nothing but tick that child.
    pub(super) fn is_patient(&self) -> bool {
        use RowKind::*;
        matches!(self, Sequence | Selector | MemorySequence | If | Action(_))
            || matches!(self, Invert | ForceSuccess | ForceFailure | UntilFailure | Repeat(_) | Retry(_))
    }

    pub(super) fn needs_a_slot(&self) -> bool {
        use RowKind::*;
        matches!(self, MemorySequence | Option(_) | Repeat(_) | Retry(_) | Timeout(_) | Cooldown(_) | Wait(_))
    }
}

impl Tree {
    /// The path of its file.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// How many controls, decorators and leaves it has.
    pub fn node_count(&self) -> usize {
        self.rows.len()
    }

    /// Its actions, in file order.
    pub fn leaves(&self) -> &[ActionCall] {
        &self.leaves
    }

    pub(crate) fn children(&self, row: usize) -> impl Iterator<Item = usize> + Clone {
        let end = self.rows[row].end;
        let inside = move |child: usize| Some(child).filter(|child| *child < end);
        std::iter::successors(inside(row + 1), move |child| inside(self.rows[*child].end))
    }

    /// A row and all those below it.
    pub(crate) fn span(&self, row: usize) -> Range<usize> {
        row..self.rows[row].end
    }

    pub(crate) fn parent(&self, row: usize) -> Option<usize> {
        (0..row).rfind(|above| self.rows[*above].end > row)
    }

    pub(crate) fn leaves_in(&self, row: usize) -> impl Iterator<Item = &ActionCall> {
        self.rows[self.span(row)].iter().filter_map(|row| match row.kind {
            RowKind::Action(leaf) => Some(&self.leaves[leaf]),
            _ => None,
        })
    }
}
