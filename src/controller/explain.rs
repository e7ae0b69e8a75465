//! The plain evaluator: one bot at a time, noting what became of each node.

mod dither;
mod inspection;
mod why;
mod would_win;

use std::time::Duration;

pub(crate) use self::dither::{Dither, find_dithering};
pub use self::{inspection::Inspection, would_win::WouldWin};

use super::{
    inputs::Inputs,
    rules::{
        eligibility::{Contestant, Exclusion},
        machine::MachineContext,
        pick::{Bid, pick},
    },
    state::{Choice, RunState},
};
use crate::brain::{Brain, Node, Pick, Scope, Then};

/// What became of a node in one decision.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is on the winner's path.
    Won,
    /// It is on the winner's path, and committed, so that its rivals' values do not count.
    Committed,
    /// It was eligible, and another was picked.
    Lost,
    /// It was picked, but nothing in its scope was eligible.
    EmptyScope,
    /// Its value is not above its scope's threshold.
    BelowThreshold,
    /// Its score or condition read a NaN.
    NotANumber,
    /// Its `when`, or its `keep` while it runs, does not hold.
    ConditionFalse,
    /// It rests for this much longer.
    Resting(Duration),
    /// Its action has failed, so it rests for this much longer.
    Failed(Duration),
    /// The game offered no candidates for its `for_each`.
    NoTargets,
    /// The brain or the bot has switched it off.
    Inactive,
    /// The decision never entered its scope.
    NotReached,
}

/// A node's fate. Of a node with many candidates, that of the one that came closest.
#[derive(Clone, Copy, Debug)]
struct Report {
    verdict: Verdict,
    value: Option<f32>,
    row: Option<usize>,
    running: bool,
}

impl Report {
    const NOT_REACHED: Self = Self { verdict: Verdict::NotReached, value: None, row: None, running: false };

    fn closeness(&self) -> (bool, Option<f32>, bool) {
        (self.verdict == Verdict::Lost, self.value, self.verdict != Verdict::NoTargets)
    }
}

/// One bot's decision, with the reason for every node.
#[derive(Clone, Debug)]
pub struct Explanation {
    brain: Brain,
    now: Duration,
    won: Vec<Choice>,
    reports: Vec<Report>,
}

/// Works out what row `bot` of `inputs` would decide at the time `now`, changing nothing.
///
/// # Panics
/// If `inputs` has no such row.
pub fn explain(inputs: &Inputs, bot: usize, state: &RunState, now: Duration) -> Explanation {
    Evaluator::new(inputs, bot, state, now).run()
}

impl Explanation {
    /// Like [`explain`] with every commitment lifted: what the curves alone would choose.
    pub(crate) fn uncommitted(inputs: &Inputs, bot: usize, state: &RunState, now: Duration) -> Self {
        Evaluator { honours_commitments: false, ..Evaluator::new(inputs, bot, state, now) }.run()
    }

    /// The brain that decided.
    pub fn brain(&self) -> &Brain {
        &self.brain
    }

    /// The node whose action runs, or `None` if the bot is idle.
    pub fn winner(&self) -> Option<&Node> {
        self.won.last().map(|choice| &self.brain.nodes()[choice.node])
    }

    /// The key of the winner's target.
    pub fn target(&self) -> Option<u64> {
        self.won.last()?.target
    }

    /// What became of a node.
    pub fn verdict(&self, node: &Node) -> Verdict {
        self.report(node).verdict
    }

    /// A node's value, if it was scored.
    pub fn value(&self, node: &Node) -> Option<f32> {
        self.report(node).value
    }

    /// What became of a node, in a few words.
    pub fn reason(&self, node: &Node) -> String {
        let report = self.report(node);
        match report.verdict {
            Verdict::Won => "wins".to_owned(),
            Verdict::Committed => "committed: it keeps going, whatever its rivals score".to_owned(),
            Verdict::Lost => self.reason_for_losing(node),
            Verdict::EmptyScope => "nothing in its scope is eligible".to_owned(),
            Verdict::BelowThreshold => format!("it needs a value above {}", self.scope_of(node).threshold),
            Verdict::NotANumber => "an input that it reads has no value".to_owned(),
            Verdict::ConditionFalse => {
                let name = |input: usize| self.brain.inputs()[input].name.clone();
                let gate = node.gate(report.running).map(|gate| gate.describe(&name));
                format!("only when {}", gate.unwrap_or_default())
            }
            Verdict::Resting(left) => format!("resting for {:.1} s more", left.as_secs_f32()),
            Verdict::Failed(left) => {
                format!(
                    "{} failed; it may try again in {:.1} s",
                    node.action().unwrap_or("its tree"),
                    left.as_secs_f32()
                )
            }
            Verdict::NoTargets => "it has no targets".to_owned(),
            Verdict::Inactive => "switched off".to_owned(),
            Verdict::NotReached => format!(
                "its scope, {}, did not win",
                node.parent.map_or("", |parent| self.brain.nodes()[parent].id())
            ),
        }
    }

    /// Carries the decision out on the bot's state. Says whether the winner's action must start.
    pub fn apply(&self, state: &mut RunState) -> bool {
        state.follow(&self.brain, &self.won, self.now)
    }

    /// The row that a node read an input from: the bot's, or that of the candidate in hand.
    pub(crate) fn row(&self, node: &Node, input: usize, bot: usize) -> Option<usize> {
        let Some(set) = self.brain.inputs()[input].set else { return Some(bot) };
        self.report(self.brain.lineage(node).find(|above| above.for_each == Some(set))?).row
    }

    pub(crate) fn scope_of(&self, node: &Node) -> &Scope {
        self.brain.scope_of(node)
    }

    pub(crate) fn was_running(&self, node: &Node) -> bool {
        self.report(node).running
    }

    /// Whether a node was eligible and led to an action or lost the pick.
    pub(crate) fn was_eligible(&self, node: &Node) -> bool {
        self.is_on_path(node) || self.verdict(node) == Verdict::Lost
    }

    pub(crate) fn is_on_path(&self, node: &Node) -> bool {
        matches!(self.verdict(node), Verdict::Won | Verdict::Committed)
    }

    pub(crate) fn reason_for_losing(&self, node: &Node) -> String {
        let scope = self.scope_of(node);
        let mut siblings = scope.nodes.iter().map(|sibling| &self.brain.nodes()[*sibling]);
        let Some(rival) = siblings.find(|sibling| self.is_on_path(sibling)) else {
            return if scope.pick == Pick::Machine { "no transition to it holds" } else { "lost" }.to_owned();
        };
        let how = match scope.pick {
            _ if rival.rank > node.rank => "has a higher rank",
            _ if self.verdict(rival) == Verdict::Committed => "is committed",
            Pick::First => "comes first",
            Pick::Machine => "is the state that the machine is in",
            Pick::Weighted { .. } => "was drawn",
            _ if self.value(rival) > self.value(node) => "is higher",
            _ if self.value(rival) == self.value(node) => "wins the tie",
            _ => "stays by momentum",
        };
        format!("{} {how}", rival.id())
    }

    fn report(&self, node: &Node) -> Report {
        self.brain.node_by_key(node.key).map_or(Report::NOT_REACHED, |own| self.reports[own.index])
    }
}

struct Evaluator<'a> {
    inputs: &'a Inputs,
    bot: usize,
    state: &'a RunState,
    honours_commitments: bool,
    /// The row of the candidate in hand, for each set.
    chosen: Vec<usize>,
    result: Explanation,
}

impl<'a> Evaluator<'a> {
    fn new(inputs: &'a Inputs, bot: usize, state: &'a RunState, now: Duration) -> Self {
        assert!(bot < inputs.bots(), "there is no bot {bot} among the {} of these inputs", inputs.bots());
        let brain = inputs.brain().clone();
        let chosen = vec![0; brain.0.sets.len()];
        let reports = vec![Report::NOT_REACHED; brain.nodes().len()];
        let result = Explanation { brain, now, won: Vec::new(), reports };
        Self { inputs, bot, state, honours_commitments: true, chosen, result }
    }

    fn run(mut self) -> Explanation {
        self.enter(0, true, None);
        self.result
    }

    /// Says whether the scope gave a winner. `was_running` is about the node that leads to it.
    fn enter(&mut self, scope: usize, was_running: bool, passed_down: Option<u64>) -> bool {
        let brain = self.inputs.brain();
        let scope = &brain.0.scopes[scope];
        let mut bids = Vec::new();
        for node in scope.nodes.iter().map(|node| &brain.nodes()[*node]) {
            let choice = |target: Option<u64>, row: Option<usize>| Choice { node: node.index, target, row };
            let choices: Vec<Choice> = match node.for_each {
                None => vec![choice(passed_down, None)],
                Some(set) => self
                    .inputs
                    .rows(self.bot, set)
                    .map(|row| choice(Some(self.inputs.key(set, row)), Some(row)))
                    .collect(),
            };
            let mut closest = Report { verdict: Verdict::NoTargets, ..Report::NOT_REACHED };
            for choice in choices {
                let (report, bid) = self.consider(scope, choice, was_running);
                bids.extend(bid);
                if report.closeness() > closest.closeness() {
                    closest = report;
                }
            }
            self.result.reports[node.index] = closest;
        }
        if scope.pick == Pick::Machine {
            let Self { inputs, bot, state, ref chosen, .. } = *self;
            MachineContext { inputs, bot, state, chosen, given: passed_down, now: self.result.now }
                .narrow(scope, &mut bids);
        }
        while let Some(position) = pick(brain, scope, &bids, self.state) {
            let Bid { choice, value, running, committed, .. } = bids.remove(position);
            self.take_in_hand(choice);
            self.result.won.push(choice);
            let stands = match brain.nodes()[choice.node].then {
                Then::Action(_) | Then::Tree(_) | Then::Join => true,
                Then::Scope(inner) => self.enter(inner, running, choice.target),
            };
            let verdict = match (stands, committed) {
                (false, _) => Verdict::EmptyScope,
                (true, false) => Verdict::Won,
                (true, true) => Verdict::Committed,
            };
            self.result.reports[choice.node] =
                Report { verdict, value: Some(value), row: choice.row, running };
            if stands {
                return true;
            }
            self.result.won.pop();
        }
        false
    }

    fn take_in_hand(&mut self, choice: Choice) {
        if let Some((set, row)) = self.inputs.brain().nodes()[choice.node].for_each.zip(choice.row) {
            self.chosen[set] = row;
        }
    }

    fn consider(&mut self, scope: &Scope, choice: Choice, parent_running: bool) -> (Report, Option<Bid>) {
        self.take_in_hand(choice);
        let brain = self.inputs.brain();
        let now = self.result.now;
        let node = &brain.nodes()[choice.node];
        let read = |input: usize| {
            self.inputs.values(input)[brain.inputs()[input].set.map_or(self.bot, |set| self.chosen[set])]
        };
        let step = self
            .state
            .step(self.result.won.len())
            .filter(|step| parent_running && step.is(node, choice.target));
        let running = step.is_some();
        let report =
            |verdict: Verdict, value: Option<f32>| Report { verdict, value, row: choice.row, running };

        let committed = self.honours_commitments && step.is_some_and(|step| step.is_committed(node, now));
        let contestant = Contestant {
            scope,
            node,
            target: choice.target,
            state: self.state,
            now,
            is_committed: committed,
        };
        let truth = || node.gate(running).map_or(1.0, |gate| gate.truth(&read));
        let value = match contestant.eligibility(truth, || node.score.value(&read)) {
            Ok(value) => value,
            Err(Exclusion::Inactive) => return (report(Verdict::Inactive, None), None),
            Err(Exclusion::Resting { until }) => {
                let rest = if self.state.has_failed(node) { Verdict::Failed } else { Verdict::Resting };
                return (report(rest(until - now), None), None);
            }
            Err(Exclusion::ConditionFalse) => return (report(Verdict::ConditionFalse, None), None),
            Err(Exclusion::NotANumber) => return (report(Verdict::NotANumber, None), None),
            Err(Exclusion::BelowThreshold { value }) => {
                return (report(Verdict::BelowThreshold, Some(value)), None);
            }
        };
        let unfinished = step.is_some_and(|step| !step.done);
        let bid = Bid { choice, value, rank: node.rank, running, unfinished, committed };
        (report(Verdict::Lost, Some(value)), Some(bid))
    }
}
