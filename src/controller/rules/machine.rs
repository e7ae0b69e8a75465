//! `pick: Machine`: which nodes a state machine may be in after this decision.

use std::time::Duration;

use super::pick::Bid;
use crate::{
    brain::{Ending, LayerId, Node, Scope, Transition},
    controller::{
        inputs::Inputs,
        state::{MachineState, Machines, Outcome, RunState},
    },
};

/// What a machine's transitions read, for one bot that enters the machine's scope.
pub(crate) struct MachineContext<'a> {
    pub inputs: &'a Inputs,
    pub bot: usize,
    pub state: &'a RunState,
    pub layer: LayerId,
    /// For each set, the row of the candidate that a node above this scope has chosen.
    pub candidate_rows: &'a [usize],
    /// The target that was passed down to this scope.
    pub inherited_target: Option<u64>,
    pub now: Duration,
}

/// One value of an [`Inputs`].
pub(crate) struct InputCell {
    pub input: usize,
    pub row: usize,
}

impl MachineContext<'_> {
    /// The values of candidates that the current state's transitions read.
    pub fn candidate_cells(&self, scope: &Scope) -> Vec<InputCell> {
        let mut cells = Vec::new();
        let current =
            self.state.machines(self.layer).and_then(|machines| self.current_state(machines, scope));
        let Some((current, state)) = current else { return cells };
        for condition in current.next.iter().flat_map(|transition| &transition.when) {
            condition.for_each_input(&mut |input| {
                if self.inputs.brain().inputs()[input].set.is_some() {
                    cells.extend(self.row(input, current, state.target).map(|row| InputCell { input, row }));
                }
            });
        }
        cells
    }

    /// Keeps the bids that the machine may move to or stay in, and sorts the most preferred first.
    ///
    /// Returns an input whose NaN kept a transition from holding.
    pub fn restrict_bids(&self, scope: &Scope, bids: &mut Vec<Bid>) -> Option<usize> {
        let brain = self.inputs.brain();
        let machines = self.state.machines(self.layer)?;
        let (current, state) = self.current_state(machines, scope)?;

        let read = |input: usize| self.read(input, current, state.target);
        let holds = |transition: &Transition| {
            matches_ending(transition.after, machines.ending)
                && transition.when.as_ref().is_none_or(|when| when.truth(&read) == 1.0)
        };
        let current_is_eligible = bids.iter().any(|bid| bid.choice.node == current.index);
        let starts_over =
            !current_is_eligible && self.state.resting_until(current, state.target, self.now).is_none();
        // A lower number is preferred: first the transitions that hold, in order, and then staying or
        // starting over.
        let preference = |node: usize| {
            let by_transition = current.next.iter().position(|next| next.to == node && holds(next));
            by_transition.or((node == current.index || starts_over).then_some(current.next.len()))
        };

        let allowed = bids.iter().filter(|bid| preference(bid.choice.node).is_some());
        let lowest_rank = allowed.map(|bid| bid.rank).fold(current.rank, i64::min);
        // The state's own scope may have nothing eligible. The machine then starts over, unless there is a
        // rest to wait out.
        let may_fall_back = brain.child_scope(current).is_some()
            && current_is_eligible
            && !self.state.has_rest_below(brain, current, self.now);
        bids.retain(|bid| may_fall_back || bid.rank > lowest_rank || preference(bid.choice.node).is_some());
        bids.sort_unstable_by_key(|Bid { choice, .. }| {
            (preference(choice.node).unwrap_or(usize::MAX), choice.node, choice.row)
        });

        // A candidate's input is NaN when the target has gone, which is not worth a warning.
        let is_missing = |input: usize| brain.inputs()[input].set.is_none() && read(input).is_nan();
        current.next.iter().find_map(|transition| transition.when.as_ref()?.find_input(&is_missing))
    }

    /// The node of `scope` that its machine is in, unless the machine has yet to start on this target.
    fn current_state<'m>(&self, machines: &'m Machines, scope: &Scope) -> Option<(&Node, &'m MachineState)> {
        for state in &machines.states {
            if state.inherited_target == self.inherited_target
                && let Some(node) = self.inputs.brain().node_by_key(state.node)
                && scope.nodes.contains(&node.index)
            {
                return Some((node, state));
            }
        }
        None
    }

    /// An input's value as the current state's transitions see it.
    fn read(&self, input: usize, current: &Node, target: Option<u64>) -> f32 {
        self.row(input, current, target).map_or(f32::NAN, |row| self.inputs.values(input)[row])
    }

    /// The row of that value, unless it is about a target that is no longer offered.
    fn row(&self, input: usize, current: &Node, target: Option<u64>) -> Option<usize> {
        match self.inputs.brain().inputs()[input].set {
            None => Some(self.bot),
            Some(set) if current.for_each == Some(set) => {
                self.inputs.rows(self.bot, set).find(|row| Some(self.inputs.key(set, *row)) == target)
            }
            Some(set) => Some(self.candidate_rows[set]),
        }
    }
}

/// Whether the last action ended as a transition's `after` asks.
fn matches_ending(wanted: Option<Ending>, outcome: Option<Outcome>) -> bool {
    match wanted {
        None => true,
        Some(Ending::End) => outcome.is_some(),
        Some(Ending::Success) => outcome == Some(Outcome::Success),
        Some(Ending::Failure) => outcome == Some(Outcome::Failure),
    }
}
