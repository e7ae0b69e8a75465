//! The reference evaluator: it decides for one bot, and records what became of each node.

use std::time::Duration;

use super::{Explanation, NodeReport, Verdict};
use crate::{
    brain::{LayerId, Node, Pick, Scope, Then},
    controller::{
        inputs::Inputs,
        rules::{
            eligibility::{Contestant, Exclusion},
            machine::MachineContext,
            pick::{Bid, pick_next},
        },
        state::{ActiveOrder, Choice, RunState},
    },
};

pub(super) struct ReferenceEvaluator<'a> {
    inputs: &'a Inputs,
    bot: usize,
    state: &'a RunState,
    honours_commitments: bool,
    order: Option<ActiveOrder<'a>>,
    /// The layer that is being decided, and its winning path so far.
    layer: LayerId,
    won: Vec<Choice>,
    /// For each set, the row of the candidate that is being evaluated.
    candidate_rows: Vec<usize>,
    result: Explanation,
}

impl<'a> ReferenceEvaluator<'a> {
    pub fn new(inputs: &'a Inputs, bot: usize, state: &'a RunState, now: Duration) -> Self {
        let brain = inputs.brain().clone();
        let candidate_rows = vec![0; brain.0.sets.len()];
        let reports = vec![NodeReport::NOT_REACHED; brain.nodes().len()];
        let result = Explanation { brain, now, won: Vec::new(), ordered_target: None, reports };
        let order = state.active_order(inputs.brain());
        Self {
            inputs,
            bot,
            state,
            honours_commitments: true,
            order,
            layer: LayerId::FIRST,
            won: Vec::new(),
            candidate_rows,
            result,
        }
    }

    pub fn ignoring_commitments(self) -> Self {
        Self { honours_commitments: false, order: None, ..self }
    }

    pub fn run(mut self) -> Explanation {
        self.result.ordered_target = self.order.and_then(|order| Some((order.node.index, order.target?)));
        for layer in &self.inputs.brain().0.layers {
            self.layer = layer.id;
            self.decide_scope(layer.scope, true, None);
            self.result.won.append(&mut self.won);
        }
        self.result
    }

    /// Extends the winning path through a scope. Returns whether the scope had a winner.
    fn decide_scope(&mut self, scope: usize, parent_is_running: bool, inherited_target: Option<u64>) -> bool {
        let brain = self.inputs.brain();
        let scope = &brain.0.scopes[scope];
        let mut bids = Vec::new();
        for node in brain.nodes_in(scope) {
            let mut closest = NodeReport { verdict: Verdict::NoTargets, ..NodeReport::NOT_REACHED };
            for choice in self.choices_of(node, inherited_target) {
                let (report, bid) = self.evaluate(scope, choice, parent_is_running);
                bids.extend(bid);
                if report.came_closer_than(&closest) {
                    closest = report;
                }
            }
            self.result.reports[node.index] = closest;
        }

        if scope.pick == Pick::Machine {
            let machine = MachineContext {
                inputs: self.inputs,
                bot: self.bot,
                state: self.state,
                layer: self.layer,
                candidate_rows: &self.candidate_rows,
                inherited_target,
                now: self.result.now,
            };
            machine.restrict_bids(scope, &mut bids);
        }

        // A node whose own scope has no winner gives way to the next pick.
        let mut earlier_picks = 0;
        while let Some(position) = pick_next(brain, scope, &mut bids, self.state, earlier_picks) {
            if self.try_winner(bids.remove(position)) {
                return true;
            }
            earlier_picks += 1;
        }
        false
    }

    /// A node on each of its candidates or, if it has no `for_each`, on the target that was passed down to
    /// it.
    fn choices_of(&self, node: &Node, inherited_target: Option<u64>) -> Vec<Choice> {
        let Some(set) = node.for_each else {
            return vec![Choice { node: node.index, target: inherited_target, row: None }];
        };
        let on_candidate =
            |row| Choice { node: node.index, target: Some(self.inputs.key(set, row)), row: Some(row) };
        self.inputs.rows(self.bot, set).map(on_candidate).collect()
    }

    /// Adds a picked bid to the winning path, unless it leads to a scope with no winner. Returns whether it
    /// did.
    fn try_winner(&mut self, bid: Bid) -> bool {
        let Bid { choice, value, is_running, is_committed, .. } = bid;
        self.use_candidate_of(choice);
        self.won.push(choice);
        let has_won = match self.inputs.brain().nodes()[choice.node].then {
            Then::Action(_) | Then::Tree(_) | Then::Join => true,
            Then::Scope(inner) => self.decide_scope(inner, is_running, choice.target),
        };

        let verdict = match (has_won, is_committed) {
            (false, _) => Verdict::EmptyScope,
            _ if self.is_ordered(choice) => Verdict::Ordered,
            (true, false) => Verdict::Won,
            (true, true) => Verdict::Committed,
        };
        self.result.reports[choice.node] =
            NodeReport { verdict, value: Some(value), row: choice.row, is_running };
        if !has_won {
            self.won.pop();
        }
        has_won
    }

    fn is_ordered(&self, choice: Choice) -> bool {
        self.order
            .is_some_and(|order| order.applies_to(&self.inputs.brain().nodes()[choice.node], choice.target))
    }

    /// Makes the inputs of a set read the candidate of `choice`, if it has one of its own.
    fn use_candidate_of(&mut self, choice: Choice) {
        if let Some((set, row)) = self.inputs.brain().nodes()[choice.node].for_each.zip(choice.row) {
            self.candidate_rows[set] = row;
        }
    }

    /// Evaluates a node on one target. An eligible node makes a bid, and is reported as lost until it is
    /// picked.
    fn evaluate(
        &mut self,
        scope: &Scope,
        choice: Choice,
        parent_is_running: bool,
    ) -> (NodeReport, Option<Bid>) {
        self.use_candidate_of(choice);
        let brain = self.inputs.brain();
        let node = &brain.nodes()[choice.node];
        let now = self.result.now;
        let depth = self.won.len();
        let step = self
            .state
            .step(self.layer, depth)
            .filter(|step| parent_is_running && step.is(node, choice.target));
        let is_running = step.is_some();
        let is_committed = self.honours_commitments && step.is_some_and(|step| step.is_committed(node, now));

        let read = |input: usize| {
            let row = brain.inputs()[input].set.map_or(self.bot, |set| self.candidate_rows[set]);
            self.inputs.values(input)[row]
        };
        let truth = || node.gate(is_running).map_or(1.0, |gate| gate.truth(&read));
        let contestant =
            Contestant { scope, node, target: choice.target, state: self.state, now, is_committed };
        let eligibility = contestant.eligibility(truth, || node.score.value(&read));

        let (verdict, value) = match eligibility {
            Ok(value) => (Verdict::Lost, Some(value)),
            Err(Exclusion::Inactive) => (Verdict::Inactive, None),
            Err(Exclusion::Resting { until }) if self.state.has_failed(node) => {
                (Verdict::Failed(until - now), None)
            }
            Err(Exclusion::Resting { until }) => (Verdict::Resting(until - now), None),
            Err(Exclusion::ConditionFalse) => (Verdict::ConditionFalse, None),
            Err(Exclusion::NotANumber) => (Verdict::NotANumber, None),
            Err(Exclusion::BelowThreshold { value }) => (Verdict::BelowThreshold, Some(value)),
        };
        let bid = if self.is_ordered(choice) {
            Some(contestant.ordered_bid(eligibility, choice.row, step))
        } else {
            eligibility.ok().map(|value| contestant.bid(value, choice.row, step))
        };
        (NodeReport { verdict, value, row: choice.row, is_running }, bid)
    }
}
