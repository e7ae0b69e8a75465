//! `pick: Machine`: which nodes a state machine may be in after this decision.

use std::time::Duration;

use super::pick::Bid;
use crate::{
    brain::{Ending, Node, Scope, Transition},
    controller::{
        inputs::Inputs,
        state::{Outcome, RunState},
    },
};

/// One bot, as it enters a machine's scope.
pub(crate) struct MachineContext<'a> {
    pub inputs: &'a Inputs,
    pub bot: usize,
    pub state: &'a RunState,
    /// The row of the candidate in hand, for each set.
    pub chosen: &'a [usize],
    pub given: Option<u64>,
    pub now: Duration,
}

impl MachineContext<'_> {
    /// Keeps the bids that the machine may move to or stay in, the most preferred first.
    /// Gives an input whose NaN kept a transition from holding.
    pub fn narrow(&self, scope: &Scope, bids: &mut Vec<Bid>) -> Option<usize> {
        let brain = self.inputs.brain();
        let machines = self.state.machines()?;
        let (current, state) =
            machines.states.iter().filter(|state| state.given == self.given).find_map(|state| {
                Some((brain.node_by_key(state.node).filter(|node| scope.nodes.contains(&node.index))?, state))
            })?;
        let read = |input: usize| self.read(input, current, state.target);
        let holds = |transition: &Transition| {
            has_ended_so(transition.after, machines.ending)
                && transition.when.as_ref().is_none_or(|when| when.truth(&read) == 1.0)
        };
        let is_ruled_out = bids.iter().all(|bid| bid.choice.node != current.index)
            && self.state.resting_until(current, state.target, self.now).is_none();
        let preference = |node: usize| {
            let by_transition = current.next.iter().position(|next| next.to == node && holds(next));
            by_transition.or((node == current.index || is_ruled_out).then_some(current.next.len()))
        };
        let allowed = bids.iter().filter(|bid| preference(bid.choice.node).is_some());
        let lowest_rank = allowed.map(|bid| bid.rank).fold(current.rank, i64::min);
        // Its scope may turn out to have nothing eligible. The machine then starts over, unless there is a rest to wait out.
        let may_fall_back = brain.child_scope(current).is_some()
            && bids.iter().any(|bid| bid.choice.node == current.index)
            && !self.state.has_a_rest_below(brain, current, self.now);
        bids.retain(|bid| may_fall_back || bid.rank > lowest_rank || preference(bid.choice.node).is_some());
        bids.sort_unstable_by_key(|Bid { choice, .. }| {
            (preference(choice.node).unwrap_or(usize::MAX), choice.node, choice.row)
        });
        // A state whose target has gone is not missing an input.
        let is_missing = |input: usize| brain.inputs()[input].set.is_none() && read(input).is_nan();
        current.next.iter().find_map(|transition| transition.when.as_ref()?.find_input(&is_missing))
    }

    fn read(&self, input: usize, current: &Node, target: Option<u64>) -> f32 {
        let row = match self.inputs.brain().inputs()[input].set {
            None => Some(self.bot),
            Some(set) if current.for_each == Some(set) => {
                self.inputs.rows(self.bot, set).find(|row| Some(self.inputs.key(set, *row)) == target)
            }
            Some(set) => Some(self.chosen[set]),
        };
        row.map_or(f32::NAN, |row| self.inputs.values(input)[row])
    }
}

fn has_ended_so(wanted: Option<Ending>, outcome: Option<Outcome>) -> bool {
    match wanted {
        None => true,
        Some(Ending::End) => outcome.is_some(),
        Some(Ending::Success) => outcome == Some(Outcome::Success),
        Some(Ending::Failure) => outcome == Some(Outcome::Failure),
    }
}
