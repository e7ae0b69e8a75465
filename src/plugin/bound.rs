//! A brain whose names have been resolved to the game's inputs, actions and sets of targets.

pub(super) mod field;

use std::sync::Arc;

use self::field::ComponentField;
use super::{
    actions::{Action, parameters::Parameters},
    target::{ChosenTargets, GameSet},
};
use crate::{brain::Brain, spatial::Measure};

/// A brain in which every name has become a position.
pub(crate) struct BoundBrain {
    pub brain: Brain,
    /// Where each of the brain's inputs is read from.
    pub inputs: Vec<InputSource>,
    pub sets: Vec<GameSet>,
    /// What each of the brain's nodes runs.
    pub nodes: Vec<BoundNode>,
}

/// What a node runs.
pub(crate) struct BoundNode {
    /// Its action, or the actions of its tree's leaves.
    pub actions: Vec<BoundAction>,
    /// A hash of its tree's structure, if it has a tree.
    pub tree_shape: Option<u64>,
    /// What [`Bot::activity`](super::Bot::activity) gives, for each named branch of its tree.
    pub activities: Vec<String>,
    /// The sets that it and the nodes above it choose from, with no targets.
    pub targets: ChosenTargets,
    /// The inputs with `of` that its tree reads.
    pub tree_target_inputs: Vec<usize>,
}

impl BoundNode {
    /// Whether what is running under this version of a node can go on under an edited one.
    pub fn can_continue_as(&self, edited: &Self) -> bool {
        let position = |bound: &BoundAction| bound.position;
        self.tree_shape == edited.tree_shape
            && self.actions.iter().map(position).eq(edited.actions.iter().map(position))
    }
}

/// Where an input's values come from.
pub(crate) enum InputSource {
    /// The game's input at this position.
    Registered(usize),
    /// A reflected field of a component.
    Field(Box<ComponentField>),
    /// The bot's place in the tactic whose name has this hash.
    Tactic(u64),
    /// The freshness of the bot's message on this topic.
    Message(String),
    Fact {
        name: String,
        default: Option<f32>,
    },
    /// It is computed from the bot's state, once the other inputs have been read.
    Clock,
    Measure(Box<Measure>),
}

/// One of the game's actions, with the parameters that a node or a leaf gives it.
pub(crate) struct BoundAction {
    pub action: Arc<dyn Action>,
    /// Its position among the game's actions.
    pub position: u32,
    pub parameters: Parameters,
    /// For a leaf below an option with `for_each`: all the sets that it has a target from, with no targets.
    pub targets: ChosenTargets,
}
