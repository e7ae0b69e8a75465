//! The states that a bot's state machines are in.

use serde::{Deserialize, Serialize};

use super::{Choice, Outcome};
use crate::brain::{Brain, Node, NodeKey, Pick};

/// The states that a bot's machines are in. Unlike running nodes, they outlast an action's end, and idleness.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Machines {
    pub states: Vec<State>,
    /// How the last action ended, until another starts.
    pub ending: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct State {
    pub node: NodeKey,
    /// The target that was passed down to its scope. On another, the machine starts over.
    pub given: Option<u64>,
    pub target: Option<u64>,
}

impl Machines {
    pub fn follow(&mut self, brain: &Brain, won: &[Choice]) {
        if won.is_empty() {
            return;
        }
        self.ending = None;
        self.states.clear();
        let mut given = None;
        for choice in won {
            let node = &brain.nodes()[choice.node];
            if brain.scope_of(node).pick == Pick::Machine {
                self.states.push(State { node: node.key, given, target: choice.target });
            }
            given = choice.target;
        }
    }

    pub fn note_end(&mut self, outcome: Outcome) {
        self.ending = (!self.states.is_empty()).then_some(outcome);
    }

    pub fn targets_mut(&mut self) -> impl Iterator<Item = &mut u64> {
        self.states.iter_mut().flat_map(|state| state.given.iter_mut().chain(&mut state.target))
    }

    pub fn is_in(&self, node: &Node) -> bool {
        self.states.iter().any(|state| state.node == node.key)
    }
}
