//! The rows of a brain's table.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Transition;
use crate::{
    file::Value,
    hash::stable_hash,
    score::{Condition, Score},
    tree::{ActionCall, Tree},
};

/// A hash of a node's path. Run state holds these, and so outlives edits that renumber nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct NodeKey(pub u64);

impl NodeKey {
    pub fn of(path: &str) -> Self {
        Self(stable_hash(path))
    }
}

/// Something that a bot could do, and how it is scored.
#[derive(Clone, Debug)]
pub struct Node {
    pub(crate) path: String,
    pub(crate) key: NodeKey,
    pub(crate) index: usize,
    /// The position after the last node in its scope, at any depth.
    pub(crate) end: usize,
    pub(crate) parent: Option<usize>,
    pub(crate) about: String,
    pub(crate) score: Score,
    pub(crate) modifier: f32,
    pub(crate) active: bool,
    /// Fitting and tuning leave it, and all below it, as it is.
    pub(crate) locked: bool,
    pub(crate) when: Option<Condition>,
    pub(crate) keep: Option<Condition>,
    pub(crate) rank: i64,
    pub(crate) cooldown: Duration,
    pub(crate) retry: Duration,
    pub(crate) commit: Commit,
    /// A position among the brain's sets of targets.
    pub(crate) for_each: Option<usize>,
    pub(crate) then: Then,
    /// Only a machine follows them.
    pub(crate) next: Vec<Transition>,
    /// Its record, then each override of it, in the order in which they apply.
    pub(crate) written: Vec<Value>,
}

impl Node {
    /// Its id, after those of the nodes above it: `survive/heal`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The last part of its path.
    pub fn id(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// The name of its action, unless it leads to a scope or a tree.
    pub fn action(&self) -> Option<&str> {
        match &self.then {
            Then::Action(call) => Some(&call.name),
            _ => None,
        }
    }

    /// Its tree, if that is what it runs.
    pub fn tree(&self) -> Option<&Tree> {
        match &self.then {
            Then::Tree(tree) => Some(tree),
            _ => None,
        }
    }

    /// A field as its record and its overrides leave it.
    pub(crate) fn written_field(&self, name: &str) -> Option<&Value> {
        // A new `then` drops the parameters of the old one.
        let settles = |record: &&Value| {
            record.field(name).or(record.field("then").filter(|_| name == "with")).is_some()
        };
        self.written.iter().rfind(settles)?.field(name).filter(|value| !value.is_none())
    }

    /// Whether the node at a position is this one, or is below it.
    pub(crate) fn contains(&self, position: u32) -> bool {
        (self.index..self.end).contains(&(position as usize))
    }

    /// All that it asks: `when`, `keep` and those of its transitions.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.when.iter().chain(&self.keep).chain(self.next.iter().flat_map(|transition| &transition.when))
    }

    /// The condition that lets it start, or go on.
    pub(crate) fn gate(&self, running: bool) -> Option<&Condition> {
        self.keep.as_ref().filter(|_| running).or(self.when.as_ref())
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Then {
    Action(ActionCall),
    Tree(Box<Tree>),
    Scope(usize),
    /// The node of a tactic, which only scores.
    Join,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Commit {
    #[default]
    Never,
    For(Duration),
    UntilDone,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    pub nodes: Vec<usize>,
    /// Those that are active, the lowest rank first.
    pub by_rank: Vec<usize>,
    /// None of those has `for_each`, and it is no machine.
    pub is_plain: bool,
    pub pick: Pick,
    pub momentum: f32,
    pub threshold: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Pick {
    #[default]
    Best,
    Weighted {
        within: f32,
    },
    First,
    Machine,
}
