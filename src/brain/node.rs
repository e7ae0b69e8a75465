//! The rows of a brain's table.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{PickKind, Transition, WITHIN};
use crate::{
    file::{Family, Value},
    hash::stable_hash,
    score::{Ceiling, Condition, Score, active_condition},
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

/// Identifies a layer by the key of its top node. The first layer has no such node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LayerId(pub Option<NodeKey>);

impl LayerId {
    pub const FIRST: Self = Self(None);
}

/// A part of a brain that is decided by itself, and runs beside the others.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layer {
    pub id: LayerId,
    /// The index of the scope that its decision starts in.
    pub scope: usize,
}

/// Something that a bot could do, and how it is scored.
#[derive(Clone, Debug)]
pub struct Node {
    pub(crate) path: String,
    pub(crate) key: NodeKey,
    pub(crate) index: usize,
    /// The index after the last node in its scope, at any depth.
    pub(crate) end: usize,
    pub(crate) parent: Option<usize>,
    /// The index of the scope that it competes in.
    pub(crate) scope: usize,
    pub(crate) layer: LayerId,
    pub(crate) about: String,
    pub(crate) score: Score,
    pub(crate) modifier: f32,
    pub(crate) active: bool,
    /// Whether fitting and tuning must leave it, and all below it, as it is.
    pub(crate) locked: bool,
    pub(crate) when: Option<Condition>,
    pub(crate) keep: Option<Condition>,
    pub(crate) rank: i64,
    /// The place of its rank among those of its scope's active nodes. The lowest is 1.
    pub(crate) rank_order: u32,
    pub(crate) cooldown: Duration,
    /// Whether the cooldown applies only to the target that the node ran on.
    pub(crate) cooldown_per_target: bool,
    pub(crate) retry: Duration,
    pub(crate) commit: Commit,
    /// Whether a clock times it, so that each bot must remember when it started or stopped.
    pub(crate) is_timed: bool,
    /// The index of the set of targets that it chooses from.
    pub(crate) for_each: Option<usize>,
    /// The best that it can do on any of them, if it has `for_each`.
    pub(crate) ceiling: Option<Box<Ceiling>>,
    pub(crate) then: Then,
    /// Its transitions, which only a state machine follows.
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

    /// Whether it has `layer: true`, and so runs beside the brain's other nodes.
    pub fn is_layer(&self) -> bool {
        self.layer == LayerId(Some(self.key))
    }

    /// The name of its action, unless it leads to a scope or a tree.
    pub fn action(&self) -> Option<&str> {
        match &self.then {
            Then::Action(call) => Some(&call.name),
            Then::Tree(_) | Then::Scope(_) | Then::Join => None,
        }
    }

    /// Its tree, if that is what it runs.
    pub fn tree(&self) -> Option<&Tree> {
        match &self.then {
            Then::Tree(tree) => Some(tree),
            Then::Action(_) | Then::Scope(_) | Then::Join => None,
        }
    }

    /// Its action, or the actions at the leaves of its tree.
    pub(crate) fn calls(&self) -> &[ActionCall] {
        match &self.then {
            Then::Action(call) => std::slice::from_ref(call),
            Then::Tree(tree) => tree.leaves(),
            Then::Scope(_) | Then::Join => &[],
        }
    }

    /// The name of its action, or of the action at one leaf of its tree.
    pub(crate) fn action_name(&self, leaf: usize) -> Option<&str> {
        Some(&self.calls().get(leaf)?.name)
    }

    /// The value of a field once the node's overrides have been applied.
    pub(crate) fn written_field(&self, name: &str) -> Option<&Value> {
        // A new `then` drops the parameters of the old one.
        let decides_field = |record: &&Value| {
            record.field(name).is_some() || (name == "with" && record.field("then").is_some())
        };
        let record = self.written.iter().rfind(decides_field)?;
        record.field(name).filter(|value| !value.is_none())
    }

    /// Whether the node with an index is this one, or is below it.
    pub(crate) fn contains(&self, index: u32) -> bool {
        (self.index..self.end).contains(&(index as usize))
    }

    /// All its conditions: `when`, `keep` and those of its transitions.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let of_transitions = self.next.iter().flat_map(|transition| &transition.when);
        self.when.iter().chain(&self.keep).chain(of_transitions)
    }

    /// Its own score, and those of its tree's options.
    pub(crate) fn scores(&self) -> impl Iterator<Item = &Score> {
        let rows = self.tree().into_iter().flat_map(|tree| &tree.rows);
        [&self.score].into_iter().chain(rows.filter_map(|row| row.kind.score()))
    }

    /// The condition that lets it start, or go on.
    pub(crate) fn gate(&self, is_running: bool) -> Option<&Condition> {
        active_condition(self.when.as_ref(), self.keep.as_ref(), is_running)
    }
}

/// What happens when a node wins.
#[derive(Clone, Debug)]
pub(crate) enum Then {
    Action(ActionCall),
    Tree(Box<Tree>),
    /// The index of the scope that is decided next.
    Scope(usize),
    /// The bot joins a tactic. A tactic's one node only scores, and runs nothing.
    Join,
}

/// How long a running node is kept against its rivals.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Commit {
    #[default]
    Never,
    For(Duration),
    UntilDone,
}

/// A list of nodes, of which one wins.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    pub nodes: Vec<usize>,
    /// The nodes that are active, the lowest rank first.
    pub by_rank: Vec<usize>,
    /// Whether any active node has `for_each`.
    pub has_targets: bool,
    pub pick: Pick,
    pub momentum: f32,
    pub threshold: f32,
    /// The name by which options come into it.
    pub slot: Option<String>,
}

/// How a scope chooses its winner.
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

impl Pick {
    pub fn kind(self) -> PickKind {
        match self {
            Self::Best => PickKind::Best,
            Self::Weighted { .. } => PickKind::Weighted,
            Self::First => PickKind::First,
            Self::Machine => PickKind::Machine,
        }
    }

    /// Whether it compares values, so that each node needs a `score`.
    pub(super) fn needs_scores(self) -> bool {
        match self {
            Self::Best | Self::Weighted { .. } => true,
            Self::First | Self::Machine => false,
        }
    }

    /// The pick as a file writes it.
    pub fn to_text(self) -> String {
        let name = self.kind().name();
        match self {
            Self::Weighted { within } => format!("{name}({}: {within})", WITHIN.name),
            Self::Best | Self::First | Self::Machine => name.to_owned(),
        }
    }
}
