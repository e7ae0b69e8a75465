//! An example as the comparisons of values that would make it hold.
//!
//! Conditions decide which nodes take part. Fitting never changes a condition, so this is worked out once.

use super::{
    Example,
    example::{NOW, path_to},
};
use crate::{
    brain::{Brain, Node, Pick, Scope},
    controller::{
        Contestant, Exclusion, Explanation, Inputs, RunState, Verdict, explain, is_switched_on,
        momentum_against_siblings,
    },
};

/// One side of a comparison: a node on one candidate, or a scope's threshold.
#[derive(Clone, Debug)]
pub(super) struct ContestEntry {
    /// The node's index, or `None` for a threshold.
    pub node: Option<usize>,
    /// The value of every input, as the node reads it.
    pub inputs: Vec<f32>,
    /// The bot's own modifier for the node, or the threshold itself.
    pub offset: f32,
    /// A bonus that counts against other nodes, but not against the threshold.
    pub momentum: f32,
}

impl ContestEntry {
    fn threshold(scope: &Scope) -> Self {
        Self { node: None, inputs: Vec::new(), offset: scope.threshold, momentum: 0.0 }
    }

    pub fn is_threshold(&self) -> bool {
        self.node.is_none()
    }

    fn score(&self, node: &Node) -> f32 {
        node.score.value(&|input| self.inputs[input])
    }
}

/// A requirement that the best of `wanted` is above each of `rivals`.
#[derive(Clone, Debug)]
pub(super) struct Contest {
    pub wanted: Vec<ContestEntry>,
    pub rivals: Vec<ContestEntry>,
}

/// A node on one candidate, with what the scope below it inherits if it is chosen.
#[derive(Clone)]
struct NodeOption<'a> {
    node: &'a Node,
    entry: ContestEntry,
    target: Option<u64>,
    is_running: bool,
}

/// Walks from the root down to the expected node, and keeps what has been chosen on the way.
struct ContestBuilder<'a> {
    brain: &'a Brain,
    inputs: Inputs,
    state: RunState,
    /// The value of every input, for the candidates that have been chosen so far.
    input_values: Vec<f32>,
    target: Option<u64>,
    /// Whether every node that has been chosen so far was already running.
    is_running: bool,
}

/// The contests that an example must win. The error says why no change to a curve could make it hold.
pub(super) fn contests_for(brain: &Brain, example: &Example) -> Result<Vec<Contest>, String> {
    let inputs = example.inputs_for(brain);
    let input_values = inputs.as_seen_by(0, None).collect();
    let state = example.state(brain);
    let mut builder = ContestBuilder { brain, inputs, state, input_values, target: None, is_running: true };
    let Some(path) = &example.expect else { return Ok(vec![builder.idle_contest()]) };

    let expected = brain.node(path).ok_or_else(|| format!("there is no node {path}"))?;
    let mut contests = Vec::new();
    for node in path_to(brain, expected) {
        contests.extend(builder.contests_to_win(node)?);
    }

    // A node with a scope wins only if something in that scope is eligible.
    let mut node = expected;
    while let Some(scope) = brain.child_scope(node) {
        let child = builder.likeliest_in(scope).ok_or_else(|| {
            format!("all in the scope of {} are ruled out here, whatever they score", node.path())
        })?;
        builder.choose(&child);
        node = child.node;
        contests.push(Contest { wanted: vec![child.entry], rivals: vec![ContestEntry::threshold(scope)] });
    }
    Ok(contests)
}

impl<'a> ContestBuilder<'a> {
    fn explain(&self) -> Explanation {
        explain(&self.inputs, 0, &self.state, NOW)
    }

    fn choose(&mut self, option: &NodeOption) {
        self.input_values.clone_from(&option.entry.inputs);
        self.target = option.target;
        self.is_running = option.is_running;
    }

    /// A bot is idle if the root's threshold is above every node.
    fn idle_contest(&self) -> Contest {
        let root = &self.brain.0.scopes[0];
        let current = self.explain();
        let rivals = self.brain.nodes_in(root).flat_map(|node| self.rival_entries(node, &current)).collect();
        Contest { wanted: vec![ContestEntry::threshold(root)], rivals }
    }

    /// An option for each candidate on which nothing but the threshold could rule the node out.
    fn options(&self, node: &'a Node) -> Vec<NodeOption<'a>> {
        let Some(set) = node.for_each else {
            return Vec::from_iter(self.option(node, self.input_values.clone(), self.target));
        };
        let mut options = Vec::new();
        for row in self.inputs.rows(0, set) {
            let mut values = self.input_values.clone();
            for (index, input) in self.brain.inputs().iter().enumerate() {
                if input.set == Some(set) {
                    values[index] = self.inputs.values(index)[row];
                }
            }
            options.extend(self.option(node, values, Some(self.inputs.key(set, row))));
        }
        options
    }

    fn option(&self, node: &'a Node, inputs: Vec<f32>, target: Option<u64>) -> Option<NodeOption<'a>> {
        let scope = self.brain.scope_of(node);
        let is_running = self.is_running && self.state.running_on(node) == Some(target);
        let read = |input: usize| inputs[input];
        let contestant =
            Contestant { scope, node, target, state: &self.state, now: NOW, is_committed: false };
        let truth = || node.gate(is_running).map_or(1.0, |gate| gate.truth(&read));
        let eligibility = contestant.eligibility(truth, || node.score.value(&read));
        if !matches!(eligibility, Ok(_) | Err(Exclusion::BelowThreshold { .. })) {
            return None;
        }

        let entry = ContestEntry {
            node: Some(node.index),
            inputs,
            offset: self.state.personality().modifier_of(node.key),
            momentum: momentum_against_siblings(scope, is_running),
        };
        Some(NodeOption { node, entry, target, is_running })
    }

    /// A rival with nothing eligible in its scope has no entries, since it loses however high it scores.
    fn rival_entries(&self, rival: &'a Node, current: &Explanation) -> Vec<ContestEntry> {
        if current.verdict(rival) == Verdict::EmptyScope {
            return Vec::new();
        }
        self.options(rival).into_iter().map(|option| option.entry).collect()
    }

    /// The rule by which a scope picks now. A machine that is in no state yet starts at its first eligible state.
    fn current_pick(&self, scope: &'a Scope) -> Pick {
        let has_state = self.brain.nodes_in(scope).any(|state| self.state.is_in_state(state));
        if scope.pick == Pick::Machine && !has_state { Pick::First } else { scope.pick }
    }

    /// The contests that make a node win in its scope. Its best option is then chosen.
    fn contests_to_win(&mut self, node: &'a Node) -> Result<Vec<Contest>, String> {
        let scope = self.brain.scope_of(node);
        let current = self.explain();
        let options = self.options(node);
        let strength = |option: &NodeOption| option.entry.score(node) + option.entry.momentum;
        let Some(best) = options.iter().max_by(|a, b| strength(a).total_cmp(&strength(b))) else {
            return Err(format!(
                "{} is ruled out here, whatever it scores: {}",
                node.path(),
                self.obstacle(node)
            ));
        };
        let pick = self.current_pick(scope);
        if pick == Pick::Machine && current.verdict(node) == Verdict::Lost {
            return Err(format!("{} is a state, which only a transition leads to", node.path()));
        }

        // The node must outscore some rivals. Others win whenever they are eligible, so they must stay below the threshold.
        let mut to_outscore = Vec::new();
        let mut to_rule_out = Vec::new();
        for rival in self.brain.nodes_in(scope) {
            if rival.index == node.index || rival.rank < node.rank {
                continue;
            }
            let entries = self.rival_entries(rival, &current);
            if rival.rank > node.rank {
                to_rule_out.extend(entries);
                continue;
            }
            match pick {
                Pick::Best => to_outscore.extend(entries),
                // Only a lead of the whole band makes a draw certain.
                Pick::Weighted { within } => {
                    to_outscore
                        .extend(entries.into_iter().map(|entry| ContestEntry { momentum: within, ..entry }));
                }
                Pick::First if rival.index < node.index => to_rule_out.extend(entries),
                Pick::First | Pick::Machine => {}
            }
        }
        to_outscore.push(ContestEntry::threshold(scope));

        self.choose(best);
        // A scope below the node is decided on one candidate, so that one must be the best.
        let wanted = if self.brain.child_scope(node).is_some() {
            vec![best.entry.clone()]
        } else {
            options.into_iter().map(|option| option.entry).collect()
        };
        let mut contests = vec![Contest { wanted, rivals: to_outscore }];
        if !to_rule_out.is_empty() {
            contests.push(Contest { wanted: vec![ContestEntry::threshold(scope)], rivals: to_rule_out });
        }
        Ok(contests)
    }

    /// The option in a scope that is easiest to make eligible: a node with no scope of its own, and then the highest value.
    fn likeliest_in(&self, scope: &'a Scope) -> Option<NodeOption<'a>> {
        let rank = |option: &NodeOption| {
            let is_leaf = self.brain.child_scope(option.node).is_none();
            let value = option.entry.score(option.node) + option.node.modifier + option.entry.offset;
            (is_leaf, value)
        };
        let options = self.brain.nodes_in(scope).flat_map(|node| self.options(node));
        options.reduce(|best, next| if rank(&next) > rank(&best) { next } else { best })
    }

    /// Says why a node has no options.
    fn obstacle(&self, node: &Node) -> String {
        if !is_switched_on(node, &self.state) {
            return "it is switched off".to_owned();
        }
        if node.for_each.is_some_and(|set| self.inputs.rows(0, set).is_empty()) {
            return "it has no targets".to_owned();
        }
        let name = |input: usize| self.brain.inputs()[input].name().to_owned();
        match node.gate(self.is_running && self.state.running_on(node).is_some()) {
            Some(gate) => format!("it can win only when {}", gate.describe(&name)),
            None => "an input that it reads has no value".to_owned(),
        }
    }
}
