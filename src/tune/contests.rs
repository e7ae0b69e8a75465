//! An example as the comparisons of values that would make it hold.
//!
//! Who takes part is settled by conditions, which fitting leaves alone, and so is worked out once.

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

/// A node on one candidate; or, with no node, a scope's threshold.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub node: Option<usize>,
    /// Every input, as the node reads it.
    pub inputs: Vec<f32>,
    /// The bot's own modifier; or the threshold.
    pub offset: f32,
    /// Counts against rivals, but not against the threshold.
    pub momentum: f32,
}

/// The best of `wanted` must be above each of `rivals`.
#[derive(Clone, Debug)]
pub(super) struct Contest {
    pub wanted: Vec<Entry>,
    pub rivals: Vec<Entry>,
}

fn threshold(scope: &Scope) -> Entry {
    Entry { node: None, inputs: Vec::new(), offset: scope.threshold, momentum: 0.0 }
}

struct Stager<'a> {
    brain: &'a Brain,
    inputs: Inputs,
    state: RunState,
    /// With the candidates that have been chosen so far.
    seen: Vec<f32>,
    target: Option<u64>,
    is_running: bool,
}

/// Or else why no curve could make it hold.
pub(super) fn stage(brain: &Brain, example: &Example) -> Result<Vec<Contest>, String> {
    let inputs = example.inputs.extract(0, brain);
    let seen = inputs.as_seen_by(0, None).collect();
    let state = example.state(brain);
    let mut stager = Stager { brain, inputs, state, seen, target: None, is_running: true };
    let Some(path) = &example.expect else {
        let scope = &brain.0.scopes[0];
        let present = stager.explain();
        let rivals = brain.nodes_in(scope).flat_map(|node| stager.rival_entries(node, &present)).collect();
        return Ok(vec![Contest { wanted: vec![threshold(scope)], rivals }]);
    };
    let expected = brain.node(path).ok_or_else(|| format!("there is no node {path}"))?;
    let mut contests = Vec::new();
    for node in path_to(brain, expected) {
        contests.extend(stager.contests_of(node)?);
    }
    let mut node = expected;
    while let Some(scope) = brain.child_scope(node) {
        let (inner, contest) = stager.way_through(scope).ok_or_else(|| {
            format!("all in the scope of {} are ruled out here, whatever they score", node.path())
        })?;
        contests.push(contest);
        node = inner;
    }
    Ok(contests)
}

impl<'a> Stager<'a> {
    fn explain(&self) -> Explanation {
        explain(&self.inputs, 0, &self.state, NOW)
    }

    /// One for each candidate on which the node passes all but the threshold, with that one's key and whether it runs.
    fn entries(&self, node: &Node) -> Vec<(Entry, Option<u64>, bool)> {
        let modifier = self.state.personality().modifier_of(node.key);
        let scope = self.brain.scope_of(node);
        let rows: Vec<Option<(usize, usize)>> = match node.for_each {
            Some(set) => self.inputs.rows(0, set).map(|row| Some((set, row))).collect(),
            None => vec![None],
        };
        let entry = |candidate: Option<(usize, usize)>| {
            let mut inputs = self.seen.clone();
            for (position, input) in self.brain.inputs().iter().enumerate() {
                if let Some((_, row)) = candidate.filter(|(set, _)| input.set == Some(*set)) {
                    inputs[position] = self.inputs.values(position)[row];
                }
            }
            let target = candidate.map(|(set, row)| self.inputs.key(set, row)).or(self.target);
            let is_running = self.is_running && self.state.running_on(node) == Some(target);
            let read = |input: usize| inputs[input];
            let contestant =
                Contestant { scope, node, target, state: &self.state, now: NOW, is_committed: false };
            let truth = || node.gate(is_running).map_or(1.0, |gate| gate.truth(&read));
            let eligibility = contestant.eligibility(truth, || node.score.value(&read));
            let passes = matches!(eligibility, Ok(_) | Err(Exclusion::BelowThreshold { .. }));
            let momentum = momentum_against_siblings(scope, is_running);
            passes.then_some((
                Entry { node: Some(node.index), inputs, offset: modifier, momentum },
                target,
                is_running,
            ))
        };
        rows.into_iter().filter_map(entry).collect()
    }

    /// A rival with nothing eligible in its scope gives way, however high it scores.
    fn rival_entries(&self, rival: &Node, present: &Explanation) -> Vec<Entry> {
        let entries = self.entries(rival).into_iter().map(|(entry, ..)| entry);
        entries.filter(|_| present.verdict(rival) != Verdict::EmptyScope).collect()
    }

    fn contests_of(&mut self, node: &Node) -> Result<Vec<Contest>, String> {
        let scope = self.brain.scope_of(node);
        let present = self.explain();
        let own = self.entries(node);
        let value = |entry: &Entry| node.score.value(&|input| entry.inputs[input]) + entry.momentum;
        let Some((best, target, is_running)) =
            own.iter().max_by(|a, b| value(&a.0).total_cmp(&value(&b.0))).cloned()
        else {
            return Err(format!(
                "{} is ruled out here, whatever it scores: {}",
                node.path(),
                self.obstacle(node)
            ));
        };
        let has_a_state = self.brain.nodes_in(scope).any(|state| self.state.is_in_state(state));
        // A machine that is in no state yet starts at the first that is eligible.
        let pick = if scope.pick == Pick::Machine && !has_a_state { Pick::First } else { scope.pick };
        if pick == Pick::Machine && present.verdict(node) == Verdict::Lost {
            return Err(format!("{} is a state, which only a transition leads to", node.path()));
        }
        let mut equals = Vec::new();
        let mut betters = Vec::new();
        for rival in
            self.brain.nodes_in(scope).filter(|rival| rival.index != node.index && rival.rank >= node.rank)
        {
            let entries = self.rival_entries(rival, &present);
            match pick {
                _ if rival.rank > node.rank => betters.extend(entries),
                Pick::Best => equals.extend(entries),
                // Only a lead of the whole band makes a draw certain.
                Pick::Weighted { within } => {
                    equals.extend(entries.into_iter().map(|entry| Entry { momentum: within, ..entry }))
                }
                Pick::First if rival.index < node.index => betters.extend(entries),
                Pick::First | Pick::Machine => {}
            }
        }
        // What is below it is decided on one candidate, so that one must be the best.
        let wanted: Vec<Entry> = if self.brain.child_scope(node).is_some() {
            vec![best.clone()]
        } else {
            own.into_iter().map(|own| own.0).collect()
        };
        self.seen = best.inputs;
        self.target = target;
        self.is_running = is_running;
        equals.push(threshold(scope));
        let kept_down =
            (!betters.is_empty()).then(|| Contest { wanted: vec![threshold(scope)], rivals: betters });
        Ok([Contest { wanted, rivals: equals }].into_iter().chain(kept_down).collect())
    }

    /// A scope wins only if something in it is eligible. This is the likeliest, with what that takes.
    fn way_through(&mut self, scope: &'a Scope) -> Option<(&'a Node, Contest)> {
        let entries = self
            .brain
            .nodes_in(scope)
            .flat_map(|node| self.entries(node).into_iter().map(move |entry| (node, entry)));
        let promise = |node: &Node, entry: &Entry| {
            (
                self.brain.child_scope(node).is_none(),
                node.score.value(&|input| entry.inputs[input]) + node.modifier + entry.offset,
            )
        };
        let (node, (best, target, is_running)) =
            entries.reduce(|a, b| if promise(b.0, &b.1.0) > promise(a.0, &a.1.0) { b } else { a })?;
        self.seen = best.inputs.clone();
        self.target = target;
        self.is_running = is_running;
        Some((node, Contest { wanted: vec![best], rivals: vec![threshold(scope)] }))
    }

    fn obstacle(&self, node: &Node) -> String {
        let name = |input: usize| self.brain.inputs()[input].name().to_owned();
        match node.gate(self.is_running && self.state.running_on(node).is_some()) {
            _ if !is_switched_on(node, &self.state) => "it is switched off".to_owned(),
            _ if node.for_each.is_some_and(|set| self.inputs.rows(0, set).is_empty()) => {
                "it has no targets".to_owned()
            }
            Some(gate) => format!("it can win only when {}", gate.describe(&name)),
            None => "an input that it reads has no value".to_owned(),
        }
    }
}
