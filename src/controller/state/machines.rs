//! The states that a bot's state machines are in.

use serde::{Deserialize, Serialize};

use super::{Choice, Outcome};
use crate::brain::{Brain, Node, NodeKey, Pick};

/// The current state of each of a bot's machines. Unlike running nodes, these outlast an action's end, and
/// idleness.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Machines {
    pub states: Vec<MachineState>,
    /// How the last action ended. It is cleared when another starts.
    pub ending: Option<Outcome>,
}

/// The node that one machine is in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "State")]
pub(crate) struct MachineState {
    pub node: NodeKey,
    /// The target that was passed down to the machine's scope. On another target, the machine starts over.
    #[serde(rename = "given")]
    pub inherited_target: Option<u64>,
    pub target: Option<u64>,
}

impl Machines {
    /// Moves each machine on the winner's path to its winning node. An idle bot's machines stay where they
    /// are.
    pub fn follow(&mut self, brain: &Brain, won: &[Choice]) {
        if won.is_empty() {
            return;
        }
        self.ending = None;
        self.states.clear();

        let mut inherited_target = None;
        for choice in won {
            let node = &brain.nodes()[choice.node];
            if brain.scope_of(node).pick == Pick::Machine {
                self.states.push(MachineState { node: node.key, inherited_target, target: choice.target });
            }
            inherited_target = choice.target;
        }
    }

    /// Remembers how an action ended, for the transitions that have `after`.
    pub fn record_ending(&mut self, outcome: Outcome) {
        self.ending = (!self.states.is_empty()).then_some(outcome);
    }

    pub fn targets_mut(&mut self) -> impl Iterator<Item = &mut u64> {
        self.states.iter_mut().flat_map(|state| state.inherited_target.iter_mut().chain(&mut state.target))
    }

    pub fn is_in(&self, node: &Node) -> bool {
        self.states.iter().any(|state| state.node == node.key)
    }
}
