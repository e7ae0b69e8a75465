//! What is sure to keep a node from winning, while each input stays between two values.
//!
//! Finding nothing proves nothing. Finding something is a proof, so each rule here errs toward nothing.

use std::cell::Cell;

use crate::{
    brain::{Brain, Node, Pick},
    controller::rules::pick::momentum_against_siblings,
    score::{Bounds, Score, clears_threshold},
};

/// What is known of a node besides its inputs. `None` is either.
#[derive(Clone, Copy)]
pub(crate) struct NodeFacts {
    pub is_on: bool,
    pub is_running: Option<bool>,
    pub is_committed: Option<bool>,
    /// It may be resting, have no target, or read a NaN.
    pub may_drop_out: bool,
    /// The bot's own.
    pub modifier: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Obstacle {
    Off,
    Condition,
    Threshold,
    Rival(usize),
}

pub(crate) struct WinBounds<'a> {
    brain: &'a Brain,
    pub node_facts: Vec<NodeFacts>,
    /// What working out each node's bounds takes, and how much has been taken in all.
    costs: Vec<usize>,
    pub work: Cell<usize>,
}

impl<'a> WinBounds<'a> {
    pub fn new(brain: &'a Brain, facts: impl Fn(&Node) -> NodeFacts) -> Self {
        let cost = |leaf: &Score| match leaf {
            Score::Curve(term) => 2 + term.source.curve.keys().map_or(0, <[_]>::len) / 16,
            _ => 1,
        };
        let costs =
            brain.nodes().iter().map(|node| node.score.leaves().into_iter().map(cost).sum()).collect();
        Self { brain, node_facts: brain.nodes().iter().map(facts).collect(), costs, work: Cell::new(0) }
    }

    /// The node, this or one above it, that cannot win its scope, and why.
    pub fn obstacle(&self, node: &Node, inputs: &[Bounds]) -> Option<(usize, Obstacle)> {
        self.brain.lineage(node).find_map(|node| {
            let obstacle = self.own_obstacle(node, inputs).or_else(|| self.sure_rival(node, inputs))?;
            Some((node.index, obstacle))
        })
    }

    pub fn own_obstacle(&self, node: &Node, inputs: &[Bounds]) -> Option<Obstacle> {
        let facts = self.node_facts[node.index];
        if !facts.is_on {
            Some(Obstacle::Off)
        } else if self.gate(node, inputs) == Some(false) {
            Some(Obstacle::Condition)
        } else {
            let is_too_low =
                !clears_threshold(self.value(node, inputs).high, self.brain.scope_of(node).threshold);
            (is_too_low && facts.is_committed == Some(false)).then_some(Obstacle::Threshold)
        }
    }

    pub fn value(&self, node: &Node, inputs: &[Bounds]) -> Bounds {
        self.work.set(self.work.get() + self.costs[node.index]);
        node.score.bounds(inputs).plus(node.modifier).plus(self.node_facts[node.index].modifier)
    }

    fn gate(&self, node: &Node, inputs: &[Bounds]) -> Option<bool> {
        let answer =
            |running: bool| node.gate(running).map_or(Some(true), |gate| gate.constant_answer(inputs));
        match self.node_facts[node.index].is_running {
            Some(running) => answer(running),
            None => answer(false).filter(|starting| answer(true) == Some(*starting)),
        }
    }

    fn sure_rival(&self, node: &Node, inputs: &[Bounds]) -> Option<Obstacle> {
        let own = self.value(node, inputs);
        let mut rivals =
            self.brain.nodes_in(self.brain.scope_of(node)).filter(|rival| rival.index != node.index);
        rivals
            .find(|rival| self.stands(rival, inputs) && self.beats(rival, node, own, inputs))
            .map(|rival| Obstacle::Rival(rival.index))
    }

    /// Whether, its value aside, it is sure to be eligible and to lead to an action.
    fn stands(&self, node: &Node, inputs: &[Bounds]) -> bool {
        self.work.set(self.work.get() + 1);
        let facts = self.node_facts[node.index];
        facts.is_on
            && !facts.may_drop_out
            && self.gate(node, inputs) == Some(true)
            && self.brain.child_scope(node).is_none_or(|scope| {
                let is_enough =
                    |inner: &Node| clears_threshold(self.value(inner, inputs).low, scope.threshold);
                // A machine may be waiting in another state.
                scope.pick != Pick::Machine
                    && self.brain.nodes_in(scope).any(|inner| is_enough(inner) && self.stands(inner, inputs))
            })
    }

    /// Whether `rival`, which stands, is picked first whenever `node` is eligible.
    fn beats(&self, rival: &Node, node: &Node, own: Bounds, inputs: &[Bounds]) -> bool {
        let scope = self.brain.scope_of(node);
        let theirs = self.value(rival, inputs);
        let ours = self.node_facts[node.index];
        let others = self.node_facts[rival.index];
        let is_free = ours.is_committed == Some(false);
        let is_earlier = rival.index < node.index;
        // Bounds cannot tell two copies of one score apart, however finely they are cut.
        let is_a_copy = (rival.modifier >= node.modifier && others.modifier >= ours.modifier)
            && rival.score.is_same_as(&node.score);
        let is_no_lower = is_a_copy || theirs.low >= own.high && theirs.low.is_finite();
        let is_eligible = clears_threshold(theirs.low, scope.threshold)
            || is_free && is_no_lower
            || others.is_committed == Some(true) && theirs.low.is_finite();
        if !is_eligible || rival.rank != node.rank || !is_free {
            return is_eligible && rival.rank > node.rank;
        }
        let lead = |is_running: bool| momentum_against_siblings(scope, is_running);
        match scope.pick {
            _ if others.is_committed == Some(true) => true,
            Pick::Machine => false,
            Pick::First => is_earlier,
            Pick::Weighted { within } => own.high < theirs.low - within,
            Pick::Best => {
                let wins_ties =
                    ours.is_running == Some(false) && (is_earlier || others.is_running == Some(true));
                wins_ties && is_no_lower
                    || theirs.low + lead(others.is_running == Some(true))
                        > own.high + lead(ours.is_running != Some(false))
            }
        }
    }
}
