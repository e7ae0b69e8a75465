//! The flat table that a tree compiles to.

use std::{
    collections::BTreeSet,
    ops::{Range, RangeInclusive},
    time::Duration,
};

use super::{OPTION, TreeNodeKind};
use crate::{
    file::{Description, Family, Place, Value},
    hash::stable_hash,
    score::{Condition, Score, active_condition},
};

/// An action by name, with its parameters as written. Only a game can check either.
#[derive(Clone, Debug)]
pub struct ActionCall {
    pub(crate) name: String,
    pub(crate) place: Place,
    pub(crate) with: Option<Value>,
    /// Its position among its tree's leaves.
    pub(crate) position: usize,
    /// Whether it is written as `Check`, and so must answer at once.
    pub(crate) is_check: bool,
    /// The sets that the options above it in its tree choose from, outermost first.
    pub(crate) sets: Vec<usize>,
}

impl ActionCall {
    /// The name that the game knows the action by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its index in [`Tree::leaves`], which tells it from the other leaves of its tree.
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
    /// The path of each named branch, such as `danger/flee`. The first is the root's, and is empty.
    pub(crate) branches: Vec<String>,
    /// How many of its rows keep a count or a timer.
    pub(super) slots: usize,
    /// The set that each of the brain's inputs describes. It is empty unless an option has `for_each`.
    pub(super) input_sets: Vec<Option<usize>>,
    /// A hash of its structure. Two versions of a tree with the same shape can go on from each other's state.
    pub(crate) shape: u64,
}

/// One node of a compiled tree.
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
    /// The index of the named branch that it is in.
    pub branch: usize,
    /// Whether its file has `like_btcpp: 3`.
    pub(super) is_like_version_3: bool,
    /// Whether its parent passes over it once each `FirstTimeOnly` in it has run.
    pub can_be_skipped: bool,
}

impl TreeRow {
    /// The kind of node that it is written as. An option is not a node, and has none.
    pub fn node_kind(&self) -> Option<TreeNodeKind> {
        let is_option = matches!(self.kind, RowKind::Option(_));
        if is_option { None } else { TreeNodeKind::of(&self.written[0]) }
    }

    pub fn description(&self) -> Description {
        self.node_kind().map_or(OPTION, TreeNodeKind::description)
    }
}

/// What a row does, with the values that it needs for that.
#[derive(Clone, Debug)]
pub(crate) enum RowKind {
    Sequence,
    Selector,
    ReactiveSequence,
    ReactiveSelector,
    MemorySequence,
    AsyncSequence,
    AsyncSelector,
    Parallel {
        successes: usize,
        failures: usize,
    },
    ParallelAll {
        failures: usize,
    },
    RandomSelector,
    RandomSequence,
    /// The weight of its child in the draw of a `RandomSelector` or a `RandomSequence`.
    Weighted(f32),
    Chance(f32),
    RunOnce,
    FirstTimeOnly,
    RandomWait(RangeInclusive<Duration>),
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
    /// The number of times, or `None` to repeat for ever.
    Repeat(Option<u64>),
    Retry(Option<u64>),
    Timeout(Duration),
    Cooldown(Duration),
    Wait(Duration),
    Condition(Condition),
    /// The action's index among the tree's leaves.
    Action(usize),
    Succeed,
    Fail,
}

/// The conditions under which a child may start, and may go on running.
#[derive(Clone, Debug)]
pub(crate) struct Gate {
    pub when: Option<Condition>,
    pub keep: Option<Condition>,
}

impl Gate {
    pub fn condition(&self, is_running: bool) -> Option<&Condition> {
        active_condition(self.when.as_ref(), self.keep.as_ref(), is_running)
    }

    fn conditions(&self) -> Vec<&Condition> {
        self.when.iter().chain(&self.keep).collect()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct UtilityOption {
    pub gate: Gate,
    pub score: Score,
    pub modifier: f32,
    pub retry: Duration,
    /// The index of the set of targets that it chooses from.
    pub for_each: Option<usize>,
}

impl RowKind {
    /// The row's score, if it is an option.
    pub fn score(&self) -> Option<&Score> {
        let Self::Option(option) = self else { return None };
        Some(&option.score)
    }

    /// Its weight in a random parent's draw.
    pub fn draw_weight(&self) -> f32 {
        if let Self::Weighted(weight) = self { *weight } else { 1.0 }
    }

    pub fn conditions(&self) -> Vec<&Condition> {
        use RowKind::*;

        match self {
            Condition(condition) => vec![condition],
            Option(option) => option.gate.conditions(),
            Guard(gate) => gate.conditions(),
            Sequence
            | Selector
            | ReactiveSequence
            | ReactiveSelector
            | MemorySequence
            | Parallel { .. }
            | If
            | While
            | Utility { .. }
            | Invert
            | ForceSuccess
            | ForceFailure
            | UntilFailure
            | Repeat(_)
            | Retry(_)
            | Timeout(_)
            | Cooldown(_)
            | Wait(_)
            | Action(_)
            | Succeed
            | ParallelAll { .. }
            | RandomSelector
            | RandomSequence
            | Weighted(_)
            | Chance(_)
            | RunOnce
            | FirstTimeOnly
            | AsyncSequence
            | AsyncSelector
            | RandomWait(_)
            | Fail => Vec::new(),
        }
    }

    /// Whether the row does nothing of its own while its child, or its action, is running.
    pub(super) fn only_waits_for_child(&self) -> bool {
        use RowKind::*;

        match self {
            Sequence | Selector | MemorySequence | If | Invert | ForceSuccess | ForceFailure
            | UntilFailure | Repeat(_) | Retry(_) | RandomSelector | RandomSequence | Weighted(_)
            | Chance(_) | RunOnce | FirstTimeOnly | AsyncSequence | AsyncSelector | Action(_) => true,
            ReactiveSequence
            | ReactiveSelector
            | Parallel { .. }
            | While
            | Utility { .. }
            | Option(_)
            | Guard(_)
            | Timeout(_)
            | Cooldown(_)
            | Wait(_)
            | RandomWait(_)
            | ParallelAll { .. }
            | Condition(_)
            | Succeed
            | Fail => false,
        }
    }

    /// Whether a parent passes over the row when the row would pass over all its children.
    pub(super) fn is_skipped_with_its_children(&self) -> bool {
        use RowKind::*;

        matches!(
            self,
            Sequence
                | Selector
                | ReactiveSequence
                | ReactiveSelector
                | MemorySequence
                | AsyncSequence
                | AsyncSelector
                | Parallel { .. }
                | ParallelAll { .. }
                | Invert
                | ForceSuccess
                | ForceFailure
                | Repeat(_)
                | Retry(_)
                | Timeout(_)
        )
    }

    /// Whether the row keeps a count or a timer in each bot's state.
    pub(super) fn needs_a_slot(&self) -> bool {
        use RowKind::*;

        match self {
            MemorySequence | Option(_) | Repeat(_) | Retry(_) | Timeout(_) | Cooldown(_) | Wait(_)
            | RandomWait(_) | RunOnce | FirstTimeOnly => true,
            Sequence
            | AsyncSequence
            | AsyncSelector
            | Selector
            | ReactiveSequence
            | ReactiveSelector
            | Parallel { .. }
            | If
            | While
            | Utility { .. }
            | Guard(_)
            | Invert
            | ForceSuccess
            | ForceFailure
            | UntilFailure
            | ParallelAll { .. }
            | RandomSelector
            | RandomSequence
            | Weighted(_)
            | Chance(_)
            | Condition(_)
            | Action(_)
            | Succeed
            | Fail => false,
        }
    }

    /// The number that stands for this kind in a tree's shape. Saved games hold shapes, so a number never changes.
    fn stable_code(&self) -> u8 {
        match self {
            Self::Sequence => 0,
            Self::Selector => 1,
            Self::ReactiveSequence => 2,
            Self::ReactiveSelector => 3,
            Self::MemorySequence => 4,
            Self::Parallel { .. } => 5,
            Self::If => 6,
            Self::While => 7,
            Self::Utility { .. } => 8,
            Self::Option(option) if option.for_each.is_some() => 31,
            Self::Option(_) => 9,
            Self::Guard(_) => 10,
            Self::Invert => 11,
            Self::ForceSuccess => 12,
            Self::ForceFailure => 13,
            Self::UntilFailure => 14,
            Self::Repeat(_) => 15,
            Self::Retry(_) => 16,
            Self::Timeout(_) => 17,
            Self::Cooldown(_) => 18,
            Self::Wait(_) => 19,
            Self::Condition(_) => 20,
            Self::Action(_) => 21,
            Self::Succeed => 22,
            Self::Fail => 23,
            Self::ParallelAll { .. } => 24,
            Self::RandomSelector => 25,
            Self::RandomSequence => 26,
            Self::Weighted(_) => 27,
            Self::Chance(_) => 28,
            Self::RunOnce => 29,
            Self::RandomWait(_) => 30,
            Self::AsyncSequence => 32,
            Self::AsyncSelector => 33,
            Self::FirstTimeOnly => 34,
        }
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

    /// Hashes the kind and the extent of each row, and the name of each action.
    pub(super) fn shape_hash(&self) -> u64 {
        // The shapes in saved games were hashed from exactly this text.
        let rows = self.rows.iter().map(|row| format!("Discriminant({}){}", row.kind.stable_code(), row.end));
        let actions = self.leaves.iter().map(|leaf| format!("{:?}", leaf.name));
        stable_hash(&rows.chain(actions).collect::<String>())
    }

    pub(crate) fn children(&self, row: usize) -> impl Iterator<Item = usize> + Clone {
        let end = self.rows[row].end;
        let inside = move |child: usize| (child < end).then_some(child);
        std::iter::successors(inside(row + 1), move |child| inside(self.rows[*child].end))
    }

    /// A row and all those below it.
    pub(crate) fn span(&self, row: usize) -> Range<usize> {
        row..self.rows[row].end
    }

    /// The inputs that its conditions and scores read, each once.
    pub(crate) fn inputs(&self) -> Vec<usize> {
        let mut inputs = BTreeSet::new();
        let mut add = |input: usize| _ = inputs.insert(input);
        for row in &self.rows {
            for condition in row.kind.conditions() {
                condition.for_each_input(&mut add);
            }
            if let Some(score) = row.kind.score() {
                score.for_each_input(&mut add);
            }
        }
        inputs.into_iter().collect()
    }

    pub(crate) fn parent(&self, row: usize) -> Option<usize> {
        (0..row).rfind(|above| self.rows[*above].end > row)
    }

    /// The actions in a row and below it.
    pub(crate) fn leaves_in(&self, row: usize) -> impl Iterator<Item = &ActionCall> {
        self.rows[self.span(row)].iter().filter_map(|row| {
            let RowKind::Action(leaf) = row.kind else { return None };
            Some(&self.leaves[leaf])
        })
    }
}
