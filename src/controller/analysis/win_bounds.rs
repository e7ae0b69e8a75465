//! What is sure to keep a node from winning, while each input stays between two values.
//!
//! This is [the rules](crate::controller::rules) over intervals. An obstacle that it finds is a proof, and
//! finding none proves nothing, so each check here finds none when it is in doubt.

use std::cell::Cell;

use crate::{
    brain::{Brain, Node, Pick},
    controller::rules::pick::momentum_against_siblings,
    score::{Bounds, Score, clears_threshold},
};

/// What is known of a node besides its inputs. `None` means that either answer is possible.
#[derive(Clone, Copy)]
pub(crate) struct NodeFacts {
    pub is_on: bool,
    /// An order may make it win, whatever else is true.
    pub may_be_ordered: bool,
    pub is_running: Option<bool>,
    pub is_committed: Option<bool>,
    /// The node may be resting, have no target, or read a NaN.
    pub may_drop_out: bool,
    /// The modifier from the bot's personality.
    pub modifier: f32,
}

/// Why a node cannot win its scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Obstacle {
    Off,
    Condition,
    Threshold,
    /// The sibling at this index always beats it.
    Rival(usize),
}

/// A node that cannot win its scope, and so blocks itself and every node below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Blocker {
    pub node: usize,
    pub obstacle: Obstacle,
}

/// Finds obstacles in one brain, and counts the work that this takes.
pub(crate) struct WinBounds<'a> {
    brain: &'a Brain,
    /// What is known of each node.
    pub facts: Vec<NodeFacts>,
    /// The work that computing each node's bounds takes.
    costs: Vec<usize>,
    /// The work done so far, in units of about one score.
    pub work: Cell<usize>,
}

impl<'a> WinBounds<'a> {
    pub fn new(brain: &'a Brain, facts_of: impl Fn(&Node) -> NodeFacts) -> Self {
        let term_cost = |term: &Score| match term {
            Score::Curve(term) => 2 + term.source.curve.keys().map_or(0, <[_]>::len) / 16,
            Score::Constant(..) | Score::Combined(..) => 1,
        };
        let node_cost = |node: &Node| node.score.terms().into_iter().map(term_cost).sum();
        Self {
            brain,
            facts: brain.nodes().iter().map(facts_of).collect(),
            costs: brain.nodes().iter().map(node_cost).collect(),
            work: Cell::new(0),
        }
    }

    pub fn add_work(&self, amount: usize) {
        self.work.update(|work| work + amount);
    }

    /// The nearest of a node and those above it that cannot win its scope.
    pub fn blocker(&self, node: &Node, inputs: &[Bounds]) -> Option<Blocker> {
        self.brain.lineage(node).filter(|node| !self.facts[node.index].may_be_ordered).find_map(|node| {
            let obstacle = self.own_obstacle(node, inputs).or_else(|| self.unbeatable_rival(node, inputs))?;
            Some(Blocker { node: node.index, obstacle })
        })
    }

    /// What is sure to make a node ineligible, whatever its rivals do.
    pub fn own_obstacle(&self, node: &Node, inputs: &[Bounds]) -> Option<Obstacle> {
        let facts = self.facts[node.index];
        if !facts.is_on {
            return Some(Obstacle::Off);
        }
        if self.condition_holds(node, inputs) == Some(false) {
            return Some(Obstacle::Condition);
        }
        let may_clear = clears_threshold(self.value(node, inputs).high, self.brain.scope_of(node).threshold);
        (!may_clear && facts.is_committed == Some(false)).then_some(Obstacle::Threshold)
    }

    /// The bounds of a node's value.
    pub fn value(&self, node: &Node, inputs: &[Bounds]) -> Bounds {
        self.add_work(self.costs[node.index]);
        node.score.bounds(inputs).plus(node.modifier).plus(self.facts[node.index].modifier)
    }

    /// Whether a node's `when` or `keep` holds, if the answer is the same throughout the bounds.
    fn condition_holds(&self, node: &Node, inputs: &[Bounds]) -> Option<bool> {
        let answer =
            |is_running: bool| node.gate(is_running).map_or(Some(true), |gate| gate.constant_answer(inputs));
        match self.facts[node.index].is_running {
            Some(is_running) => answer(is_running),
            None => answer(false).filter(|when_starting| answer(true) == Some(*when_starting)),
        }
    }

    fn unbeatable_rival(&self, node: &Node, inputs: &[Bounds]) -> Option<Obstacle> {
        let node_value = self.value(node, inputs);
        let siblings = self.brain.nodes_in(self.brain.scope_of(node));
        siblings
            .filter(|rival| rival.index != node.index)
            .find(|rival| self.is_unbeatable(rival, node, node_value, inputs))
            .map(|rival| Obstacle::Rival(rival.index))
    }

    fn is_unbeatable(&self, rival: &Node, node: &Node, node_value: Bounds, inputs: &[Bounds]) -> bool {
        // A copy of the node's score loses its range only when the node's does.
        let keeps_range = !rival.score.may_lose_range(inputs) || rival.score.is_same_as(&node.score);
        keeps_range
            && self.is_always_available(rival, inputs)
            && self.always_beats(rival, node, node_value, inputs)
    }

    /// Whether a blocker that was found within other bounds is one within these too. It looks at no other rival.
    pub fn still_blocks(&self, blocker: Blocker, inputs: &[Bounds]) -> bool {
        let nodes = self.brain.nodes();
        let node = &nodes[blocker.node];
        match blocker.obstacle {
            Obstacle::Rival(rival) => {
                self.is_unbeatable(&nodes[rival], node, self.value(node, inputs), inputs)
            }
            Obstacle::Off | Obstacle::Condition | Obstacle::Threshold => {
                self.own_obstacle(node, inputs).is_some()
            }
        }
    }

    /// Whether a node is sure to be eligible and to lead to an action, provided that its own value is high
    /// enough.
    fn is_always_available(&self, node: &Node, inputs: &[Bounds]) -> bool {
        self.add_work(1);
        let facts = self.facts[node.index];
        if !facts.is_on || facts.may_drop_out || self.condition_holds(node, inputs) != Some(true) {
            return false;
        }
        let Some(scope) = self.brain.child_scope(node) else { return true };
        // A machine may be waiting in a state that is not eligible.
        if scope.pick == Pick::Machine {
            return false;
        }
        self.brain.nodes_in(scope).any(|inner| {
            clears_threshold(self.value(inner, inputs).low, scope.threshold)
                && !inner.score.may_lose_range(inputs)
                && self.is_always_available(inner, inputs)
        })
    }

    /// Whether `rival`, which is always available, is picked first whenever `node` is eligible.
    fn always_beats(&self, rival: &Node, node: &Node, node_value: Bounds, inputs: &[Bounds]) -> bool {
        let scope = self.brain.scope_of(node);
        let rival_value = self.value(rival, inputs);
        let node_facts = self.facts[node.index];
        let rival_facts = self.facts[rival.index];
        let node_is_uncommitted = node_facts.is_committed == Some(false);
        let rival_is_committed = rival_facts.is_committed == Some(true);

        // Bounds cannot tell two copies of one score apart, however finely they are cut.
        let rival_is_copy = rival.modifier >= node.modifier
            && rival_facts.modifier >= node_facts.modifier
            && rival.score.is_same_as(&node.score);
        let rival_is_no_lower =
            rival_is_copy || (rival_value.low >= node_value.high && rival_value.low.is_finite());
        let rival_is_eligible = clears_threshold(rival_value.low, scope.threshold)
            || (node_is_uncommitted && rival_is_no_lower)
            || (rival_is_committed && rival_value.low.is_finite());

        if !rival_is_eligible {
            return false;
        }
        if rival.rank != node.rank {
            return rival.rank > node.rank;
        }
        if !node_is_uncommitted {
            return false;
        }
        if rival_is_committed {
            return true;
        }

        let rival_is_earlier = rival.index < node.index;
        match scope.pick {
            Pick::Machine => false,
            Pick::First => rival_is_earlier,
            Pick::Weighted { within } => node_value.high < rival_value.low - within,
            Pick::Best => {
                let rival_is_running = rival_facts.is_running == Some(true);
                let node_may_be_running = node_facts.is_running != Some(false);
                let rival_wins_ties = !node_may_be_running && (rival_is_earlier || rival_is_running);
                let rival_at_worst = rival_value.low + momentum_against_siblings(scope, rival_is_running);
                let node_at_best = node_value.high + momentum_against_siblings(scope, node_may_be_running);
                (rival_wins_ties && rival_is_no_lower) || rival_at_worst > node_at_best
            }
        }
    }
}
