//! Whether a node may take part in its scope's pick, and with what value.

use std::time::Duration;

use super::pick::Bid;
use crate::{
    brain::{Node, Scope},
    controller::state::{Choice, RunState, Step},
    score::clears_threshold,
};

/// Why a node is not eligible. The checks are made in this order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Exclusion {
    /// The brain or the bot's personality has switched it off.
    Inactive,
    /// It is in a cooldown, or waits to retry after a failure.
    Resting { until: Duration },
    /// Its `when`, or its `keep` while it runs, does not hold.
    ConditionFalse,
    /// Its condition or its score read a NaN.
    NotANumber,
    /// Its value is too low, and it is not committed.
    BelowThreshold { value: f32 },
}

/// A node on one target, as one bot weighs it in one decision.
pub(crate) struct Contestant<'a> {
    pub scope: &'a Scope,
    pub node: &'a Node,
    pub target: Option<u64>,
    pub state: &'a RunState,
    pub now: Duration,
    /// The node is running on this target, and its commitment has not ended.
    pub is_committed: bool,
}

impl Contestant<'_> {
    /// The node's value if it is eligible, and otherwise the first reason why it is not.
    ///
    /// `truth` evaluates the node's [gate](Node::gate) to 1, 0 or NaN, and `score` evaluates its score.
    /// Each is called only if the checks before it pass.
    #[inline(always)]
    pub fn eligibility(
        &self,
        truth: impl FnOnce() -> f32,
        score: impl FnOnce() -> f32,
    ) -> Result<f32, Exclusion> {
        if !is_switched_on(self.node, self.state) {
            return Err(Exclusion::Inactive);
        }
        if let Some(until) = self.state.resting_until(self.node, self.target, self.now) {
            return Err(Exclusion::Resting { until });
        }

        let truth = truth();
        if truth == 0.0 {
            return Err(Exclusion::ConditionFalse);
        }

        let value = node_value(self.node, self.state, score());
        if truth.is_nan() || value.is_nan() {
            return Err(Exclusion::NotANumber);
        }
        if !self.is_committed && !clears_threshold(value, self.scope.threshold) {
            return Err(Exclusion::BelowThreshold { value });
        }
        Ok(value)
    }

    /// The bid that the node makes once it is eligible. `row` is its own candidate's, and `step` is its place
    /// on the running path.
    #[inline(always)]
    pub fn bid(&self, value: f32, row: Option<usize>, step: Option<&Step>) -> Bid {
        Bid {
            choice: Choice { node: self.node.index, target: self.target, row },
            value,
            rank: self.node.rank,
            is_running: step.is_some(),
            is_unfinished: step.is_some_and(|step| !step.done),
            is_committed: self.is_committed,
        }
    }

    /// The bid of a node that an order applies to. It outranks every other, whether or not it is eligible.
    /// Among the node's own candidates, the eligible ones come first.
    pub fn ordered_bid(
        &self,
        eligibility: Result<f32, Exclusion>,
        row: Option<usize>,
        step: Option<&Step>,
    ) -> Bid {
        let value = match eligibility {
            Ok(value) | Err(Exclusion::BelowThreshold { value }) => value,
            Err(_) => 0.0,
        };
        let rank = if eligibility.is_ok() { i64::MAX } else { i64::MAX - 1 };
        Bid { rank, ..self.bid(value, row, step) }
    }
}

/// Whether both the brain and the bot's personality leave a node on.
#[inline]
pub(crate) fn is_switched_on(node: &Node, state: &RunState) -> bool {
    node.active && state.personality().is_on(node.key)
}

/// A node's value for one bot: its score, plus the brain's modifier, plus the bot's own.
#[inline]
pub(crate) fn node_value(node: &Node, state: &RunState, score: f32) -> f32 {
    score + node.modifier + state.personality().modifier_of(node.key)
}
