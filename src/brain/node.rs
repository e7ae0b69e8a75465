//! The rows of a brain's table.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{
    file::Place,
    score::{Condition, Score},
    tree::{ActionCall, Tree},
};

/// A hash of a node's path. Run state holds these, and so outlives edits that renumber nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct NodeKey(pub u64);

impl NodeKey {
    /// FNV-1a, which unlike the standard hasher is the same in every build, as saved state needs.
    pub fn of(path: &str) -> Self {
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Self(path.bytes().fold(0xcbf2_9ce4_8422_2325, step))
    }
}

/// Something that a bot could do, and how it is scored.
#[derive(Clone, Debug)]
pub struct Node {
    pub(crate) path: String,
    pub(crate) key: NodeKey,
    pub(crate) index: usize,
    pub(crate) parent: Option<usize>,
    pub(crate) about: String,
    pub(crate) score: Score,
    pub(crate) modifier: f32,
    pub(crate) active: bool,
    pub(crate) when: Option<Condition>,
    pub(crate) keep: Option<Condition>,
    pub(crate) rank: i64,
    pub(crate) cooldown: Duration,
    pub(crate) retry: Duration,
    pub(crate) commit: Commit,
    /// A position among the brain's sets of targets.
    pub(crate) for_each: Option<usize>,
    pub(crate) then: Then,
    /// Its record, then each override of it, in the order in which they apply.
    pub(crate) written: Vec<Place>,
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
}
