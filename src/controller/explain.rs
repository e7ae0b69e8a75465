//! Explaining one bot's decision: what became of each node, why, and what would change that.

mod dither;
mod evaluator;
mod inspection;
mod samples;
mod tree_conditions;
mod why;
mod would_win;

use std::time::Duration;

pub(crate) use self::{
    dither::{Dither, find_dithering},
    would_win::WouldWinSearch,
};
pub use self::{inspection::Inspection, would_win::WouldWin};

use self::evaluator::ReferenceEvaluator;
use super::{
    inputs::Inputs,
    state::{Choice, RunState, path_in},
};
use crate::{
    brain::{Brain, LayerId, Node, Pick, Scope},
    text::{t, tr},
};

/// What became of a node in one decision.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is on the winner's path.
    Won,
    /// It is on the winner's path, and committed, so that its rivals' values do not count.
    Committed,
    /// It is on the winner's path, because the game ordered it or a node below it.
    Ordered,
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

/// What became of a node. For a node with many candidates, it describes the one that came closest to winning.
#[derive(Clone, Copy, Debug)]
struct NodeReport {
    verdict: Verdict,
    value: Option<f32>,
    /// The row of the node's own candidate.
    row: Option<usize>,
    is_running: bool,
}

impl NodeReport {
    const NOT_REACHED: Self =
        Self { verdict: Verdict::NotReached, value: None, row: None, is_running: false };

    /// Compares by being eligible, then by value, and then by having been evaluated at all.
    fn came_closer_than(&self, other: &Self) -> bool {
        let closeness = |report: &Self| {
            (report.verdict == Verdict::Lost, report.value, report.verdict != Verdict::NoTargets)
        };
        closeness(self) > closeness(other)
    }
}

/// One bot's decision, with the reason for every node.
#[derive(Clone, Debug)]
pub struct Explanation {
    brain: Brain,
    now: Duration,
    /// The winning path of each layer, from the top down and end to end.
    won: Vec<Choice>,
    /// The index of the node that an order names, with the order's target, if it has one.
    ordered_target: Option<(usize, u64)>,
    /// A report for each node of the brain.
    reports: Vec<NodeReport>,
}

/// Works out what row `bot` of `inputs` would decide at the time `now`, changing nothing.
///
/// # Panics
/// If `inputs` has no such row.
pub fn explain(inputs: &Inputs, bot: usize, state: &RunState, now: Duration) -> Explanation {
    assert!(bot < inputs.bots(), "there is no bot {bot} among the {} of these inputs", inputs.bots());
    if !inputs.has_unset_clocks(bot) {
        return ReferenceEvaluator::new(inputs, bot, state, now).run();
    }
    let mut with_clocks = inputs.extract(bot, inputs.brain());
    with_clocks.fill_clocks(0, state, now);
    ReferenceEvaluator::new(&with_clocks, 0, state, now).run()
}

impl Explanation {
    /// Like [`explain`] with every commitment and order lifted: what the curves alone would choose.
    pub(crate) fn uncommitted(inputs: &Inputs, bot: usize, state: &RunState, now: Duration) -> Self {
        ReferenceEvaluator::new(inputs, bot, state, now).ignoring_commitments().run()
    }

    /// The brain that decided.
    pub fn brain(&self) -> &Brain {
        &self.brain
    }

    /// The node whose action runs in the first layer, or `None` if that is idle.
    pub fn winner(&self) -> Option<&Node> {
        self.winner_of(LayerId::FIRST)
    }

    /// The key of the winner's target.
    pub fn target(&self) -> Option<u64> {
        self.target_of(LayerId::FIRST)
    }

    /// The node whose action runs in the layer that a node is in.
    pub fn winner_in(&self, layer: &Node) -> Option<&Node> {
        self.winner_of(layer.layer)
    }

    /// The key of that winner's target.
    pub fn target_in(&self, layer: &Node) -> Option<u64> {
        self.target_of(layer.layer)
    }

    /// The winner of each layer that is not idle.
    pub(crate) fn winners(&self) -> impl Iterator<Item = &Node> {
        self.brain.0.layers.iter().filter_map(|layer| self.winner_of(layer.id))
    }

    pub(crate) fn winner_of(&self, layer: LayerId) -> Option<&Node> {
        path_in(&self.brain, &self.won, layer).last().map(|choice| &self.brain.nodes()[choice.node])
    }

    fn target_of(&self, layer: LayerId) -> Option<u64> {
        let winner = path_in(&self.brain, &self.won, layer).last()?;
        let ordered =
            self.ordered_target.filter(|(node, _)| self.brain.nodes()[*node].contains(winner.node as u32));
        winner.target.or(ordered.map(|(_, target)| target))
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
            Verdict::Won => t("wins").to_owned(),
            Verdict::Committed => t("committed: it keeps going, whatever its rivals score").to_owned(),
            Verdict::Ordered => t("ordered by the game, whatever it scores").to_owned(),
            Verdict::Lost => self.reason_for_losing(node),
            Verdict::EmptyScope => t("nothing in its scope is eligible").to_owned(),
            Verdict::BelowThreshold => {
                tr!("it needs a value above {threshold}", threshold = self.scope_of(node).threshold)
            }
            Verdict::NotANumber if node.score.curves().any(|term| term.range.fixed().is_none()) => {
                t("an input that it reads has no value, or a range with equal ends").to_owned()
            }
            Verdict::NotANumber => t("an input that it reads has no value").to_owned(),
            Verdict::ConditionFalse => {
                let name = |input: usize| self.brain.inputs()[input].name.clone();
                let gate = node.gate(report.is_running).map(|gate| gate.describe(&name));
                tr!("only when {condition}", condition = gate.unwrap_or_default())
            }
            Verdict::Resting(left) => {
                tr!("resting for {seconds} s more", seconds = format!("{:.1}", left.as_secs_f32()))
            }
            Verdict::Failed(left) => {
                let what = node.action().unwrap_or(t("its tree"));
                tr!(
                    "{what} failed; it may try again in {seconds} s",
                    what,
                    seconds = format!("{:.1}", left.as_secs_f32())
                )
            }
            Verdict::NoTargets => t("it has no targets").to_owned(),
            Verdict::Inactive => t("switched off").to_owned(),
            Verdict::NotReached => {
                let parent = node.parent.map_or("", |parent| self.brain.nodes()[parent].id());
                tr!("its scope, {parent}, did not win", parent)
            }
        }
    }

    /// Carries the decision out on the bot's state. Says whether the action of the first layer's winner must start.
    pub fn apply(&self, state: &mut RunState) -> bool {
        let mut follow = |layer: LayerId| {
            state.follow(&self.brain, layer, path_in(&self.brain, &self.won, layer), self.now)
        };
        let starts = follow(LayerId::FIRST);
        for layer in &self.brain.0.layers[1..] {
            follow(layer.id);
        }
        starts
    }

    /// The row that a node read an input from: the bot's, or that of the candidate that it was evaluated on.
    pub(crate) fn row(&self, node: &Node, input: usize, bot: usize) -> Option<usize> {
        let Some(set) = self.brain.inputs()[input].set else { return Some(bot) };
        let owner = self.brain.lineage(node).find(|above| above.for_each == Some(set))?;
        self.report(owner).row
    }

    pub(crate) fn scope_of(&self, node: &Node) -> &Scope {
        self.brain.scope_of(node)
    }

    /// Whether a node was running before this decision.
    pub(crate) fn was_running(&self, node: &Node) -> bool {
        self.report(node).is_running
    }

    /// Whether a node took part in its pick, and was not ruled out by an empty scope.
    pub(crate) fn was_eligible(&self, node: &Node) -> bool {
        self.is_on_path(node) || self.verdict(node) == Verdict::Lost
    }

    /// Whether a node is the winner, or is above it.
    pub(crate) fn is_on_path(&self, node: &Node) -> bool {
        matches!(self.verdict(node), Verdict::Won | Verdict::Committed | Verdict::Ordered)
    }

    fn reason_for_losing(&self, node: &Node) -> String {
        let scope = self.scope_of(node);
        let mut winners = self.won.iter().map(|choice| &self.brain.nodes()[choice.node]);
        match winners.find(|winner| std::ptr::eq(self.scope_of(winner), scope)) {
            Some(winner) => format!("{} {}", winner.id(), self.advantage(winner, node)),
            None if scope.pick == Pick::Machine => t("no transition to it holds").to_owned(),
            None => t("lost").to_owned(),
        }
    }

    /// Why `winner` was picked over its sibling `loser`, as words to follow the winner's name.
    fn advantage(&self, winner: &Node, loser: &Node) -> &'static str {
        if self.verdict(winner) == Verdict::Ordered {
            return t("was ordered");
        }
        if winner.rank > loser.rank {
            return t("has a higher rank");
        }
        if self.verdict(winner) == Verdict::Committed {
            return t("is committed");
        }
        match self.scope_of(loser).pick {
            Pick::First => t("comes first"),
            Pick::Machine => t("is the state that the machine is in"),
            Pick::Weighted { .. } => t("was drawn"),
            Pick::Best if self.value(winner) > self.value(loser) => t("is higher"),
            Pick::Best if self.value(winner) == self.value(loser) => t("wins the tie"),
            Pick::Best => t("stays by momentum"),
        }
    }

    /// Looks a node up by its key, since it may belong to another version of the brain.
    fn report(&self, node: &Node) -> NodeReport {
        self.brain.node_by_key(node.key).map_or(NodeReport::NOT_REACHED, |own| self.reports[own.index])
    }
}
